"""Listing end users. Their ids and names are in no index, so a search reads them all."""

from collections.abc import Collection

from sqlalchemy import case, func, select

from threadkeep.store import contents
from threadkeep.store.schema import conflicts, members, people, spaces
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction

_HUMANS = (ours(members), ~members.c.assistant)
_EVERYONE = select(members.c.person_id).where(*_HUMANS).distinct().order_by(members.c.person_id)
_in_groups = (
    select(
        members.c.person_id,
        func.count(spaces.c.scene).label("groups"),
        func.max(case((spaces.c.scene.is_not(None), members.c.body_content))).label("latest"),
    )
    .join_from(members, spaces, row(spaces, members.c.space_id))
    .where(*_HUMANS, among(members.c.person_id, "people"))
    .group_by(members.c.person_id)
    .subquery()
)
_DESCRIBED = select(
    people.c.id, contents.at(people.c.id_content), contents.at(_in_groups.c.latest), _in_groups.c.groups
).join_from(_in_groups, people, row(people, _in_groups.c.person_id))
_DISPUTED = select(conflicts.c.subject, func.count()).where(ours(conflicts), conflicts.c.resolved.is_(None))
_DISPUTED = _DISPUTED.group_by(conflicts.c.subject)


def everyone(db: Transaction) -> list[int]:
    """All who have notes or are a member of a group, in the order that they were first seen."""
    return list(db.run(_EVERYONE).scalars())


def describe(db: Transaction, persons: Collection[int]) -> dict[int, tuple[str, str | None, int]]:
    """Each one's id, name and number of groups."""
    return {
        person: (contents.parse(user_id), (contents.parse(body) or {}).get("name"), groups)
        for person, user_id, body, groups in db.run(_DESCRIBED, people=persons).all()
    }


def open_conflicts(db: Transaction) -> dict[int, int]:
    return dict(db.run(_DISPUTED).all())
