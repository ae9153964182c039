"""End users and assistants, and the spaces that they are in."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import bindparam, func, select, update

from threadkeep.model.chats import Participant
from threadkeep.store import contents, spaces
from threadkeep.store.schema import audit, conflicts, members, memories, people
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction


class Member(NamedTuple):
    space_id: int
    person_id: int
    participant: Participant


_BY_KEY = select(people.c.key, func.coalesce(people.c.merged_into, people.c.id))
_BY_KEY = _BY_KEY.where(ours(people), among(people.c.key, "keys"))
_UNDER_ANY_ID = (people.c.id == bindparam("person")) | (people.c.merged_into == bindparam("person"))
_IDS = select(contents.at(people.c.id_content)).where(ours(people), _UNDER_ANY_ID)
_MERGE = update(people).where(ours(people), _UNDER_ANY_ID)
_MEMBERS = (
    select(*members.c["space_id", "person_id", "assistant"], contents.at(people.c.id_content))
    .add_columns(contents.at(members.c.body_content))
    .join_from(members, people, row(people, members.c.person_id))
    .where(ours(members))
    .order_by(members.c.space_id, members.c.person_id)
)
_IN_SPACES = _MEMBERS.where(among(members.c.space_id, "spaces"))
_CHOSEN = (among(members.c.space_id, "spaces"), among(members.c.person_id, "people"))
_CHOSEN_MEMBERS = _MEMBERS.where(*_CHOSEN)
_OF_PERSON = _MEMBERS.where(members.c.person_id == bindparam("person"))
_HUMANS = select(func.count()).where(ours(members), members.c.space_id == bindparam("space"), ~members.c.assistant)


def find(db: Transaction, user_ids: Collection[str]) -> dict[str, int]:
    wanted = {db.key("person", user_id): user_id for user_id in user_ids}
    return {wanted[key]: person for key, person in db.run(_BY_KEY, keys=wanted)}


def find_one(db: Transaction, user_id: str) -> int | None:
    return find(db, [user_id]).get(user_id)


def find_or_add(db: Transaction, user_ids: Collection[str]) -> dict[str, int]:
    found = find(db, user_ids)
    new = {user_id: db.next_id() for user_id in user_ids if user_id not in found}
    stored = contents.add(db, [to_json(user_id) for user_id in new])
    rows = [
        {"id": person, "key": db.key("person", user_id), "id_content": content}
        for (user_id, person), content in zip(new.items(), stored, strict=True)
    ]
    db.insert(people, rows)
    return found | new


def remove(db: Transaction, person: int) -> None:
    contents.delete_rows(db, people, _UNDER_ANY_ID, person=person)


def user_ids(db: Transaction, person: int) -> list[str]:
    """A person's id, and those of everyone who was merged into them."""
    return [contents.parse(user_id) for user_id in db.run(_IDS, person=person).scalars()]


def merge(db: Transaction, person: int, into: int) -> None:
    db.run(_MERGE, person=person, merged_into=into)
    for column in (memories.c.speaker, memories.c.subject, conflicts.c.subject, audit.c.person_id):
        db.run(update(column.table).where(ours(column.table), column == person).values({column: into}))


def in_spaces(db: Transaction, space_ids: Collection[int], only: Collection[int] | None = None) -> list[Member]:
    rows = (
        db.run(_IN_SPACES, spaces=space_ids) if only is None else db.run(_CHOSEN_MEMBERS, spaces=space_ids, people=only)
    )
    return [_member(*found) for found in rows]


def memberships(db: Transaction, person: int) -> list[Member]:
    return [_member(*found) for found in db.run(_OF_PERSON, person=person)]


def set_members(
    db: Transaction, space_id: int, joining: Mapping[int, Participant], leaving: Sequence[int] = ()
) -> None:
    """Add or overwrite some of a space's members, and remove others."""
    contents.delete_rows(db, members, *_CHOSEN, spaces=[space_id], people=[*joining, *leaving])
    bodies = [to_json({"name": each.name, "title": each.title, "details": each.details}) for each in joining.values()]
    rows = [
        {"space_id": space_id, "person_id": person, "assistant": participant.assistant, "body_content": content}
        for (person, participant), content in zip(joining.items(), contents.add(db, bodies), strict=True)
    ]
    db.insert(members, rows)
    spaces.change(db, space_id, shared=db.run(_HUMANS, space=space_id).scalar_one() > 1, roster_version=db.version)


def _member(space_id: int, person_id: int, assistant: bool, user_id: bytes, body: bytes) -> Member:
    return Member(
        space_id, person_id, Participant(contents.parse(user_id), assistant=assistant, **contents.parse(body))
    )
