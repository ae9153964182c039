"""Whose memory a request is about."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from threadkeep.engine import owners
from threadkeep.engine.core import Engine
from threadkeep.model.fields import Id
from threadkeep.server.memorysync.failures import MissingEndUser
from threadkeep.server.memorysync.wire import Body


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


class Owned(Body):
    """The routes for integrations name the owner in the body or path."""

    tenant_id: Id
    user_id: Id

    def engine(self, engine: Engine) -> Engine:
        """Any other tenant than the key's own is only a namespace inside the key's project."""
        return owners.acting_for(
            engine, self.user_id, None if self.tenant_id == engine.caller.tenant else self.tenant_id
        )
