"""Finding all that is one end user's."""

from collections.abc import Collection

from pydantic_core import to_json
from sqlalchemy import and_, case, func, or_, select

from threadkeep.model.personal import PersonalRequest
from threadkeep.model.rows import NOTE, to_micros
from threadkeep.store import contents
from threadkeep.store.memories import IS_CLAIM
from threadkeep.store.schema import memories, people
from threadkeep.store.spaces import Header
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

_c = memories.c
_IS_NOTE = _c.kind == NOTE


def newest_first(db: Transaction, spaces: Collection[Header], person: int, request: PersonalRequest) -> list[int]:
    """Their notes, and the claims about them from chats. A repeated claim counts once, under its first id."""
    chosen = select(func.min(_c.id)).where(
        ours(memories),
        among(_c.space_id, "spaces") if request.ids is None else and_(among(_c.id, "ids"), _c.subject == person),
        or_(_IS_NOTE, and_(IS_CLAIM, among(_c.space_id, "groups"), _c.subject == person)),
        or_(_c.expires.is_(None), _c.expires > db.now),
    )
    if request.current_only:
        chosen = chosen.where(_c.retired == 0)
    said = func.max(_c.time)
    if request.since:
        chosen = chosen.having(said >= to_micros(request.since))
    if request.until:
        chosen = chosen.having(said <= to_micros(request.until))
    chosen = chosen.group_by(case((_IS_NOTE, -_c.id), else_=_c.gist)).order_by(said.desc(), func.min(_c.id).desc())
    groups = [space.id for space in spaces if space.scene]
    return list(db.run(chosen, spaces=[space.id for space in spaces], groups=groups, ids=request.ids).scalars())


def ids_starting_with(db: Transaction, prefix: str) -> list[str]:
    """This reads every id of the project, since no index may hold one."""
    user_id, start = contents.at(people.c.id_content), to_json(prefix).removesuffix(b'"')
    found = select(user_id).select_from(people).where(ours(people), func.substr(user_id, 1, len(start)) == start)
    return list(map(contents.parse, db.run(found).scalars()))
