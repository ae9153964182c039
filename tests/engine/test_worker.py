import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from benchmarks.processes import expire_leases, wait_until
from tests.support import chat
from threadkeep import Threadkeep
from threadkeep.engine import reading, status, steps, worker
from threadkeep.errors import Unavailable
from threadkeep.model.scope import Caller
from threadkeep.store import jobs, schema


@pytest.fixture
def keep(db):
    with Threadkeep(db, background=False) as opened:
        yield opened


def _store(keep, group_id, text="I live in Oslo."):
    keep.import_chat(chat(group_id, f"{group_id}: {text}"), "assistant", wait=False)


def _lease(keep, last_tenant=""):
    with keep.engine.database.connect(write=True) as connection:
        return jobs.lease_next(connection, last_tenant)


def _hurry(keep):
    """Skip the back-off of the jobs that are not parked."""
    with keep.engine.database.connect(write=True) as connection:
        waiting = (schema.jobs.c.lease.is_(None), schema.jobs.c.due != jobs.NEVER)
        connection.execute(update(schema.jobs).where(*waiting).values(due=0))


def _status(keep):
    return status.status(keep.engine)


@pytest.fixture
def failing(monkeypatch):
    """Errors by text: a batch with that text raises the error."""
    errors, work = {}, reading.Batch.work

    def work_or_fail(batch, *arguments, **options):
        for record, _ in batch._turns:
            if record.text in errors:
                raise errors[record.text]
        work(batch, *arguments, **options)

    monkeypatch.setattr(reading.Batch, "work", work_or_fail)
    return errors


def test_each_job_goes_to_one_worker(keep):
    for number in range(12):
        _store(keep, f"group{number}")
    barrier = threading.Barrier(4)

    def lease_all(_):
        barrier.wait()
        return [job.space_id for job in iter(lambda: _lease(keep), None)]

    with ThreadPoolExecutor(4) as pool:
        leased = [space for spaces in pool.map(lease_all, range(4)) for space in spaces]
    assert len(leased) == len(set(leased)) == 12


def test_a_worker_passes_over_a_job_that_another_is_leasing_on_postgres(postgres_url):
    with Threadkeep(postgres_url, background=False) as keep:
        _store(keep, "ada")
        _store(keep, "ben")
        with keep.engine.database.connect(write=True) as uncommitted:
            assert jobs.lease_next(uncommitted, "").space_id != _lease(keep).space_id


def test_a_write_during_a_step_neither_frees_the_job_nor_is_missed(keep):
    _store(keep, "ada")
    job = _lease(keep)
    _store(keep, "ada", "I have a cat.")
    assert _lease(keep) is None
    with keep.engine.database.connect(write=True) as connection:
        jobs.release(connection, job, jobs.NEVER)
    assert _lease(keep).space_id == job.space_id


def test_tenants_take_turns_however_much_one_has_queued(keep, db):
    for tenant, groups in [("big", 5), ("small", 2)]:
        with Threadkeep(db, tenant=tenant, background=False) as theirs:
            for number in range(groups):
                _store(theirs, f"group{number}")
    served = [""]
    while job := _lease(keep, served[-1]):
        served.append(job.tenant)
    assert served[1:] == ["big", "small", "big", "small", "big", "big", "big"]


def test_a_dead_workers_job_is_taken_over_and_a_stale_worker_saves_nothing(keep):
    _store(keep, "ada")
    stale = _lease(keep)
    expire_leases(keep.engine.database)
    successor = _lease(keep)
    with pytest.raises(steps.LeaseLost):
        steps.take(keep.engine, stale)
    with keep.engine.database.connect(write=True) as connection:
        jobs.release(connection, stale, jobs.NEVER)
    assert (_status(keep).memories["fact"], _status(keep).queue.running) == (0, 1)
    steps.take(keep.engine.acting_as(Caller(successor.tenant, successor.project)), successor)
    assert _status(keep).memories["fact"] == 1


def test_a_job_that_keeps_failing_is_parked_shown_and_blocks_nothing(keep, failing, caplog, monkeypatch):
    monkeypatch.setattr(worker, "POLL_SECONDS", 0.01)
    failing["My secret is out."] = ValueError("My secret is out.")
    _store(keep, "ada", "My secret is out.")
    _store(keep, "ben")
    with worker.running(keep.engine):
        wait_until(lambda: _hurry(keep) or _status(keep).queue.parked)
        wait_until(lambda: _status(keep).memories["episode"])
    [failed] = _status(keep).failed_jobs
    assert (failed.group_id, failed.parked) == ("ada", True)
    assert failed.cause.startswith("ValueError at test_worker.py")
    assert caplog.text.count("A job failed") == worker.ATTEMPTS
    assert "secret" not in caplog.text
    failing.clear()
    assert keep.flush().done
    assert (_status(keep).failed_jobs, _status(keep).memories["episode"]) == ([], 2)


def test_an_outage_never_parks_a_job(keep, failing):
    failing["I live in Oslo."] = Unavailable("The model is out of reach.")
    _store(keep, "ada")
    for _ in range(worker.ATTEMPTS + 1):
        with pytest.raises(Unavailable):
            keep.flush()
    [failed] = _status(keep).failed_jobs
    assert (failed.cause, failed.parked) == ("The model is out of reach.", False)


def test_a_job_that_keeps_killing_its_workers_is_parked(keep):
    _store(keep, "ada")
    for _ in range(worker.ATTEMPTS):
        assert _lease(keep)
        expire_leases(keep.engine.database)
    with worker.running(keep.engine):
        wait_until(lambda: _status(keep).queue.parked)
    assert _status(keep).failed_jobs[0].cause == worker.KILLS_WORKERS
