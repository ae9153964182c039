"""Transcripts, which MemorySync calls history."""

from typing import Annotated, Self

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from threadkeep.engine import transcripts
from threadkeep.model.entries import NewTranscriptTurn, Origin
from threadkeep.model.fields import Id, Metadata, Number
from threadkeep.model.notes import Label
from threadkeep.server.dialects import Acting
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.owners import Owned
from threadkeep.server.memorysync.wire import reply

router = APIRouter(prefix="/v1/history")

TurnId = Annotated[Number, BeforeValidator(lambda id: id.removeprefix("h_") if isinstance(id, str) else id)]


class HistoryTurn(NewTranscriptTurn):
    model_config = ConfigDict(extra="ignore")

    role: Annotated[Label, Field(min_length=1), AfterValidator(wire.role)]


class HistoryAppend(Owned):
    session_id: Id
    turns: list[HistoryTurn] = Field(min_length=1, max_length=100)
    source: Label = "api"
    extract: bool = True
    metadata: Metadata = Field(default={})


class HistoryList(Owned):
    session_id: Id
    source: Label | None = None
    limit: int = Field(default=0, ge=0, le=5000, description="The latest so many; 0 means all")


class HistoryDelete(Owned):
    session_id: Id | None = None
    ids: list[TurnId] = Field(default=[])
    source: Label | None = None
    delete_derived_facts: bool = False

    @model_validator(mode="after")
    def _one_selector(self) -> Self:
        if bool(self.session_id) == bool(self.ids):
            raise ValueError("expected either session_id or ids")
        return self


@router.post("/append")
def append_turns(engine: Acting, request: Request, body: HistoryAppend) -> Response:
    """Store turns of a session. A retried turn returns the stored one."""
    origin = Origin(user_id=body.user_id, source=body.source, metadata=body.metadata)
    appended = transcripts.append(body.engine(engine), origin, body.session_id, body.turns, body.extract)
    return reply(
        {
            "items": [wire.entry(each.turn) | {"created": each.created} for each in appended],
            "request_ids": [request.state.request_id] if body.extract else [],
            "masked": sum(each.masked for each in appended),
            "status": "ok",
        }
    )


@router.post("/list")
def list_turns(engine: Acting, body: HistoryList) -> Response:
    """A session's turns, oldest first."""
    turns, total = transcripts.latest(body.engine(engine), body.user_id, body.session_id, body.source, body.limit)
    return reply({"items": list(map(wire.entry, turns)), "total": total})


@router.post("/delete")
def delete_turns(engine: Acting, body: HistoryDelete) -> Response:
    """Remove a session or some turns, down to the bytes."""
    which = body.session_id or body.ids
    deleted = transcripts.delete(body.engine(engine), body.user_id, which, body.source, body.delete_derived_facts)
    return reply(wire.deleted(deleted))
