"""Projects and API keys: the only rows that are looked up outside a project."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, Select, and_, bindparam, delete, func, select, update

from threadkeep.model.keys import Key
from threadkeep.model.rows import from_micros
from threadkeep.store import contents, schema
from threadkeep.store.listing import PROJECTS_WITH_EXPIRED
from threadkeep.store.schema import keys, people, projects
from threadkeep.store.sql import PROJECT, ours
from threadkeep.store.transaction import Transaction, clock

ID_LENGTH = 12  # a key's id is the start of its digest

_user_id = schema.contents
_KEYS = (
    select(keys.c.digest, keys.c.tenant, projects.c.name, _user_id.c.data, keys.c.created, keys.c.revoked)
    .outerjoin_from(keys, projects, projects.c.id == keys.c.project_id)
    .outerjoin(people, and_(people.c.project_id == keys.c.project_id, people.c.id == keys.c.person_id))
    .outerjoin(_user_id, and_(_user_id.c.project_id == people.c.project_id, _user_id.c.id == people.c.id_content))
)
_VALID_KEY = _KEYS.where(keys.c.digest == bindparam("digest"), keys.c.revoked.is_(None))
_ANY_KEY = select(keys.c.tenant).limit(1)
_REVOKE = update(keys).values(revoked=func.coalesce(keys.c.revoked, bindparam("now")))
_PROJECTS = select(projects.c.tenant, projects.c.name).order_by(projects.c.id)


def add_key(connection: Connection, digest: str, tenant: str, project: int | None, person: int | None) -> None:
    values = {"digest": digest, "tenant": tenant, "project_id": project, "person_id": person, "created": clock()}
    connection.execute(keys.insert(), values)


def valid_key(connection: Connection, digest: str) -> Key | None:
    found = connection.execute(_VALID_KEY, {"digest": digest}).first()
    return _key(*found) if found else None


def all_keys(connection: Connection) -> list[Key]:
    return [_key(*found) for found in connection.execute(_KEYS.order_by(keys.c.created))]


def ever_had_a_key(connection: Connection) -> bool:
    return connection.execute(_ANY_KEY).first() is not None


def revoke(connection: Connection, key_id: str) -> bool:
    chosen = _REVOKE.where(func.substr(keys.c.digest, 1, ID_LENGTH) == key_id)
    return bool(connection.execute(chosen, {"now": clock()}).rowcount)


def revoke_pinned(db: Transaction, person: int | None = None) -> None:
    """Revoke the keys that are pinned to this project, or to one of its end users."""
    pinned = _REVOKE.where(ours(keys))
    ids = select(people.c.id).where(ours(people), func.coalesce(people.c.merged_into, people.c.id) == person)
    db.run(pinned if person is None else pinned.where(keys.c.person_id.in_(ids)), now=db.now)


def all_projects(connection: Connection, tenant: str | None = None) -> list[tuple[str, str]]:
    return _names(connection, _PROJECTS if tenant is None else _PROJECTS.where(projects.c.tenant == tenant))


def projects_to_purge(connection: Connection) -> set[tuple[str, str]]:
    """Those with an expired note, or with a maximum age for messages."""
    ageing = _PROJECTS.where(projects.c.settings["max_message_days"].as_integer().is_not(None))
    return {*_names(connection, PROJECTS_WITH_EXPIRED.params(now=clock())), *_names(connection, ageing)}


def projects_with_other_encoders(connection: Connection, encoder_ids: Collection[int]) -> list[tuple[str, str]]:
    spaces = schema.spaces
    stale = select(spaces.c.id).where(spaces.c.project_id == projects.c.id, spaces.c.encoder.not_in(encoder_ids))
    return _names(connection, _PROJECTS.where(stale.exists()))


def change_settings(db: Transaction, settings: Mapping[str, Any]) -> None:
    db.settings = {**db.settings, **settings}
    db.run(update(projects).where(projects.c.id == PROJECT), settings=db.settings)


def remove_project(db: Transaction) -> None:
    revoke_pinned(db)  # the rows stay, since a database that ever had a key stays closed
    for table in schema.metadata.sorted_tables:
        if table not in (projects, keys, schema.contents):
            contents.delete_rows(db, table)
    db.run(delete(projects).where(projects.c.id == PROJECT))


def _names(connection: Connection, query: Select[str, str]) -> list[tuple[str, str]]:
    return [(tenant, project) for tenant, project in connection.execute(query)]


def _key(
    digest: str, tenant: str, project: str | None, user_id: bytes | None, created: int, revoked: int | None
) -> Key:
    return Key(
        id=digest[:ID_LENGTH],
        tenant=tenant,
        project=project,
        user_id=contents.parse(user_id),
        created_at=from_micros(created),
        revoked_at=from_micros(revoked) if revoked else None,
    )
