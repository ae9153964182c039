"""Housekeeping that spans projects."""

from threadkeep.engine import sources
from threadkeep.engine.core import Engine
from threadkeep.model.privacy import Receipt
from threadkeep.model.rows import from_micros
from threadkeep.model.scope import Caller
from threadkeep.store import history, jobs, listing, spaces, tenancy


def resume(engine: Engine) -> None:
    """Pick up what a change of encoder has left to do."""
    configured = (0, engine.encoders.english_id, engine.encoders.multilingual_id)
    with engine.database.connect() as connection:
        projects = tenancy.projects_with_other_encoders(connection, configured)
    for project in projects:
        with engine.acting_as(Caller(*project)).write() as db:
            for space in spaces.everything(db):
                if space.encoder not in configured:
                    jobs.want(db, space.id, db.now)


def purge_expired(engine: Engine) -> None:
    """Forget the notes whose time is up. They left all results at that moment; this removes their bytes."""
    with engine.database.connect() as connection:
        projects = tenancy.projects_with_expired_notes(connection)
    for project in projects:
        with engine.acting_as(Caller(*project)).write() as db:
            while notes := listing.expired(db):
                removed, ids = sources.remove(db, notes), [note.id for note in notes]
                receipt = Receipt(id=None, action="expire", memory_ids=ids, removed=removed, time=from_micros(db.now))
                history.record(db, receipt, person=0)
    if projects:
        engine.database.scrub()


def compact(engine: Engine) -> None:
    """Give back the disk space of everything that was removed."""
    purge_expired(engine)
    engine.database.compact()
