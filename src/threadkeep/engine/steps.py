"""One step of a space's job: read, cut and link, each for a bounded batch."""

from typing import TypeVar

from threadkeep.engine import cutting, linking, reading
from threadkeep.engine.core import Engine
from threadkeep.store import jobs, spaces, timeline
from threadkeep.store.jobs import Job
from threadkeep.store.records import Stage
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction, clock

FOREIGN_SHARE = 0.1  # of a space's text, from which it gets the multilingual encoder

Task = TypeVar("Task", reading.Batch, cutting.Window, linking.Batch)


class LeaseLost(Exception):
    """Another worker took the job over, or its space is gone."""


def take(engine: Engine, job: Job) -> int:
    """Returns when the next step is due."""
    with engine.read() as db:
        space = spaces.load(db, [job.space_id]).get(job.space_id)
        waiting = timeline.stages(db, job.space_id)
    if space is None:
        raise LeaseLost
    foreign = space.foreign_characters > FOREIGN_SHARE * space.characters
    encoder = engine.encoders.multilingual_id if foreign else engine.encoders.english_id
    if space.characters and space.encoder != encoder:
        space, waiting = _switch_encoder(engine, job, space, encoder)
    if Stage.READ in waiting:
        batch = _load(engine, space, reading.Batch)
        backlog = waiting - {Stage.READ} if batch.is_large else set()
        batch.work(meanwhile=lambda: _cut_and_link(engine, job, space, backlog))  # keeps every core busy
        waiting = _save(engine, job, batch)
        if Stage.READ in waiting and batch.is_large:
            return clock()
    return _cut_and_link(engine, job, space, waiting)


def _cut_and_link(engine: Engine, job: Job, space: Space, waiting: set[Stage]) -> int:
    open_topic = False
    if Stage.CUT in waiting:
        window = _load(engine, space, cutting.Window)
        window.work()
        waiting, open_topic = _save(engine, job, window), window.leaves_a_topic_open
    if Stage.LINK in waiting or Stage.RELINK in waiting:
        claims = _load(engine, space, linking.Batch)
        claims.work()
        waiting = _save(engine, job, claims)
    if open_topic and waiting == {Stage.CUT}:
        return space.closes
    return clock() if waiting else jobs.NEVER


def _load(engine: Engine, space: Space, kind: type[Task]) -> Task:
    with engine.read() as db:
        if not spaces.load(db, [space.id]):
            raise LeaseLost
        return kind(engine, db, space)


def _save(engine: Engine, job: Job, task: Task) -> set[Stage]:
    """Models run outside any transaction, so a task saves only what nobody has changed since it was loaded."""
    with engine.write(durable=False) as db:  # if a power cut loses this, it loses the job's end too
        _hold(db, job)
        task.save(db)
        return timeline.stages(db, job.space_id)


def _switch_encoder(engine: Engine, job: Job, space: Space, encoder: int) -> tuple[Space, set[Stage]]:
    engine.encoders.get(encoder)  # if it can't be had, the old vectors stay in use
    with engine.write() as db:
        _hold(db, job)
        spaces.change(db, space.id, encoder=encoder)
        if space.encoder:
            timeline.read_again(db, space.id)
        return space._replace(encoder=encoder), timeline.stages(db, space.id)


def _hold(db: Transaction, job: Job) -> None:
    if db.project != job.project_id or not jobs.holds(db, job):
        raise LeaseLost
