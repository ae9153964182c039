"""Changing or removing messages and notes, so that nothing derived from them is left stale."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from threadkeep.extract.claims import without_spans
from threadkeep.language.words import terms
from threadkeep.model.claims import Span, overlap
from threadkeep.model.rows import KINDS, MESSAGE, NOTE
from threadkeep.recall.terms import describe, labels
from threadkeep.store import corrections, history, jobs, links, memories, timeline
from threadkeep.store.corrections import Correction
from threadkeep.store.records import Record, Stage
from threadkeep.store.transaction import Transaction


def labels_of(source: Record) -> list[str]:
    if source.kind != NOTE:
        return []
    return labels(**{name: source.body[name] for name in ("tags", "source", "event_type", "metadata", "session_id")})


def note_gist(db: Transaction, person: int, text: str) -> int:
    return db.digest("note", person, " ".join(text.split()))


def send_back(db: Transaction, records: Collection[Record], stage: Stage) -> None:
    """Have the worker go over messages or notes again. Whatever it is now doing with them will not be saved."""
    stages = [(record, Stage.READ if record.stage == Stage.READ else stage) for record in records]
    memories.change(db, [(record, {"queue": record.space_id, "stage": stage}) for record, stage in stages])
    for space_id in {record.space_id for record in records}:
        jobs.want(db, space_id, db.now)


def remove_claims(db: Transaction, claims: Collection[Record]) -> Counter[str]:
    links.remove(db, [claim.id for claim in claims])
    memories.remove(db, claims)
    return _count(claims)


def remove_episodes(db: Transaction, episode_ids: Collection[int]) -> Counter[str]:
    """Their messages go back to be cut again."""
    episodes = memories.load(db, episode_ids).values()
    inside = memories.load(db, [id for episode in episodes for id in episode.body["source_ids"]]).values()
    orphans = [message for message in inside if message.episode_id in episode_ids]
    memories.change(db, [(message, {"episode_id": 0}) for message in orphans])
    send_back(db, orphans, Stage.CUT)
    memories.remove(db, episodes)
    return _count(episodes) + remove_enrichment(db, episodes)


def remove_enrichment(db: Transaction, episodes: Iterable[Record]) -> Counter[str]:
    """The LLM read a whole MemCell for each of its claims, so they last only as long as that cell does."""
    cited = [id for episode in episodes if "model" in episode.body for id in episode.body["source_ids"]]
    return remove_claims(db, [claim for claim in _claims(db, cited) if "model" in claim.body])


def remove(db: Transaction, records: Collection[Record]) -> Counter[str]:
    """Remove messages or notes, with everything that was made from them."""
    ids = {record.id for record in records}
    removed = _count(records) + remove_claims(db, _claims(db, ids))
    memories.remove(db, records)
    return removed + _disturb(db, records, [record.text for record in records])


def reject(db: Transaction, spans: Collection[Correction]) -> Counter[str]:
    """Keep the words, but let no claim or episode use them."""
    corrections.add(db, spans)
    records = memories.load(db, {each.source_id for each in spans})
    gone = [records[each.source_id].text[slice(*each.span)] for each in spans]
    rejected = corrections.rejected(db, records)
    struck = [
        each for each in _claims(db, records) if any(overlap(each.span, span) for span in rejected[each.source_id or 0])
    ]
    send_back(db, records.values(), Stage.READ)
    return remove_claims(db, struck) + _disturb(db, records.values(), gone)


def rewrite(db: Transaction, record: Record, text: str, **columns: Any) -> Counter[str]:
    """Give a message or note a new text. Claims and corrections whose words are still there move with them."""
    old = record.text
    claims = [(claim, _moved(old, text, claim.span)) for claim in _claims(db, [record.id])]
    memories.change(db, [(claim, {"span_start": span[0], "span_end": span[1]}) for claim, span in claims if span])
    removed = remove_claims(db, [claim for claim, span in claims if not span])
    marks = [(each, _moved(old, text, each.span)) for each in corrections.of_sources(db, [record.id])[record.id]]
    corrections.replace(
        db, [record.id], [each._replace(span_start=span[0], span_end=span[1]) for each, span in marks if span]
    )
    columns |= {"body": record.body | {"text": text}, "terms": describe(text, labels_of(record)), "vectors": None}
    columns |= {"gist": note_gist(db, record.subject, text)} if record.kind == NOTE else {}
    memories.change(db, [(record, columns | {"updated": db.now})])
    send_back(db, [record], Stage.READ)
    return removed + _disturb(db, [record], [old])


def retirement(marks: Iterable[Correction], span: Span) -> dict[str, int]:
    """The columns of a claim on this span: it inherits any retirement that it overlaps."""
    lost = next((each for each in marks if each.conflict_id and overlap(each.span, span)), None)
    return {"retired": lost.time if lost else 0, "retired_by": lost.retired_by if lost else 0}


def note_standing(note: Record, claims: Sequence[Record]) -> dict[str, Any]:
    """The columns of a note with these claims: it is found by the words that still hold, and retires with the last."""
    lost = [claim.span for claim in claims if claim.retired]
    text = (without_spans(note.text, lost) if lost else "") or note.text
    retired = max(claim.retired for claim in claims) if lost and len(lost) == len(claims) else 0
    return {"terms": describe(text, labels_of(note)), "retired": retired}


def apply_retirements(db: Transaction, source_ids: Collection[int], event: str) -> None:
    marks, claims = corrections.of_sources(db, source_ids), memories.claims_of(db, source_ids)
    for source in memories.load(db, source_ids).values():
        memories.change(db, [(claim, retirement(marks[source.id], claim.span)) for claim in claims[source.id]])
        # Written even for a message, so that a worker that is reading it starts again.
        memories.change(db, [(source, note_standing(source, claims[source.id]) if source.kind == NOTE else {})])
        if source.kind == NOTE:
            history.add_revision(db, source.id, event)


def _disturb(db: Transaction, changed: Collection[Record], gone: Iterable[str]) -> Counter[str]:
    """Remove the episodes around changed records, and the neighbouring claims that borrowed words now gone."""
    after = []
    messages = sorted((record for record in changed if record.kind == MESSAGE), key=lambda record: record.space_id)
    for space_id, found in groupby(messages, lambda record: record.space_id):
        positions = [record.position for record in found]
        after += timeline.following(db, space_id, positions)
        send_back(db, timeline.before(db, space_id, max(positions)), Stage.CUT)
    send_back(db, after, Stage.READ)
    words = {term for text in gone for term in terms(text)}
    near = memories.load(db, [record.id for record in (*changed, *after)])
    borrowers = [claim for claim in _claims(db, near) if _borrowed(claim, near) & words]
    return remove_claims(db, borrowers) + remove_episodes(db, {record.episode_id for record in messages} - {0})


def _borrowed(claim: Record, sources: Mapping[int, Record]) -> set[str]:
    return set(terms(claim.text)) - set(terms(sources[claim.source_id or 0].text[slice(*claim.span)]))


def _moved(old: str, new: str, span: Span) -> Span | None:
    words = old[slice(*span)]
    start = span[0] if new.startswith(words, span[0]) else new.find(words)
    return (start, start + len(words)) if start >= 0 else None


def _claims(db: Transaction, source_ids: Collection[int]) -> list[Record]:
    return [claim for claims in memories.claims_of(db, source_ids).values() for claim in claims]


def _count(records: Iterable[Record]) -> Counter[str]:
    return Counter(KINDS[record.kind] for record in records)
