"""Rejecting, correcting and forgetting single memories."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from threadkeep.engine import conflicts, notes, scopes, sources, tombstones, views
from threadkeep.engine.core import Engine
from threadkeep.engine.receipts import Outcome, carry_out
from threadkeep.engine.scopes import Scope
from threadkeep.errors import InvalidInput, NotFound, ReasonRequired
from threadkeep.extract.claims import without_spans
from threadkeep.language.words import terms
from threadkeep.model.claims import Span
from threadkeep.model.notes import PII, AddedNote, NewNote
from threadkeep.model.privacy import CorrectRequest, Receipt, RemoveRequest
from threadkeep.model.rows import EPISODE, NOTE
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import history, memories
from threadkeep.store.corrections import Correction
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction

GAP = "[…]"  # where words were forgotten from a message


def reject(engine: Engine, request: RemoveRequest) -> Receipt:
    """Drop claims that were drawn wrongly. Their words stay, and never yield them again."""

    def remove(db: Transaction) -> Outcome:
        scope = scopes.resolve(db, engine.caller, request)
        named = _named(db, scope, request.memory_ids)
        if wrong := [record.id for record in named if not record.is_claim]:
            raise InvalidInput(f"Only facts and foresight can be rejected, and memory {wrong[0]} is neither.")
        claims = _with_repeats(db, scope, named)
        conflicts.undo_wins(db, {claim.id for claim in claims})
        removed = sources.reject(db, [Correction(claim.source_id or 0, *claim.span) for claim in claims])
        return _outcome(scope, named, removed)

    return carry_out(engine, "reject", request, remove)


def correct(engine: Engine, memory_id: int, request: CorrectRequest) -> AddedNote:
    """Reject a claim about an end user, and note what is true instead."""
    named = request.model_dump(include=set(ScopeRequest.model_fields))
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        found = views.show(db, scope, _named(db, scope, [memory_id]))
    if not found:
        raise NotFound(f"There is no memory {memory_id} in this scope.")
    if found[0].kind not in ("fact", "foresight") or found[0].subject is None:
        raise InvalidInput("Only a fact or foresight about an end user can be corrected.")
    tags = [PII] if PII in found[0].tags else []
    note = NewNote(user_id=found[0].subject, text=request.text, source="correction", tags=tags, deduplicate=False)
    # Stored first, so that a crash between the two loses nothing; read after, so that it opens no conflict.
    [stored] = notes.store(engine, [note])
    reject(engine, RemoveRequest(memory_ids=[memory_id], **named))
    return notes.settled(engine, note.user_id, stored)


def forget(engine: Engine, request: RemoveRequest) -> Receipt:
    """Remove the words of a message, a note, an episode or a claim, with everything that was made from them."""

    def remove(db: Transaction) -> Outcome:
        scope = scopes.resolve(db, engine.caller, request)
        found = views.visible(db, scope, request.memory_ids).values()
        # Of a shared episode, a member forgets their own messages.
        cited = {each.id: _named(db, scope, each.body["source_ids"]) for each in found if each.kind == EPISODE}
        named = [each for each in found if scope.may_change(each) or cited.get(each.id)]
        whole = {source.id for each in named if not each.is_claim for source in cited.get(each.id, [each])}
        parts: dict[int, list[Span]] = defaultdict(list)
        for claim in _with_repeats(db, scope, [record for record in named if record.is_claim]):
            parts[claim.source_id or 0].append(claim.span)
        affected = memories.load(db, whole | parts.keys())
        sensitive = [each.id for each in affected.values() if PII in each.body.get("tags", ())]
        if sensitive and not request.dry_run and not (request.reason or "").strip():
            raise ReasonRequired(f"Memory {sensitive[0]} is tagged pii, so forgetting it needs a reason.")
        outcome = _outcome(scope, named, {})
        outcome.words += [each.text for each in affected.values()]
        outcome.words += [affected[id].text[slice(*span)] for id, spans in parts.items() for span in spans]
        tombstones.bury_records(db, affected.values())
        for source_id in parts.keys() - whole:
            source = memories.load(db, [source_id])[source_id]
            if terms(text := _without(source, parts[source_id])):
                outcome.removed += sources.rewrite(db, source, text)
                history.drop_earlier_text(db, source_id)
            else:
                whole.add(source_id)
        outcome.removed += sources.remove(db, memories.load(db, whole).values())
        return outcome

    return carry_out(engine, "forget", request, remove)


def _named(db: Transaction, scope: Scope, ids: Collection[int]) -> list[Record]:
    return [record for record in views.visible(db, scope, ids).values() if scope.may_change(record)]


def _with_repeats(db: Transaction, scope: Scope, claims: Sequence[Record]) -> list[Record]:
    return [each for each in memories.with_gist(db, {claim.gist or 0 for claim in claims}) if scope.may_change(each)]


def _outcome(scope: Scope, named: Sequence[Record], removed: dict[str, int]) -> Outcome:
    person = scope.person or next((record.subject for record in named), 0)
    outcome = Outcome(
        memory_ids=[record.id for record in named], words=[record.text for record in named], person=person
    )
    outcome.removed.update(removed)
    return outcome


def _without(source: Record, spans: Sequence[Span]) -> str:
    if source.kind == NOTE:
        return without_spans(source.text, spans)
    pieces, kept_from = [], 0
    for start, end in sorted(spans):
        pieces += [source.text[kept_from:start], GAP] if start >= kept_from else []
        kept_from = max(kept_from, end)
    return "".join(pieces) + source.text[kept_from:]
