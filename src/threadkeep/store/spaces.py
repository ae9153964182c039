"""Groups, and each end user's notes."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, select, update

from threadkeep.model.chats import Scene
from threadkeep.store import contents
from threadkeep.store.schema import entries, jobs, members, removals, spaces
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction


class Header(NamedTuple):
    """What a request must know of each space in its scope."""

    id: int
    scene: Scene | None  # None for notes
    shared: bool
    version: int
    claims_version: int
    roster_version: int
    encoder: int


class Space(NamedTuple):
    id: int
    scene: Scene | None
    shared: bool
    roster_version: int
    characters: int
    foreign_characters: int
    encoder: int
    closes: int
    created: int
    updated: int
    body_content: int
    body: dict[str, Any]  # a group's group_id, name, timezone and details


_HEADERS = select(*spaces.c[Header._fields]).where(ours(spaces))
_NAMED = _HEADERS.where(among(spaces.c.key, "keys"))
_ALL = _HEADERS.order_by(spaces.c.id)
_SHARED = _ALL.where(spaces.c.shared)
_OF_MEMBER = _HEADERS.join_from(members, spaces, and_(ours(members), members.c.space_id == spaces.c.id)).where(
    members.c.person_id == bindparam("person"), ~members.c.assistant
)
_SPACES = select(*spaces.c[Space._fields[:-1]], contents.at(spaces.c.body_content)).where(ours(spaces))
_BY_ID = _SPACES.where(among(spaces.c.id, "ids"))
_BY_KEY = _SPACES.where(spaces.c.key == bindparam("wanted"))
_CHANGE = update(spaces).where(row(spaces, bindparam("space")))


def group_key(db: Transaction, group_id: str) -> str:
    return db.key("group", group_id)


def notes_key(db: Transaction, person: int) -> str:
    return db.key("notes", person)


def named(db: Transaction, group_ids: Collection[str]) -> list[Header]:
    return list(map(Header._make, db.run(_NAMED, keys=[group_key(db, group_id) for group_id in group_ids]).all()))


def everything(db: Transaction) -> list[Header]:
    return list(map(Header._make, db.run(_ALL).all()))


def shared(db: Transaction) -> list[Header]:
    return list(map(Header._make, db.run(_SHARED).all()))


def of_member(db: Transaction, person: int) -> list[Header]:
    return list(map(Header._make, db.run(_OF_MEMBER, person=person).all()))


def load(db: Transaction, ids: Collection[int]) -> dict[int, Space]:
    return {found.id: _space(*found) for found in db.run(_BY_ID, ids=ids)}


def find(db: Transaction, key: str) -> Space | None:
    found = db.run(_BY_KEY, wanted=key).first()
    return _space(*found) if found else None


def add(db: Transaction, key: str, scene: Scene | None, body: dict[str, Any]) -> Space:
    space = Space(db.next_id(), scene, False, 0, 0, 0, 0, 0, db.now, db.now, contents.add_json(db, body), body)
    columns = space._asdict()
    del columns["body"]
    db.insert(spaces, [{**columns, "key": key, "version": db.version, "claims_version": db.version}])
    return space


def change(db: Transaction, space_id: int, **columns: Any) -> None:
    db.run(_CHANGE, space=space_id, **columns)
    db.touched.add(space_id)


def describe(db: Transaction, space: Space, scene: Scene | None, body: Mapping[str, Any]) -> None:
    contents.destroy(db, [space.body_content])
    change(db, space.id, scene=scene, body_content=contents.add_json(db, body), updated=db.now)


def remove(db: Transaction, ids: Collection[int]) -> None:
    """Remove spaces that hold no more memories."""
    for table in (members, removals, jobs, entries):
        contents.delete_rows(db, table, among(table.c.space_id, "ids"), ids=ids)
    contents.delete_rows(db, spaces, among(spaces.c.id, "ids"), ids=ids)


def _space(*columns: Any) -> Space:
    return Space._make([*columns[:-1], contents.parse(columns[-1])])
