"""Running the LLM's tasks. They have a queue of their own, so that no import or recall ever waits for one."""

import logging
import random
import threading
from concurrent.futures import ThreadPoolExecutor

from threadkeep.engine import improving
from threadkeep.engine.core import Engine
from threadkeep.errors import Unavailable, cause_of
from threadkeep.llm import Outage, Prompt
from threadkeep.model.enrichment import Enrichment, Estimate, LlmUse
from threadkeep.model.rows import EPISODE
from threadkeep.model.scope import Caller
from threadkeep.store import enrichments, jobs, listing, memories, spaces
from threadkeep.store.enrichments import Task
from threadkeep.store.transaction import clock

log = logging.getLogger(__name__)

ATTEMPTS = 3  # each one is paid for
RETRY_SECONDS = 30
PAIRS_IN_A_CALL = 25
POLL_SECONDS = 1


def work(engine: Engine, stop: threading.Event) -> None:
    while not stop.wait(POLL_SECONDS):
        try:
            while not stop.is_set() and (projects := _projects_with_work(engine)):
                _take(engine.acting_as(Caller(*random.choice(projects))))
        except Exception as error:  # noqa: BLE001  Nothing would start this thread again.
            log.warning("Enrichment failed: %s", cause_of(error))


def enrich(engine: Engine) -> Enrichment:
    """Send the project's MemCells that the LLM has not seen. Returns when they are done, or can't go on."""
    engine.refuse_pinned("enrich a project")
    engine.llm.require()
    engine.llm.resumes = 0
    for space_id in _groups(engine):
        with engine.write() as db:
            ids = {each.id for each in listing.of_kinds(db, [space_id], EPISODE) if "model" not in each.body}
            enrichments.want(db, [Task(space_id, id) for id in ids - enrichments.queued(db, ids)])
    with engine.write() as db:
        enrichments.retry(db)

    def drain(_: int) -> None:
        while engine.llm.resumes <= clock() and _take(engine):
            pass

    with ThreadPoolExecutor(engine.settings.llm_concurrency) as pool:
        list(pool.map(drain, range(engine.settings.llm_concurrency)))
    return standing(engine)


def estimate(engine: Engine) -> Estimate:
    """What `enrich` would send. It needs no LLM."""
    engine.refuse_pinned("enrich a project")
    total = Estimate(messages=0, calls=0, prompt_tokens=0, most_completion_tokens=0)
    for space_id in _groups(engine):
        with engine.read() as db:
            ids = [episode.id for episode in listing.of_kinds(db, [space_id], EPISODE)]
        for id in ids:
            with engine.read() as db:
                cell = improving.Cell(engine, db, memories.load(db, [id]).get(id))
            total.messages += len(cell.messages)
            if cell.prompt:
                total.calls += 1
                total.prompt_tokens += cell.prompt.tokens
                total.most_completion_tokens += cell.prompt.most_tokens
    return total


def standing(engine: Engine) -> Enrichment:
    with engine.read() as db:
        waiting, today = enrichments.waiting(db), enrichments.used_today(db)
    errors = {cause: count for cause, count in waiting.items() if cause}
    return Enrichment(model=engine.settings.llm_model, waiting=sum(waiting.values()), errors=errors, today=today)


def used_today_by_all(engine: Engine) -> LlmUse:
    with engine.database.connect() as connection:
        return enrichments.used_today_by_all(connection)


def check_budget(engine: Engine, prompt: Prompt) -> None:
    used = used_today_by_all(engine)
    if used.prompt_tokens + used.completion_tokens + prompt.tokens > engine.settings.llm_daily_tokens:
        until_midnight = (jobs.DAY - clock() % jobs.DAY) / jobs.SECOND
        raise Outage("Today's THREADKEEP_LLM_DAILY_TOKENS are spent. A day ends at midnight UTC.", until_midnight)


def _groups(engine: Engine) -> list[int]:
    with engine.read() as db:
        return [space.id for space in spaces.everything(db) if space.scene]


def _projects_with_work(engine: Engine) -> list[tuple[str, str]]:
    with engine.database.connect() as connection:
        return enrichments.projects_with_work(connection) if engine.llm.resumes <= clock() else []


def _take(engine: Engine) -> bool:
    """Make one call for the caller's project. Returns whether anything was due."""
    with engine.write() as db:
        lease = db.now + int(engine.llm.longest_call * jobs.SECOND)
        if not (tasks := enrichments.lease(db, lease, PAIRS_IN_A_CALL)):
            return False
        first, project = tasks[0], db.project
        task = (
            improving.Pairs(engine, db, tasks)
            if first.other_id
            else improving.Cell(engine, db, memories.load(db, [first.memory_id]).get(first.memory_id))
        )
    use, failure = LlmUse(), None
    try:
        if task.prompt:
            check_budget(engine, task.prompt)
            task.ask(task.prompt, use)
    except Unavailable as error:
        failure = str(error), *_retry(engine, first, error)
        log.warning("%s The built-in memories stand.", error)
    with engine.write() as db:
        if db.project != project:  # it was deleted meanwhile
            db.abandon()
            return False
        if failure:
            enrichments.fail(db, tasks, *failure)
        else:
            enrichments.finish(db, tasks, lease)
        if task.prompt and not failure:
            task.save(db, use)
        enrichments.spend(db, use)
    engine.wake.set()
    return True


def _retry(engine: Engine, task: Task, error: Unavailable) -> tuple[int, int]:
    """When to try again, and the attempts so far. An outage is not the task's fault, and holds back all others."""
    if isinstance(error, Outage):
        engine.llm.resumes = clock() + int(error.seconds * jobs.SECOND)
        return engine.llm.resumes, task.attempts
    attempts = task.attempts + 1
    return clock() + RETRY_SECONDS * 4**task.attempts * jobs.SECOND if attempts < ATTEMPTS else jobs.NEVER, attempts
