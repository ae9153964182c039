"""Threadkeep on a server, with the names and types of the embedded class."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

import httpx
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.model.chats import Scene
from threadkeep.model.failures import ErrorBody
from threadkeep.model.fields import checked
from threadkeep.model.groups import Backlog, FlushRequest, Imported, ImportSummary, Progress
from threadkeep.model.imports import ImportOptions
from threadkeep.model.privacy import Receipt, RemoveRequest
from threadkeep.model.profiles import Profile, ProfileRequest
from threadkeep.model.recall import Recall, RecallRequest
from threadkeep.model.scope import MAX_NAMED_GROUPS
from threadkeep.model.turns import Context, ContextRequest, NewTurn

Answer = TypeVar("Answer", bound=BaseModel)


class Client:
    """Safe to share between threads. Errors are those of `threadkeep.errors`."""

    def __init__(self, url: str, *, key: str | None = None, project: str | None = None) -> None:
        """`key` defaults to `THREADKEEP_API_KEY`."""
        key = key or os.environ.get("THREADKEEP_API_KEY")
        headers = {name: value.encode() for name, value in ((b"X-API-Key", key), (b"X-Project-ID", project)) if value}
        if not url.startswith(("http://", "https://")):
            raise InvalidInput(f"Expected a server's address, such as http://localhost:8001, and got {url!r}.")
        # An import answers only once everything is stored, however long that takes.
        self._http = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(None, connect=10))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def import_file(
        self,
        path: str | os.PathLike[str],
        *,
        include_erased: bool = False,
        progress: Progress | None = None,
        **options: Any,
    ) -> ImportSummary:
        """Import a file, folder or zip (`ImportOptions`), and return once it is extracted."""
        chosen, source = checked(ImportOptions, **options), Path(path).absolute()
        with ExitStack() as stack:
            try:
                if source.is_dir():
                    folder = Path(stack.enter_context(TemporaryDirectory(prefix="threadkeep-")))
                    source = Path(shutil.make_archive(str(folder / source.name), "zip", source))
                file = stack.enter_context(source.open("rb"))
            except OSError as error:
                raise InvalidInput(f"{path} can't be read: {error.strerror}.") from error
            query = chosen.model_dump(exclude_none=True) | {"filename": source.name, "include_erased": include_erased}
            query["map"] = to_json(chosen.map).decode()
            summary = self._call(ImportSummary, "POST", "/v1/imports", params=query, content=file)
        groups = summary.group_ids if len(summary.group_ids) <= MAX_NAMED_GROUPS else []
        while not (backlog := self.flush(group_ids=groups, seconds=1)).done:
            if progress:
                progress("Extracting", max(summary.added - backlog.unread, 0), max(summary.added, backlog.unread))
        return summary

    def import_chat(
        self,
        document: Mapping[str, Any],
        scene: Scene,
        *,
        wait: bool = True,
        flush: bool = True,
        include_erased: bool = False,
    ) -> Imported:
        """Import a GroupChatFormat document. Without `flush`, its last topic stays open for more messages."""
        query = {"scene": scene, "wait": wait, "flush": flush, "include_erased": include_erased}
        return self._call(Imported, "POST", "/v1/chats", params=query, content=to_json(document))

    def record(self, text: str, *, user_id: str, **options: Any) -> Imported:
        """Store one turn of a live conversation (`NewTurn`)."""
        return self._post(Imported, "/v1/turns", checked(NewTurn, text=text, user_id=user_id, **options))

    def context(self, text: str, *, user_id: str, **options: Any) -> Context:
        """The profile and what this turn needs, for the next prompt (`ContextRequest`)."""
        return self._post(Context, "/v1/context", checked(ContextRequest, text=text, user_id=user_id, **options))

    def flush(self, **options: Any) -> Backlog:
        """Close open topics, and wait for their extraction (`FlushRequest`)."""
        return self._post(Backlog, "/v1/flush", checked(FlushRequest, **options))

    def recall(self, query: str, **options: Any) -> Recall:
        """The memories that a question needs, and a block of them for a prompt (`RecallRequest`)."""
        return self._post(Recall, "/v1/recall", checked(RecallRequest, query=query, **options))

    def profile(self, user_id: str, **options: Any) -> Profile:
        """What is currently true of an end user (`ProfileRequest`)."""
        request = checked(ProfileRequest, user_id=user_id, **options)
        return self._call(Profile, "GET", "/v1/profile", params=request.model_dump(mode="json", exclude_defaults=True))

    def forget(self, memory_ids: Sequence[int], **options: Any) -> Receipt:
        """Remove the words behind memories, down to the bytes (`RemoveRequest`)."""
        return self._post(Receipt, "/v1/forget", checked(RemoveRequest, memory_ids=memory_ids, **options))

    def _post(self, answer: type[Answer], path: str, request: BaseModel) -> Answer:
        return self._call(answer, "POST", path, json=request.model_dump(mode="json", exclude_unset=True))

    def _call(self, answer: type[Answer], method: str, path: str, **parts: Any) -> Answer:
        server = self._http.base_url.copy_with(userinfo=b"")
        try:
            response = self._http.request(method, path, **parts)
        except httpx.TransportError as error:
            raise Unavailable(f"No answer from {server} ({error}). Is `threadkeep serve` running?") from error
        try:
            if response.is_success:
                return answer.model_validate_json(response.content)
            raise ErrorBody.model_validate_json(response.content).exception()
        except ValidationError:
            status = f"{response.status_code} {response.reason_phrase}"
            raise Unavailable(f"{server} answered {path} with {status}, and not as Threadkeep does.") from None
