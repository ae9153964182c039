"""Running jobs: in the background, or in the thread of a caller who waits for the result."""

import logging
import math
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from threadkeep.engine import enrichment, maintenance, steps
from threadkeep.engine.core import Engine
from threadkeep.errors import EncoderUnavailable, ThreadkeepError, Unavailable, cause_of
from threadkeep.language.encoder import RETRY_SECONDS
from threadkeep.model.scope import Caller
from threadkeep.store import jobs
from threadkeep.store.jobs import Job
from threadkeep.store.transaction import clock

log = logging.getLogger(__name__)

ATTEMPTS = 5  # after which a failing job is parked, until someone waits for it
POLL_SECONDS = 0.1
WATCH_SECONDS = 0.005
HOUSEKEEPING_SECONDS = 30
KILLS_WORKERS = "Its workers kept stopping in the middle of a step. They may be running out of memory."


@contextmanager
def running(engine: Engine) -> Iterator[None]:
    """Work in a background thread until the block ends. The step under way is finished first."""
    stop = threading.Event()
    thread = threading.Thread(target=work, args=(engine, stop), name="threadkeep-worker", daemon=True)
    thread.start()
    # These are not waited for: a call may take minutes, and its task is taken up again once its lease has run out.
    for _ in range(engine.settings.llm_concurrency if engine.llm.is_configured else 0):
        threading.Thread(target=enrichment.work, args=(engine, stop), name="threadkeep-llm", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        engine.wake.set()
        thread.join()


def work(engine: Engine, stop: threading.Event) -> None:
    tenant, tidied = "", None
    while not stop.is_set():
        try:
            if tidied is None:
                tidied = -math.inf
                maintenance.resume(engine)
            if time.monotonic() - tidied > HOUSEKEEPING_SECONDS:
                tidied = time.monotonic()
                maintenance.purge_expired(engine)
            if job := _next_job(engine, tenant):
                tenant = job.tenant
                _attempt(engine, job)
                continue
        except ThreadkeepError as error:
            log.warning("%s", error)
            stop.wait(1)
        except Exception as error:  # noqa: BLE001  Nothing would start this thread again.
            log.error("Housekeeping failed with %s", cause_of(error))
        engine.wake.wait(POLL_SECONDS)
        engine.wake.clear()


def finish(engine: Engine, space_ids: Collection[int]) -> None:
    """Return once these spaces are up to date, and their claims compared. A failure is raised here."""
    for _ in finishing(engine, space_ids):
        pass


def finishing(engine: Engine, space_ids: Collection[int]) -> Iterator[int]:
    """As `finish`, one step at a time. Yields the space that each step was for."""
    for space_id in space_ids:
        with engine.read() as db:
            project = db.project
        yield from _drain(engine, project, space_id)
        with engine.read() as db:
            follow_ups = [each for each in jobs.follow_ups(db, [space_id]) if each != space_id]
        for follow_up in follow_ups:
            yield from _drain(engine, project, follow_up)


def finish_if_possible(engine: Engine, space_ids: Collection[int]) -> list[str]:
    """As `finish`, for writes that stand without an encoder. Returns warnings."""
    try:
        finish(engine, space_ids)
    except EncoderUnavailable as error:
        return [str(error)]
    return []


def _drain(engine: Engine, project: int, space_id: int) -> Iterator[int]:
    """Run a space's job until nothing that is due remains, or watch whichever worker has it."""
    while True:
        with engine.database.connect(write=True, durable=False) as connection:
            job = jobs.lease(connection, project, space_id)
        if job is None:
            while (state := _state(engine, project, space_id)) and state.is_running:
                time.sleep(WATCH_SECONDS)
                yield space_id
            time.sleep(WATCH_SECONDS if state else 0)  # a writer may have its row locked
        done = _run(engine, job) > clock() if job else state is None
        yield space_id
        if done:
            return


def _state(engine: Engine, project: int, space_id: int) -> jobs.State | None:
    with engine.read() as db:
        return next(iter(jobs.states(db, [space_id])), None) if db.project == project else None


def _next_job(engine: Engine, last_tenant: str) -> Job | None:
    with engine.database.connect() as connection:
        if not jobs.any_due(connection):
            return None
    with engine.database.connect(write=True, durable=False) as connection:
        job = jobs.lease_next(connection, last_tenant)
        if job and job.abandoned and job.attempts > ATTEMPTS:
            jobs.fail(connection, job, KILLS_WORKERS, jobs.NEVER, ATTEMPTS)
            return None
        return job


def _attempt(engine: Engine, job: Job) -> None:
    try:
        _run(engine, job)
    except Exception as error:  # noqa: BLE001  One space's fault must not stop the work on all others.
        numbers = {"project": job.project_id, "space": job.space_id, "attempt": job.attempts}
        log.warning("A job failed: %s", cause_of(error), extra={"fields": numbers})


def _run(engine: Engine, job: Job) -> int:
    """One bounded step. Returns when the next is due."""
    again, failure = 0, None
    try:
        again = steps.take(engine.acting_as(Caller(job.tenant, job.project)), job)
    except steps.LeaseLost:
        pass  # another worker has taken over, so nothing below finds the job
    except Exception as error:
        failure = cause_of(error), *_retry(job, error)
        raise
    finally:
        with engine.database.connect(write=True, durable=False) as connection:
            if failure:
                jobs.fail(connection, job, *failure)
            else:
                jobs.release(connection, job, again or clock())
    return again


def _retry(job: Job, error: Exception) -> tuple[int, int]:
    """When to try again, and how many attempts count against the job. An outage is not its fault."""
    if isinstance(error, Unavailable):
        return clock() + (RETRY_SECONDS if isinstance(error, EncoderUnavailable) else 2) * jobs.SECOND, 0
    if job.attempts >= ATTEMPTS:
        return jobs.NEVER, ATTEMPTS
    return clock() + 2**job.attempts * jobs.SECOND, job.attempts
