"""The tools. Their docstrings are what a model reads, and their results are brief because it pays for each token."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from threadkeep.engine import conflicts, forgetting, listing, notes, profiles
from threadkeep.engine import recall as recalling
from threadkeep.engine.core import Engine
from threadkeep.model.claims import Category
from threadkeep.model.conflicts import Conflict, ConflictsRequest, ResolveRequest
from threadkeep.model.fields import Number, checked
from threadkeep.model.memories import AroundRequest, MemoriesRequest, Memory
from threadkeep.model.notes import NewNote
from threadkeep.model.privacy import RemoveRequest
from threadkeep.model.profiles import ProfileRequest
from threadkeep.model.recall import RecallRequest

LONGEST = 2000  # characters of one memory

Since = Annotated[date | None, Field(description="Only what was said on or after this day")]
Until = Annotated[date | None, Field(description="Only what was said on or before this day")]


class Item(BaseModel):
    id: int
    text: str
    speaker: str | None
    said: date
    status: str | None = Field(description="Of a plan or promise; `retired` if it lost a conflict")
    conflict_ids: list[int]


class Items(BaseModel):
    memories: list[Item]
    total: int


class Block(BaseModel):
    text: str


class Dispute(BaseModel):
    conflict_id: int
    status: str
    sides: list[Item] = Field(description="Newest first")


class Disputes(BaseModel):
    conflicts: list[Dispute]


class Remembered(Disputes):
    memory_id: int | None
    status: str


class Forgotten(BaseModel):
    memory_ids: list[int]


def recall(
    engine: Engine,
    query: Annotated[str, Field(description="A full question works better than keywords")],
    k: Annotated[int, Field(ge=1, le=50)] = 8,
    since: Since = None,
    until: Until = None,
) -> Items:
    """Search the person's earlier conversations and notes. The best match comes first."""
    return _items(recalling.recall(engine, checked(RecallRequest, query=query, k=k, since=since, until=until)).hits)


def profile(engine: Engine) -> Block:
    """What is currently true of the person: allergies, opt-outs, preferences, work, people and plans."""
    return Block(text=profiles.profile(engine, ProfileRequest()).context)


def read_conversation(engine: Engine, memory_id: Number, reach: Annotated[int, Field(ge=1, le=20)] = 4) -> Items:
    """Read the messages just before and after a memory, when it can't be understood alone."""
    return _items(listing.around(engine, memory_id, AroundRequest(reach=reach)))


def list_commitments(
    engine: Engine,
    what: Literal["open_promises", "all_promises", "decisions"],
    since: Since = None,
    until: Until = None,
    offset: Number = 0,
) -> Items:
    """List who promised what, or what was decided, in the person's conversations: 50 at a time, newest first."""
    chosen: dict[str, dict[str, object]] = {
        "open_promises": {"promise": True, "status": ["open", "overdue"]},
        "all_promises": {"promise": True},
        "decisions": {"kind": ["fact", "foresight"], "category": "decision"},
    }
    request = checked(MemoriesRequest, **chosen[what], since=since, until=until, limit=50, offset=offset)
    page = listing.memories(engine, request)
    return _items(page.memories, page.total)


def list_conflicts(engine: Engine) -> Disputes:
    """List the memories of the person that contradict each other and are not settled yet."""
    return Disputes(conflicts=list(map(_dispute, conflicts.conflicts(engine, ConflictsRequest()).conflicts)))


def remember(
    engine: Engine,
    text: Annotated[str, Field(description='One statement that stands alone, such as "Prefers window seats"')],
    category: Annotated[Category | None, Field(description="Inferred unless given")] = None,
) -> Remembered:
    """Store a lasting fact, preference or decision of the person. Any conflict that it opens is returned."""
    tags = [category] if category else []
    added = notes.add(engine, checked(NewNote, user_id=engine.caller.pinned_user, text=text, tags=tags, source="mcp"))
    note, opened = added.memory, []
    if note and note.conflict_ids:
        opened = conflicts.conflicts(engine, ConflictsRequest(memory_id=note.id)).conflicts
    return Remembered(memory_id=note.id if note else None, status=added.status, conflicts=list(map(_dispute, opened)))


def resolve_conflict(
    engine: Engine,
    conflict_id: Number,
    winner_id: Annotated[Number | None, Field(description="The id of the side that holds")] = None,
    keep_both: bool = False,
) -> Dispute:
    """Settle a conflict as the person says: one side wins and the other is retired, or both hold."""
    return _dispute(conflicts.resolve(engine, conflict_id, ResolveRequest(winner_id=winner_id, keep_both=keep_both)))


def forget(
    engine: Engine,
    memory_ids: Annotated[list[Number], Field(description="Ids from `recall`")],
    reason: Annotated[str | None, Field(description="For the audit trail; don't repeat the memory")] = None,
) -> Forgotten:
    """Remove memories for good, with everything made from them. Returns the ids that were removed."""
    receipt = forgetting.forget(engine, checked(RemoveRequest, memory_ids=memory_ids, reason=reason))
    return Forgotten(memory_ids=receipt.memory_ids)


def _items(memories: Iterable[Memory], total: int | None = None) -> Items:
    items = [
        Item(
            id=memory.id,
            text=memory.text if len(memory.text) <= LONGEST else f"{memory.text[:LONGEST]}…",
            speaker=memory.speaker,
            said=memory.time.date(),
            status=memory.status,
            conflict_ids=memory.conflict_ids,
        )
        for memory in memories
    ]
    return Items(memories=items, total=len(items) if total is None else total)


def _dispute(conflict: Conflict) -> Dispute:
    return Dispute(conflict_id=conflict.id, status=conflict.status, sides=_items(conflict.sides).memories)
