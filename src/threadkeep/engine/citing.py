"""Episodes and claims with the messages around them. A person's view of an episode is made here, as it is read."""

from collections.abc import Collection, Sequence

from threadkeep.engine import listing, recall, scopes, views
from threadkeep.engine.core import Engine
from threadkeep.engine.scopes import Scope
from threadkeep.model.cells import Cited, Said
from threadkeep.model.memories import MemoriesRequest, Memory
from threadkeep.model.recall import Hit, RecallRequest
from threadkeep.model.rows import MESSAGE, from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import cells, memories, people, spaces
from threadkeep.store import listing as stored
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction

MOST_SOURCES = 50  # of a claim that was repeated; no MemCell has more
MOST_PENDING = 1000
DEEPEST = 100  # the most hits that recall gives


def page(engine: Engine, request: MemoriesRequest, *, notes_only: bool = False) -> tuple[list[Cited], int]:
    """One page of memories, and the total."""
    if notes_only:
        with engine.read() as db:
            scope = scopes.resolve(db, engine.caller, request)
            own = [space.id for space in scope.spaces.values() if not space.scene]
            ids = [claim.id for claim in stored.involving(db, own, scope.person or scopes.NOBODY)]
        if not ids:
            return [], 0
        request = request.model_copy(update={"ids": ids})
    found = listing.memories(engine, request)
    return _cite(engine, request, found.memories), found.total


def search(engine: Engine, request: RecallRequest, *, notes_only: bool = False) -> list[Cited]:
    hits = recall.recall(engine, request.model_copy(update={"k": DEEPEST}) if notes_only else request).hits
    return _cite(engine, request, [hit for hit in hits if not (notes_only and hit.group_id)][: request.k])


def pending(engine: Engine, request: ScopeRequest) -> list[Said]:
    """The messages that are in no episode yet, oldest first. With `user_id`, only those that they sent."""
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        return list(
            _said(db, cells.pending(db, scope.spaces, scope.person if request.user_id else None, MOST_PENDING)).values()
        )


def _cite(engine: Engine, request: MemoriesRequest | RecallRequest, found: Sequence[Memory]) -> list[Cited]:
    if not found:
        return []
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        sources = views.visible(db, scope, {id for memory in found for id in memory.source_ids[:MOST_SOURCES]})
        said = _said(db, [record for record in sources.values() if record.kind == MESSAGE])
        claims = memories.claims_of(db, [id for each in found if each.kind == "episode" for id in each.source_ids])
        viewer = scopes.person_for(db, request.subject) if request.subject else None
    cited = []
    for memory in found:
        messages = sorted((said[id] for id in memory.source_ids if id in said), key=lambda each: (each.time, each.id))
        made = [claim for each in messages for claim in claims.get(each.id, ())] if memory.kind == "episode" else []
        text, told = _view(memory.text, made, scope, viewer)
        cited.append(Cited(memory, text, messages, told, memory.score if isinstance(memory, Hit) else None))
    return cited


def _view(account: str, claims: Sequence[Record], scope: Scope, viewer: int | None) -> tuple[str, list[str]]:
    """In a shared group, a person's view is the account and whatever it leaves out of their own part."""
    current = [claim for claim in claims if not (claim.retired and claim.retired_by in scope.spaces)]
    if viewer is None or not current or not scope.spaces[current[0].space_id].shared:
        return account, list(dict.fromkeys(claim.text for claim in current))
    own = list(dict.fromkeys(claim.text for claim in current if viewer == (claim.subject or claim.speaker)))
    return " ".join([account, *(text for text in own if text.rstrip(".。") not in account)]), own


def _said(db: Transaction, messages: Collection[Record]) -> dict[int, Said]:
    if not messages:
        return {}
    groups = spaces.load(db, {message.space_id for message in messages})
    senders = {each[:2]: each.participant for each in people.in_spaces(db, groups, {each.speaker for each in messages})}
    return {
        message.id: Said(
            message.id,
            message.body["id"],
            groups[message.space_id].body["group_id"],
            groups[message.space_id].body["name"],
            senders[message.space_id, message.speaker],
            message.text,
            message.local_time,
            message.body.get("replies_to", []),
            from_micros(message.created),
        )
        for message in messages
    }
