"""Answering a question from one scope."""

import threading

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.model.memories import Memory
from threadkeep.model.recall import Hit, Recall, RecallRequest
from threadkeep.model.rows import EPISODE, MESSAGE
from threadkeep.recall.context import build_context
from threadkeep.recall.search import Ranked, search
from threadkeep.store.records import Record

NOT_ENCODED = "Some memories are not encoded yet, and are found only by keyword. `threadkeep groups` shows any error."
OTHER_ENCODER = (
    "Some memories were made with another encoder, and are found only by keyword until a running worker or "
    "`threadkeep rebuild` has encoded them again."
)
# NumPy lets go of the GIL in every small operation, and many threads ranking at once spend their time passing it on.
_RANKING = threading.Lock()


def recall(engine: Engine, request: RecallRequest, already_said: str | None = None) -> Recall:
    """`already_said` is in the prompt anyway, so a message with those very words is left out."""
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        subject = scopes.person_for(db, request.subject) if request.subject else None
        blocks = engine.indexes.blocks(db, scope)
    # No transaction stays open while a model runs. What is removed meanwhile is simply not found below.
    with _RANKING:
        found = search(blocks, request, engine.encoders, subject)
    with engine.read() as db:
        records = views.visible(db, scope, [id for each in found.ranked for id in (each.id, each.companion) if id])
        view = views.View(db, scope, records.values(), request.as_of or request.now, request.as_of)
    hits, companions = [], {}
    for ranked in found.ranked:
        if (record := records.get(ranked.id)) and not _lost_elsewhere(view, record):
            if record.kind == MESSAGE and record.text == already_said:
                continue
            hit = _hit(view, record, ranked)
            if request.current_only and hit.kind == "foresight" and hit.status not in ("open", "overdue"):
                continue
            hits.append(hit)
            if companion := records.get(ranked.companion or 0):
                companions[hit.id] = Memory(**view.fields(companion))
    if any(id and id not in engine.encoders for id in {space.encoder for space in scope.spaces.values()}):
        found.warnings.append(OTHER_ENCODER)
    if any(not scope.spaces[records[hit.id].space_id].encoder for hit in hits):
        found.warnings.append(NOT_ENCODED)
    context = build_context(hits, companions, request.query, request.max_tokens)
    return Recall(hits=hits, context=context, warnings=found.warnings)


def _lost_elsewhere(view: views.View, record: Record) -> bool:
    """A group's index is shared by all its readers, so it can't know what lost to a claim outside the group."""
    return record.is_claim and record.retired_by != record.space_id and view.is_retired(record)


def _hit(view: views.View, record: Record, ranked: Ranked) -> Hit:
    fields = view.fields(record)
    fields["text"] = view.recalled_text(record)
    if record.kind == EPISODE:
        cited = dict(zip(fields["source_ids"], fields["message_ids"], strict=True))
        order = [source for source in dict.fromkeys([*ranked.sources, *cited]) if source in cited]
        fields |= {"source_ids": order, "message_ids": [cited[source] for source in order]}
    return Hit(**fields, score=ranked.score, explanation=ranked.explanation)
