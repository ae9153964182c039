"""The durable queue. A space has at most one job, which means "bring this space up to date"."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, and_, bindparam, case, delete, select, tuple_, update

from threadkeep.store.schema import jobs, members, projects, spaces
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction, clock

SECOND = 1_000_000
DAY = 86_400 * SECOND
NEVER = 2**62
LEASE = 20 * SECOND  # several times a step, and short enough that work resumes soon after a crash


class Job(NamedTuple):
    project_id: int
    space_id: int
    lease: int
    attempts: int
    tenant: str
    project: str


class State(NamedTuple):
    space_id: int
    due: int
    lease: int | None
    attempts: int
    error: str | None


def _earlier(first: ColumnElement[int], second: ColumnElement[int]) -> ColumnElement[int]:
    return case((first < second, first), else_=second)


_WHEN = bindparam("when", type_=BigInteger)
_NOW = bindparam("now", type_=BigInteger)
_OF_SPACE = and_(ours(jobs), jobs.c.space_id == bindparam("space"))
_HELD = and_(_OF_SPACE, jobs.c.lease == bindparam("token"))
_IDLE = and_(jobs.c.lease.is_(None), jobs.c.error.is_(None))  # a failing job keeps its back-off

_WANT = (
    update(jobs)
    .where(_OF_SPACE)
    .values(wanted=_earlier(jobs.c.wanted, _WHEN), due=case((_IDLE, _earlier(jobs.c.due, _WHEN)), else_=jobs.c.due))
)
_STATES = select(*jobs.c[State._fields]).where(ours(jobs), among(jobs.c.space_id, "spaces"))
_inside, _own = members.alias(), members.alias()
_FOLLOW_UPS = (
    select(jobs.c.space_id)
    .select_from(_inside)
    .join(_own, and_(ours(_own), _own.c.person_id == _inside.c.person_id))
    .join(jobs, and_(ours(jobs), jobs.c.space_id == _own.c.space_id))
    .join(spaces, row(spaces, jobs.c.space_id))
    .where(ours(_inside), among(_inside.c.space_id, "spaces"), spaces.c.scene.is_(None))
)
_HOLDS = select(jobs.c.space_id).where(_HELD).with_for_update()
_ANY_DUE = select(jobs.c.space_id).where(jobs.c.due <= _NOW).limit(1)

_queued = jobs.alias()
_NEXT = (
    select(_queued.c.project_id, _queued.c.space_id)
    .join(projects, projects.c.id == _queued.c.project_id)
    .where(_queued.c.due <= _NOW)
    .order_by(projects.c.tenant <= bindparam("served"), projects.c.tenant, _queued.c.due)  # tenants take turns
    .limit(1)
    .with_for_update(of=_queued, skip_locked=True)
)
# Each further attempt gets a longer lease, so a step that is merely slow does finish.
_LEASE = (
    update(jobs)
    .values(lease=bindparam("token"), wanted=NEVER, attempts=jobs.c.attempts + 1)
    .values(due=_NOW + (jobs.c.attempts + 1).cast(BigInteger) * LEASE)
    .returning(*jobs.c["project_id", "space_id", "lease", "attempts"])
)
_LEASE_NEXT = _LEASE.where(tuple_(jobs.c.project_id, jobs.c.space_id).in_(_NEXT))
_LEASE_SPACE = _LEASE.where(_OF_SPACE, jobs.c.lease.is_(None) | (jobs.c.due <= _NOW))
_NAMES = select(projects.c.tenant, projects.c.name).where(projects.c.id == bindparam("project"))

_FINISH = delete(jobs).where(_HELD, jobs.c.wanted == NEVER)
_RELEASE = update(jobs).where(_HELD).values(lease=None, attempts=0, error=None, due=_earlier(jobs.c.wanted, _WHEN))
_FAIL = update(jobs).where(_HELD).values(lease=None, due=_WHEN, error=bindparam("cause"))


def want(db: Transaction, space_id: int, when: int) -> None:
    if not db.run(_WANT, space=space_id, when=when).rowcount:
        db.insert(jobs, [{"space_id": space_id, "due": when, "wanted": when, "attempts": 0}])


def states(db: Transaction, space_ids: Collection[int]) -> list[State]:
    return list(map(State._make, db.run(_STATES, spaces=space_ids)))


def follow_ups(db: Transaction, space_ids: Collection[int]) -> list[int]:
    """The notes spaces of these groups' members that have a job."""
    return list(db.run(_FOLLOW_UPS, spaces=space_ids).scalars())


def holds(db: Transaction, job: Job) -> bool:
    return db.run(_HOLDS, space=job.space_id, token=job.lease).first() is not None


def any_due(connection: Connection) -> bool:
    return connection.execute(_ANY_DUE, {"now": clock()}).first() is not None


def lease_next(connection: Connection, last_tenant: str) -> Job | None:
    return _leased(connection, connection.execute(_LEASE_NEXT, _terms() | {"served": last_tenant}).first())


def lease(connection: Connection, project_id: int, space_id: int) -> Job | None:
    """Take a space's job whether or not it is due, unless another worker has it."""
    return _leased(
        connection, connection.execute(_LEASE_SPACE, _terms() | {"project": project_id, "space": space_id}).first()
    )


def release(connection: Connection, job: Job, again: int) -> None:
    if again != NEVER or not connection.execute(_FINISH, _held(job)).rowcount:
        connection.execute(_RELEASE, _held(job) | {"when": again})


def fail(connection: Connection, job: Job, cause: str, again: int) -> None:
    connection.execute(_FAIL, _held(job) | {"when": again, "cause": cause})


def _terms() -> dict[str, object]:
    return {"now": clock(), "token": secrets.randbits(62)}


def _held(job: Job) -> dict[str, object]:
    return {"project": job.project_id, "space": job.space_id, "token": job.lease}


def _leased(connection: Connection, found: tuple[int, ...] | None) -> Job | None:
    return Job._make([*found, *connection.execute(_NAMES, {"project": found[0]}).one()]) if found else None
