"""Joining two ids that turn out to be one person."""

from threadkeep.engine import sources, worker
from threadkeep.engine.core import Engine
from threadkeep.errors import NotFound
from threadkeep.model.rows import NOTE
from threadkeep.store import jobs, listing, memories, people, spaces, timeline
from threadkeep.store.transaction import Transaction


def merge(engine: Engine, user_id: str, into: str) -> None:
    """All that `user_id` said becomes `into`'s, and later imports and requests under either id mean that person."""
    engine.refuse_pinned("merge people")
    with engine.write() as db:
        found = people.find(db, [user_id, into])
        if unknown := [each for each in (user_id, into) if each not in found or _is_assistant(db, found[each])]:
            raise NotFound(f"There is no end user {unknown[0]!r} in this project.")
        person, kept = found[user_id], found[into]
        memberships = people.memberships(db, person) if person != kept else []
        already_in = {member.space_id for member in people.memberships(db, kept)}
        for space_id, _, participant in memberships:
            people.set_members(db, space_id, {} if space_id in already_in else {kept: participant}, leaving=[person])
            timeline.read_again(db, space_id)
            jobs.want(db, space_id, db.now)
        if person != kept:
            people.merge(db, person, kept)
        notes = listing.of_kinds(db, [member.space_id for member in memberships], NOTE)
        memories.change(db, [(note, {"gist": sources.note_gist(db, kept, note.text)}) for note in notes])
    worker.finish_if_possible(engine, [member.space_id for member in memberships])


def _is_assistant(db: Transaction, person: int) -> bool:
    memberships = people.memberships(db, person)
    in_groups = any(space.scene for space in spaces.load(db, [member.space_id for member in memberships]).values())
    return in_groups and all(member.participant.assistant for member in memberships)
