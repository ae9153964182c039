"""Profiles group by group, and the lines of a profile that a caller states outright."""

from collections.abc import Sequence

from threadkeep.engine import forgetting, notes, profiles, scopes, views, worker
from threadkeep.engine.core import Engine
from threadkeep.model.cells import Portrait
from threadkeep.model.notes import NewNote
from threadkeep.model.privacy import RemoveRequest
from threadkeep.model.profiles import ProfileRequest
from threadkeep.model.rows import NOTE
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import listing, memories, people, spaces
from threadkeep.store.records import Record

STATED = "custom_profile"  # the source label of those lines, which are notes
TOKENS = 2000


def by_group(engine: Engine, request: ScopeRequest, limit: int, offset: int) -> tuple[list[Portrait], int]:
    """One for each member of each group in scope, or only for the end user that is named; and the total."""
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        ids = [space.id for space in scope.spaces.values() if space.scene]
        members = people.in_spaces(db, ids, [scope.person] if scope.person else None)
        members = [member for member in members if not member.participant.assistant]
        page = members[offset:][:limit]
        groups = spaces.load(db, {member.space_id for member in page})
    blank = [
        Portrait(person, space, who.id, who.name, groups[space].body["group_id"], groups[space].scene, [], {}, [])
        for space, person, who in page
    ]
    return [_filled(engine, each) for each in blank], len(members)


def whole(engine: Engine, user_id: str) -> Portrait:
    with engine.read() as db:
        person = people.find_one(db, user_id) or 0
    return _filled(engine, Portrait(person, 0, user_id, None, None, None, [], {}, []))


def stated(engine: Engine, user_id: str) -> list[str]:
    return [note.text for note in _stated(engine, user_id)]


def state(engine: Engine, user_id: str, lines: Sequence[str]) -> None:
    """Replace the stated lines. The new ones are stored first, so that a crash in between loses nothing."""
    if stated(engine, user_id) == list(lines):
        return
    new = [NewNote(user_id=user_id, text=line, source=STATED, deduplicate=False) for line in lines]
    records = [each.record for each in notes.store(engine, new) if each.record]
    if old := [note.id for note in _stated(engine, user_id) if note.id < records[0].id]:
        forgetting.forget(engine, RemoveRequest(user_id=user_id, memory_ids=old, reason="Replaced"))
    worker.finish_if_possible(engine, [records[0].space_id])


def _stated(engine: Engine, user_id: str) -> list[Record]:
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, ScopeRequest(user_id=user_id))
        own = listing.of_kinds(db, [space.id for space in scope.spaces.values() if not space.scene], NOTE)
        return list(views.visible(db, scope, [note.id for note in own if note.body["source"] == STATED]).values())


def _filled(engine: Engine, blank: Portrait) -> Portrait:
    request = ProfileRequest(user_id=blank.user_id, group_id=blank.group_id, max_tokens=TOKENS)
    entries = profiles.profile(engine, request).entries
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        claims = views.visible(db, scope, [id for entry in entries for id in entry.memory_ids[:1]]).values()
        sources = memories.load(db, {claim.source_id or 0 for claim in claims})
    quotes = {claim.id: sources[claim.source_id or 0].text[slice(*claim.span)] for claim in claims}
    episodes = sorted({source.episode_id for source in sources.values()} - {0})
    return blank._replace(entries=entries, quotes=quotes, episodes=episodes)
