"""Choosing records by what they are about, for lists, profiles and erasure."""

from collections.abc import Collection

from sqlalchemy import BigInteger, ColumnElement, and_, bindparam, func, or_, select

from threadkeep.model.memories import MemoriesRequest
from threadkeep.model.rows import CATEGORIES, FACT, FORESIGHT, KINDS, MESSAGE, to_micros
from threadkeep.store.memories import IS_CLAIM
from threadkeep.store.records import RECORDS, WITH_VECTORS, Record, fetch
from threadkeep.store.schema import memories, projects
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction

_c = memories.c
_IN_SPACES = among(_c.space_id, "spaces")
_PERSON = bindparam("person", type_=BigInteger)
_OF_KINDS = RECORDS.where(_IN_SPACES, among(_c.kind, "kinds")).order_by(_c.time, _c.id)
_INVOLVING = _OF_KINDS.where(or_(_c.subject == _PERSON, _c.speaker == _PERSON))
_OWN_CLAIMS = RECORDS.where(_IN_SPACES, _c.kind.in_([FACT, FORESIGHT]), _c.subject == _PERSON, _c.speaker == _PERSON)
_OWN_CLAIMS = _OWN_CLAIMS.where(or_(_c.kind == FORESIGHT, _c.category != CATEGORIES.index("event")))
_IN_PERIOD = (_IN_SPACES, _c.time.between(bindparam("first"), bindparam("last")))
_FORESIGHT = WITH_VECTORS.where(*_IN_PERIOD, _c.kind == FORESIGHT, or_(_c.subject == _PERSON, _c.subject == 0))
_UPDATERS = RECORDS.where(*_IN_PERIOD, _c.kind.in_([FACT, FORESIGHT]), _c.subject == _PERSON, _c.queue.is_(None))
_UPDATERS = _UPDATERS.where(or_(_c.kind == FORESIGHT, _c.change.is_not(None)))
_EXPIRED = RECORDS.where(_c.expires <= bindparam("now"), ~IS_CLAIM).limit(1000)
_OLDER = RECORDS.where(_IN_SPACES, _c.kind == MESSAGE, _c.time < bindparam("oldest")).limit(1000)
PROJECTS_WITH_EXPIRED = select(projects.c.tenant, projects.c.name).where(
    select(_c.id).where(_c.project_id == projects.c.id, _c.expires <= bindparam("now")).exists()
)


def page(
    db: Transaction, space_ids: Collection[int], request: MemoriesRequest, subject: int | None, whole: bool
) -> tuple[list[int], int]:
    """The ids on one page, or of the `whole` list, and the total. A repeated claim counts once, under its first id."""
    kinds = [KINDS.index(kind) for kind in request.kind or KINDS]
    chosen = (ours(memories), _IN_SPACES, _c.kind.in_(kinds), *_conditions(db, request, subject))
    if FACT in kinds or FORESIGHT in kinds:
        # Whether a claim lost to something outside the scope must not show, not even in how its repeats fold.
        retired = and_(_c.retired != 0, among(_c.retired_by, "spaces"))
        others = select(_c.id, _c.time).where(*chosen, ~IS_CLAIM)
        folded = select(func.min(_c.id), func.max(_c.time)).where(*chosen, IS_CLAIM).group_by(_c.gist, retired)
        found = others.union_all(folded).subquery()
    else:
        found = select(_c.id, _c.time).where(*chosen).subquery()
    order = [column.desc() if request.order == "newest" else column for column in (found.c.time, found.c.id)]
    ids = select(found.c.id).order_by(*order)
    ids = ids if whole else ids.limit(request.limit).offset(request.offset)
    values = {"spaces": space_ids, "ids": request.ids}
    return list(db.run(ids, **values).scalars()), db.run(select(func.count()).select_from(found), **values).scalar_one()


def _conditions(db: Transaction, request: MemoriesRequest, subject: int | None) -> list[ColumnElement[bool]]:
    conditions = [or_(_c.expires.is_(None), _c.expires > db.now)]
    if request.ids:
        conditions.append(among(_c.id, "ids"))
    if subject is not None:
        theirs = [_c.subject == subject, and_(_c.subject == 0, _c.speaker == subject)]
        if "episode" in (request.kind or KINDS):
            said = memories.alias()
            spoken_in = (
                ours(said),
                among(said.c.space_id, "spaces"),
                said.c.kind == MESSAGE,
                said.c.speaker == subject,
            )
            theirs.append(_c.id.in_(select(said.c.episode_id).where(*spoken_in)))
        conditions.append(or_(*theirs))
    if request.category:
        conditions.append(_c.category == CATEGORIES.index(request.category))
    if request.promise is not None:
        conditions.append(_c.promise == request.promise)
    if request.pending:
        conditions += [_c.kind == MESSAGE, _c.queue.is_not(None)]
    if request.since:
        conditions.append(_c.time >= to_micros(request.since))
    if request.until:
        conditions.append(_c.time <= to_micros(request.until))
    if request.first_day or request.last_day:
        conditions.append(or_(_c.kind == FORESIGHT, _c.first_day != 0))
    if request.first_day:
        conditions.append(or_(_c.last_day == 0, _c.last_day >= request.first_day.toordinal()))
    if request.last_day:
        conditions.append(_c.first_day <= request.last_day.toordinal())
    return conditions


def of_kinds(db: Transaction, space_ids: Collection[int], *kinds: int) -> list[Record]:
    return fetch(db, _OF_KINDS, spaces=space_ids, kinds=kinds)


def involving(db: Transaction, space_ids: Collection[int], person: int) -> list[Record]:
    """What a person said, and every claim about them."""
    return fetch(db, _INVOLVING, spaces=space_ids, kinds=range(len(KINDS)), person=person)


def own_claims(db: Transaction, space_ids: Collection[int], person: int) -> list[Record]:
    """What a person said of themselves, apart from one-off events."""
    return fetch(db, _OWN_CLAIMS, spaces=space_ids, person=person)


def foresight(db: Transaction, space_ids: Collection[int], person: int, first: int, last: int) -> list[Record]:
    """The foresight of a person, and of the groups themselves, that was said in a period."""
    return fetch(db, _FORESIGHT, spaces=space_ids, person=person, first=first, last=last)


def updaters(db: Transaction, space_ids: Collection[int], person: int, first: int, last: int) -> list[Record]:
    """The claims of a period that could update a foresight and are not waiting for the worker."""
    return fetch(db, _UPDATERS, spaces=space_ids, person=person, first=first, last=last)


def expired(db: Transaction) -> list[Record]:
    return fetch(db, _EXPIRED, now=db.now)


def messages_before(db: Transaction, space_ids: Collection[int], oldest: int) -> list[Record]:
    return fetch(db, _OLDER, spaces=space_ids, oldest=oldest)
