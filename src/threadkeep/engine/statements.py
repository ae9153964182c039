"""Stored claims in the form that extraction compares."""

from collections.abc import Collection

from threadkeep.model.claims import Claim, Statement
from threadkeep.model.rows import CATEGORIES, FACT, NOTE
from threadkeep.store import memories
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction


def to_claim(record: Record) -> Claim:
    return Claim(
        kind="fact" if record.kind == FACT else "foresight",
        span=record.span,
        text=record.text,
        subject=record.subject or None,
        category=CATEGORIES[record.category] or "event",
        aspect=record.body["aspect"],
        start=record.start,
        end=record.end,
        promise=record.promise,
        change=record.change,
    )


def to_statements(db: Transaction, claims: Collection[Record]) -> dict[int, Statement]:
    sources = memories.load(db, {claim.source_id or 0 for claim in claims})
    return {
        claim.id: Statement(
            claim.id,
            to_claim(claim),
            source.id,
            source.text,
            claim.local_time,
            source.kind == NOTE,
            claim.vectors or b"",
        )
        for claim in claims
        if (source := sources.get(claim.source_id or 0))
    }
