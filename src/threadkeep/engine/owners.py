"""The other places where agent frameworks keep an end user's data, so that export and erasure can reach them.

A *sub-project* is a separate namespace inside a project. A *session owner* is an id made of an end user's id,
`SESSION_MARK` and a session, under which the OpenAI Agents SDK keeps one transcript.
"""

import hashlib
from collections.abc import Collection
from dataclasses import replace

from threadkeep.engine import scopes
from threadkeep.engine.core import Engine
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import people, personal, tenancy
from threadkeep.store.transaction import Transaction

SESSION_MARK = "::agents::"
_INSIDE = "\n"  # no header can hold it, so no request can name a sub-project as its project


def acting_for(engine: Engine, user_id: str, subproject: str | None = None) -> Engine:
    """The engine for one owner's data. A request that is pinned to an end user reaches their session owners too."""
    pinned = engine.caller.pinned_user
    if pinned is not None and user_id.startswith(pinned + SESSION_MARK):
        engine = engine.acting_as(replace(engine.caller, pinned_user=user_id))
    engine.require_user(user_id)
    if subproject is None:
        return engine
    # A project's name is beyond erasure's reach, so the caller's words stay out of it.
    inner = in_project(engine, engine.caller.project + _INSIDE + hashlib.sha256(subproject.encode()).hexdigest())
    with engine.read() as db:
        settings = db.settings
    with inner.read() as db:
        outdated = db.settings != settings
    if outdated:
        with inner.write() as db:
            tenancy.change_settings(db, settings)
    return inner


def in_project(engine: Engine, name: str) -> Engine:
    return engine.acting_as(replace(engine.caller, project=name))


def projects(engine: Engine) -> list[str]:
    """The projects within the caller's reach, the current one first."""
    others = [] if engine.caller.pinned_project else [name.partition(_INSIDE)[0] for name in _names(engine)]
    return list(dict.fromkeys([engine.caller.project, *others]))


def subprojects(engine: Engine) -> list[Engine]:
    return [in_project(engine, name) for name in _names(engine) if name.startswith(engine.caller.project + _INSIDE)]


def aliases(engine: Engine, user_id: str) -> list[str]:
    """This id, and every other that a merge has made the same person's."""
    with engine.read() as db:
        return list(dict.fromkeys([user_id, *people.user_ids(db, scopes.person_for(db, user_id))]))


def known(db: Transaction, user_ids: Collection[str]) -> dict[int, str]:
    """The people with these ids and their session owners, each by their number."""
    sessions = [found for user_id in user_ids for found in personal.ids_starting_with(db, user_id + SESSION_MARK)]
    return {person: user_id for user_id, person in people.find(db, [*user_ids, *sessions]).items()}


def notes_spaces(engine: Engine, db: Transaction, user_id: str) -> list[int]:
    """One, or none yet, or several after a merge."""
    scope = scopes.resolve(db, engine.caller, ScopeRequest(user_id=user_id))
    return [space.id for space in scope.spaces.values() if not space.scene]


def _names(engine: Engine) -> list[str]:
    with engine.database.connect() as connection:
        return [name for _, name in tenancy.all_projects(connection, engine.caller.tenant)]
