"""API keys. They are random, so one round of SHA-256 is enough to store them by."""

import hashlib
import secrets

from threadkeep.engine.core import Engine
from threadkeep.errors import Forbidden, NotFound, Unauthorized
from threadkeep.model.keys import Key, NewKey
from threadkeep.model.scope import DEFAULT, Caller
from threadkeep.store import people, tenancy


def create_key(engine: Engine, request: NewKey) -> str:
    """An end user's id means something only inside a project, so pinning a key to one pins it to the project too."""
    key = f"tk_{secrets.token_urlsafe(32)}"
    with engine.database.write(request.tenant, request.project or DEFAULT) as db:
        person = people.find_or_add(db, [request.user_id])[request.user_id] if request.user_id else None
        project = db.project if request.project or person else None
        tenancy.add_key(db.connection, _digest(key), request.tenant, project, person)
    return key


def keys(engine: Engine) -> list[Key]:
    with engine.database.connect() as connection:
        return tenancy.all_keys(connection)


def revoke_key(engine: Engine, key_or_id: str) -> None:
    key_id = _digest(key_or_id)[: tenancy.ID_LENGTH] if key_or_id.startswith("tk_") else key_or_id
    with engine.database.connect(write=True) as connection:
        if not key_id.isalnum() or not tenancy.revoke(connection, key_id):
            raise NotFound("There is no such key. `threadkeep keys list` shows their ids.")


def needs_key(engine: Engine) -> bool:
    with engine.database.connect() as connection:
        return tenancy.ever_had_a_key(connection)


def authenticate(engine: Engine, key: str | None, project: str | None) -> Caller | None:
    """Who holds this key; or None if the database has never had one, whatever was sent."""
    with engine.database.connect() as connection:
        found = tenancy.valid_key(connection, _digest(key)) if key else None
        if found is None and not tenancy.ever_had_a_key(connection):
            return None
    if found is None:
        raise Unauthorized("Send a valid API key, as `Authorization: Bearer KEY` or `X-API-Key: KEY`.")
    if found.project and project not in (None, found.project):
        raise Forbidden("This key is pinned to another project.")
    return Caller(found.tenant, found.project or project or DEFAULT, found.user_id, pinned_project=bool(found.project))


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
