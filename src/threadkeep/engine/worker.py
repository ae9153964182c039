"""Running jobs: in the background, or in the thread of a caller who waits for the result."""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from threadkeep.engine import maintenance, steps
from threadkeep.engine.core import Engine
from threadkeep.errors import EncoderUnavailable, ThreadkeepError, Unavailable
from threadkeep.model.scope import Caller
from threadkeep.store import jobs, timeline
from threadkeep.store.jobs import Job
from threadkeep.store.records import Stage
from threadkeep.store.transaction import clock

log = logging.getLogger(__name__)

ATTEMPTS = 5  # after which a failing job is parked, until someone waits for it
POLL_SECONDS = 0.1
HOUSEKEEPING_SECONDS = 30

Progress = Callable[[int, int], None]  # told how many messages and notes have been read, of how many


@contextmanager
def running(engine: Engine) -> Iterator[None]:
    """Work in a background thread until the block ends. The step under way is finished first."""
    stop = threading.Event()
    thread = threading.Thread(target=work, args=(engine, stop), name="threadkeep-worker", daemon=True)
    thread.start()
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
                maintenance.resume(engine)
            if tidied is None or time.monotonic() - tidied > HOUSEKEEPING_SECONDS:
                tidied = time.monotonic()
                maintenance.purge_expired(engine)
            if job := _next_job(engine, tenant):
                tenant = job.tenant
                _run(engine, job)
                continue
        except ThreadkeepError as error:
            log.warning("%s", error)
            stop.wait(1)
        except Exception as error:  # noqa: BLE001  One space's fault must not stop the work on all others.
            log.error("Extraction failed with %s", _cause(error))
        engine.wake.wait(POLL_SECONDS)
        engine.wake.clear()


def finish(engine: Engine, space_ids: Collection[int], progress: Progress | None = None) -> None:
    """Return once these spaces are up to date, and their claims compared. A failure is raised here."""
    with engine.read() as db:
        project, backlog = db.project, timeline.backlog(db, space_ids, Stage.READ) if progress else {}
    total = sum(backlog.values())
    for space_id in space_ids:
        for _ in _drain(engine, project, space_id):
            if progress:
                with engine.read() as db:
                    backlog |= timeline.backlog(db, [space_id], Stage.READ)
                progress(total - sum(backlog.values()), total)
        with engine.read() as db:
            follow_ups = [each for each in jobs.follow_ups(db, space_id) if each != space_id]
        for follow_up in follow_ups:
            list(_drain(engine, project, follow_up))


def finish_if_possible(engine: Engine, space_ids: Collection[int]) -> list[str]:
    """As `finish`, for writes that stand without an encoder. Returns warnings."""
    try:
        finish(engine, space_ids)
    except EncoderUnavailable as error:
        return [str(error)]
    return []


def _drain(engine: Engine, project: int, space_id: int) -> Iterator[None]:
    """Run a space's job until nothing that is due remains, or watch whichever worker has it."""
    while True:
        with engine.database.connect(write=True) as connection:
            job = jobs.lease(connection, project, space_id)
        if job:
            done = _run(engine, job) > clock()
        else:
            with engine.read() as db:
                done = not jobs.states(db, [space_id])
            time.sleep(0 if done else 0.005)
        yield
        if done:
            return


def _next_job(engine: Engine, last_tenant: str) -> Job | None:
    with engine.database.connect() as connection:
        if not jobs.any_due(connection):
            return None
    with engine.database.connect(write=True) as connection:
        return jobs.lease_next(connection, last_tenant)


def _run(engine: Engine, job: Job) -> int:
    """One bounded step. Returns when the next is due."""
    again, cause = 0, None
    try:
        again = steps.take(engine.acting_as(Caller(job.tenant, job.project)), job)
    except steps.LeaseLost:
        pass  # another worker has taken over, so nothing below finds the job
    except Exception as error:
        parked = job.attempts >= ATTEMPTS and not isinstance(error, Unavailable)
        again, cause = jobs.NEVER if parked else clock() + 2 ** min(job.attempts, 6) * jobs.SECOND, _cause(error)
        raise
    finally:
        with engine.database.connect(write=True) as connection:
            if cause:
                jobs.fail(connection, job, cause, again)
            else:
                jobs.release(connection, job, again or clock())
    return again


def _cause(error: Exception) -> str:
    """Our own messages never quote stored text. Other exceptions might, so only their type and place are kept."""
    if isinstance(error, ThreadkeepError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
