"""The durable queue. A space has at most one job, which means "bring this space up to date"."""

import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, Row, and_, bindparam, case, delete, func, select, update

from threadkeep.model.status import Queue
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
    attempts: int  # since its last step that succeeded, this one included
    tenant: str
    project: str
    abandoned: bool  # the worker before this one died, or overran its lease


class State(NamedTuple):
    space_id: int
    due: int
    lease: int | None
    attempts: int
    error: str | None

    @property
    def is_running(self) -> bool:
        return self.lease is not None and self.due > clock()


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

_FREE = (
    select(*jobs.c["project_id", "space_id", "attempts", "lease"], projects.c.tenant, projects.c.name)
    .join(projects, projects.c.id == jobs.c.project_id)
    .with_for_update(of=jobs, skip_locked=True)
    .limit(1)
)
_TENANTS_IN_TURN = (projects.c.tenant <= bindparam("served"), projects.c.tenant)
_NEXT = _FREE.where(jobs.c.due <= _NOW).order_by(*_TENANTS_IN_TURN, jobs.c.due)
_FREE_SPACE = _FREE.where(_OF_SPACE, jobs.c.lease.is_(None) | (jobs.c.due <= _NOW))
_LEASE = update(jobs).where(_OF_SPACE).values(wanted=NEVER)

_FINISH = delete(jobs).where(_HELD, jobs.c.wanted == NEVER)
_RELEASE = update(jobs).where(_HELD).values(lease=None, attempts=0, error=None, due=_earlier(jobs.c.wanted, _WHEN))
_FAIL = update(jobs).where(_HELD).values(lease=None)

_FAILED = select(*jobs.c[State._fields]).where(ours(jobs), jobs.c.error.is_not(None)).order_by(jobs.c.space_id)
_QUEUE = select(
    func.count().filter(jobs.c.due <= _NOW),
    func.count().filter(jobs.c.due > _NOW, jobs.c.lease.is_not(None)),
    func.count().filter(jobs.c.due > _NOW, jobs.c.lease.is_(None), jobs.c.due != NEVER),
    func.count().filter(jobs.c.due == NEVER),
    func.min(jobs.c.due),
)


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
    return _take(connection, connection.execute(_NEXT, {"now": clock(), "served": last_tenant}).first())


def lease(connection: Connection, project_id: int, space_id: int) -> Job | None:
    """Take a space's job whether or not it is due, unless another worker has it."""
    wanted = {"now": clock(), "project": project_id, "space": space_id}
    return _take(connection, connection.execute(_FREE_SPACE, wanted).first())


def release(connection: Connection, job: Job, again: int) -> None:
    if again != NEVER or not connection.execute(_FINISH, _held(job)).rowcount:
        connection.execute(_RELEASE, _held(job) | {"when": again})


def fail(connection: Connection, job: Job, cause: str, again: int, attempts: int) -> None:
    connection.execute(_FAIL, _held(job) | {"due": again, "error": cause, "attempts": attempts})


def failed(db: Transaction, most: int) -> list[State]:
    return list(map(State._make, db.run(_FAILED.limit(most))))


def queue(db: Transaction) -> Queue:
    return _queue(db.now, *db.run(_QUEUE.where(ours(jobs)), now=db.now).one())


def whole_queue(connection: Connection) -> Queue:
    """The jobs of every project together."""
    now = clock()
    return _queue(now, *connection.execute(_QUEUE, {"now": now}).one())


def _queue(now: int, ready: int, running: int, later: int, parked: int, earliest: int | None) -> Queue:
    waited = max(now - earliest, 0) / SECOND if earliest else 0
    return Queue(ready=ready, running=running, later=later, parked=parked, oldest_seconds=waited)


def _held(job: Job) -> dict[str, object]:
    return {"project": job.project_id, "space": job.space_id, "token": job.lease}


def _take(connection: Connection, free: Row[*tuple[Any, ...]] | None) -> Job | None:
    if free is None:
        return None
    project_id, space_id, attempts, lease, tenant, project = free
    job = Job(project_id, space_id, secrets.randbits(62), attempts + 1, tenant, project, abandoned=lease is not None)
    # Each further attempt gets a longer lease, so a step that is merely slow does finish.
    terms = {"lease": job.lease, "attempts": job.attempts, "due": clock() + job.attempts * LEASE}
    connection.execute(_LEASE, {"project": project_id, "space": space_id, **terms})
    return job
