"""Routes that take in history."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Request
from pydantic import Field, field_validator
from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool

from threadkeep.engine import imports, turns
from threadkeep.formats import exports, groupchat
from threadkeep.model.chats import Scene
from threadkeep.model.groups import Backlog, FlushRequest, Imported, ImportSummary
from threadkeep.model.imports import ImportOptions
from threadkeep.model.turns import NewTurn
from threadkeep.server.dialects import Acting

MAX_CHAT_BYTES = 128 << 20  # a document is parsed whole, which takes some twenty times its size
MAX_UPLOAD_BYTES = 8 << 30

router = APIRouter(tags=["import"])

_CHAT = {"application/json": {"schema": {"type": "object", "description": "A GroupChatFormat document"}}}
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Upload(ImportOptions):
    filename: str = Field(
        default="export",
        pattern=r"^[^/\\\x00]*[^/\\\x00.][^/\\\x00]*$",
        max_length=200,
        description="Some formats take the conversation's name from it",
    )
    map: str = Field(default="{}", description="A JSON object: end user ids by name")  # type: ignore[assignment]
    validate_only: bool = Field(default=False, description="Say what the export holds, and store nothing")
    wait: bool = Field(default=False, description="Answer after extraction")
    include_erased: bool = False

    @field_validator("map")
    @classmethod
    def _names(cls, text: str) -> str:
        ImportOptions(map=from_json(text))
        return text

    def options(self) -> ImportOptions:
        return ImportOptions(**self.model_dump(include=set(ImportOptions.model_fields)) | {"map": from_json(self.map)})


@router.post("/chats", max_body_size=MAX_CHAT_BYTES, openapi_extra={"requestBody": {"content": _CHAT}})
async def import_chat(
    engine: Acting, request: Request, scene: Scene, wait: bool = False, flush: bool = True, include_erased: bool = False
) -> Imported:
    """Add what is new in a GroupChatFormat document. Without `flush`, its last topic stays open for more."""
    chat = await run_in_threadpool(groupchat.parse, await request.body(), scene)
    return await run_in_threadpool(
        imports.import_chat, engine, chat, wait=wait, flush=flush, include_erased=include_erased
    )


@router.post("/imports", max_body_size=MAX_UPLOAD_BYTES, openapi_extra={"requestBody": {"content": _FILE}})
async def import_export(engine: Acting, request: Request, upload: Annotated[Upload, Query()]) -> ImportSummary:
    """Import a file or zip as it was downloaded. Its bytes are the body."""
    with TemporaryDirectory(prefix="threadkeep-") as folder:
        path = Path(folder, upload.filename)
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
        if upload.validate_only:
            return await run_in_threadpool(exports.survey, path, upload.options())
        return await run_in_threadpool(
            imports.import_export,
            engine,
            path,
            upload.options(),
            wait=upload.wait,
            include_erased=upload.include_erased,
        )


@router.post("/turns")
def record_turn(engine: Acting, turn: NewTurn) -> Imported:
    """Store one turn of a live conversation with an assistant."""
    return turns.record(engine, turn)


@router.post("/flush")
def flush_topics(engine: Acting, request: FlushRequest) -> Backlog:
    """Close open topics, and wait for their extraction. Failed jobs are tried again."""
    return imports.flush(engine, request)


@router.post("/rebuild", status_code=204)
def rebuild_project(engine: Acting) -> None:
    """Derive the project's memories again, keeping every correction."""
    imports.rebuild(engine)
