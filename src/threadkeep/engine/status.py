"""What a project holds, and how its extraction is doing."""

from collections import Counter

from threadkeep.engine import enrichment
from threadkeep.engine.core import Engine
from threadkeep.errors import Forbidden
from threadkeep.model.rows import KINDS
from threadkeep.model.status import EncoderUse, FailedJob, Queue, Status
from threadkeep.store import jobs, memories, people, spaces
from threadkeep.store.transaction import Transaction

MOST_FAILURES = 100


def status(engine: Engine) -> Status:
    engine.refuse_pinned("read a project's status")
    with engine.read() as db:
        headers = spaces.everything(db)
        counts = sum(memories.counts(db, [space.id for space in headers]).values(), Counter[str]())
        queue, failed = jobs.queue(db), _failed_jobs(db)
    names = {
        engine.encoders.english_id: engine.settings.encoder,
        engine.encoders.multilingual_id: engine.settings.multilingual_encoder,
    }
    used = Counter(space.encoder for space in headers if space.encoder)
    return Status(
        groups=sum(bool(space.scene) for space in headers),
        memories={kind: counts[kind] for kind in KINDS},
        queue=queue,
        failed_jobs=failed,
        encoders=[EncoderUse(name=names.get(id), spaces=used[id]) for id in names | used],
        enrichment=enrichment.standing(engine),
    )


def whole_queue(engine: Engine) -> Queue:
    """Every tenant's jobs, counted together."""
    if engine.caller.pinned_user is not None or engine.caller.pinned_project:
        raise Forbidden("A request that is pinned to a project or an end user can't read the server's metrics.")
    with engine.database.connect() as connection:
        return jobs.whole_queue(connection)


def _failed_jobs(db: Transaction) -> list[FailedJob]:
    failed = jobs.failed(db, MOST_FAILURES)
    found = spaces.load(db, [job.space_id for job in failed])
    notes = [space.id for space in found.values() if not space.scene]
    owners = {member.space_id: member.participant.id for member in people.in_spaces(db, notes)}
    return [
        FailedJob(
            group_id=found[job.space_id].body.get("group_id"),
            user_id=owners.get(job.space_id),
            cause=job.error or "",
            parked=job.due == jobs.NEVER,
        )
        for job in failed
    ]
