"""What waits for the optional LLM, and what it has cost. A task is an episode, or a pair of claims to judge."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, delete, func, select, update

from threadkeep.model.enrichment import LlmUse
from threadkeep.store.jobs import DAY
from threadkeep.store.schema import enrichments, llm_use, projects
from threadkeep.store.sql import among, ours
from threadkeep.store.transaction import Transaction, clock


class Task(NamedTuple):
    space_id: int  # pairs are sent together only within one subject's space
    memory_id: int
    other_id: int = 0
    attempts: int = 0


_c = enrichments.c
_NOW = bindparam("now", type_=BigInteger)
_THIS = (ours(enrichments), _c.memory_id == bindparam("memory"), _c.other_id == bindparam("other"))
_DUE = select(*_c[Task._fields]).where(ours(enrichments), _c.due <= _NOW).order_by(_c.due, _c.memory_id.desc())
_FIRST = _DUE.limit(1)
_PAIRS = _DUE.where(_c.space_id == bindparam("space"), _c.other_id != 0).limit(bindparam("most"))
_CHANGE = update(enrichments).where(*_THIS)
_REMOVE = delete(enrichments).where(*_THIS)
_REMOVE_HELD = _REMOVE.where(_c.due == bindparam("lease"))
_RETRY = update(enrichments).where(ours(enrichments), _c.error.is_not(None)).values(attempts=0)
_ERRORS = select(_c.error, func.count()).where(ours(enrichments)).group_by(_c.error)
_QUEUED = select(_c.memory_id).where(ours(enrichments), among(_c.memory_id, "ids"))
_PROJECTS = select(projects.c.tenant, projects.c.name).where(
    select(_c.memory_id).where(_c.project_id == projects.c.id, _c.due <= _NOW).exists()
)

_ON_DAY = llm_use.c.day == bindparam("today")
_COUNTS = tuple(LlmUse.model_fields)
_SUMS = select(*(func.coalesce(func.sum(llm_use.c[name]), 0).label(name) for name in _COUNTS)).where(_ON_DAY)
_OUR_SUMS = _SUMS.where(ours(llm_use))
_SPEND = update(llm_use).where(ours(llm_use), _ON_DAY)
_SPEND = _SPEND.values({name: llm_use.c[name] + bindparam(f"more_{name}") for name in _COUNTS})


def want(db: Transaction, tasks: Collection[Task]) -> None:
    db.run_each(_REMOVE, map(_named, tasks))
    db.insert(enrichments, [task._asdict() | {"due": db.now} for task in set(tasks)])


def projects_with_work(connection: Connection) -> list[tuple[str, str]]:
    return [(tenant, name) for tenant, name in connection.execute(_PROJECTS, {"now": clock()})]


def lease(db: Transaction, until: int, most_pairs: int) -> list[Task]:
    """The next episode, or the next pairs of one space."""
    tasks = list(map(Task._make, db.run(_FIRST, now=db.now)))
    if tasks and tasks[0].other_id:
        tasks = list(map(Task._make, db.run(_PAIRS, now=db.now, space=tasks[0].space_id, most=most_pairs)))
    db.run_each(_CHANGE, (_named(task) | {"due": until, "error": None} for task in tasks))
    return tasks


def finish(db: Transaction, tasks: Iterable[Task], lease: int) -> None:
    """A task that was asked for again meanwhile stays."""
    db.run_each(_REMOVE_HELD, (_named(task) | {"lease": lease} for task in tasks))


def fail(db: Transaction, tasks: Iterable[Task], cause: str, again: int, attempts: int) -> None:
    db.run_each(_CHANGE, (_named(task) | {"due": again, "error": cause, "attempts": attempts} for task in tasks))


def retry(db: Transaction) -> None:
    db.run(_RETRY, due=db.now)


def queued(db: Transaction, memory_ids: Collection[int]) -> set[int]:
    return set(db.run(_QUEUED, ids=memory_ids).scalars())


def waiting(db: Transaction) -> dict[str | None, int]:
    """How many tasks wait, by the cause of their last failure."""
    return dict(db.run(_ERRORS).all())


def spend(db: Transaction, use: LlmUse) -> None:
    counts = use.model_dump()
    if not db.run(_SPEND, today=db.now // DAY, **{f"more_{name}": count for name, count in counts.items()}).rowcount:
        db.insert(llm_use, [{"day": db.now // DAY} | counts])


def used_today(db: Transaction) -> LlmUse:
    return LlmUse(**db.run(_OUR_SUMS, today=db.now // DAY).mappings().one())


def used_today_by_all(connection: Connection) -> LlmUse:
    return LlmUse(**connection.execute(_SUMS, {"today": clock() // DAY}).mappings().one())


def _named(task: Task) -> dict[str, int]:
    return {"memory": task.memory_id, "other": task.other_id}
