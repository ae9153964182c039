"""Whose memory a request is about."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from threadkeep.engine.core import Engine
from threadkeep.server.memorysync.failures import MissingEndUser


@dataclass(frozen=True, slots=True)
class _Asking:
    engine: Engine
    has_header: bool

    def owner(self, named: str | None = None, hinted: object = None) -> str:
        """The header beats the body's `end_user_id`, which beats a hint from a field that has another purpose."""
        if named and not self.has_header:
            self.engine.require_user(named)
            return named
        if self.engine.caller.pinned_user:
            return self.engine.caller.pinned_user
        if hinted and type(hinted) in (str, int) and not self.engine.settings.strict_end_user:
            return str(hinted)
        raise MissingEndUser("Say whose memory this is, with the X-End-User-ID header.")


async def _asking(request: Request, user_id: Annotated[str | None, Header(alias="X-End-User-ID")] = None) -> _Asking:
    return _Asking(request.state.engine, user_id is not None)


Asking = Annotated[_Asking, Depends(_asking)]
