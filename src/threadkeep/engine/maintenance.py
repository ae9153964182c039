"""Housekeeping that spans projects."""

from collections import Counter

from threadkeep.engine import projects, sources
from threadkeep.engine.core import Engine
from threadkeep.model.privacy import Receipt
from threadkeep.model.rows import from_micros
from threadkeep.model.scope import Caller
from threadkeep.store import entries, history, jobs, listing, spaces, tenancy


def resume(engine: Engine) -> None:
    """Pick up what a change of encoder has left to do, or an erasure that was cut off before it emptied the log."""
    configured = (0, engine.encoders.english_id, engine.encoders.multilingual_id)
    with engine.database.connect() as connection:
        found = tenancy.projects_with_other_encoders(connection, configured)
    for project in found:
        with engine.acting_as(Caller(*project)).write() as db:
            for space in spaces.everything(db):
                if space.encoder not in configured:
                    jobs.want(db, space.id, db.now)
    engine.database.scrub()


def purge_expired(engine: Engine) -> None:
    """Forget the notes and messages whose time is up, down to the bytes."""
    with engine.database.connect() as connection:
        found = tenancy.projects_to_purge(connection)
    for project in found:
        while _purge_some(engine.acting_as(Caller(*project))):
            engine.database.scrub()


def _purge_some(engine: Engine) -> bool:
    with engine.write() as db:
        expired, turns = listing.expired(db), 0
        if oldest := projects.oldest_kept(db):
            space_ids = [space.id for space in spaces.everything(db)]
            expired += listing.messages_before(db, space_ids, oldest)
            turns = entries.remove_turns_before(db, space_ids, oldest)
        if not expired and not turns:
            db.abandon()
            return False
        removed, ids = sources.remove(db, expired) + Counter(turn=turns), [record.id for record in expired]
        receipt = Receipt(id=None, action="expire", memory_ids=ids, removed=removed, time=from_micros(db.now))
        history.record(db, receipt, person=0)
    return True


def compact(engine: Engine) -> None:
    """Give back the disk space of everything that was removed."""
    purge_expired(engine)
    engine.database.compact()
