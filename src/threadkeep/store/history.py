"""How each note has changed, and the audit trail of what was removed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any

from sqlalchemy import bindparam, func, select, update

from threadkeep.model.notes import Revision
from threadkeep.model.privacy import AuditPage, Receipt
from threadkeep.model.rows import from_micros
from threadkeep.store import contents
from threadkeep.store.schema import audit, revisions
from threadkeep.store.sql import among, ours, row
from threadkeep.store.transaction import Transaction

_OF_NOTES = select(
    *revisions.c["note_id", "id", "event", "time", "diff_content"], contents.at(revisions.c.diff_content)
)
_OF_NOTES = _OF_NOTES.where(ours(revisions), among(revisions.c.note_id, "ids")).order_by(revisions.c.id)
_REWRITE = update(revisions).where(row(revisions, bindparam("row")), revisions.c.note_id == bindparam("note"))
_TRAIL = select(*audit.c["id", "action", "time", "outcome"], contents.at(audit.c.reason_content)).where(ours(audit))
_TRAIL = _TRAIL.order_by(audit.c.id.desc()).limit(bindparam("most")).offset(bindparam("skip"))
_TRAIL_LENGTH = select(func.count()).where(ours(audit))
_OF_PERSON = (ours(audit), audit.c.person_id == bindparam("person"))
_REASONS = select(audit.c.reason_content).where(*_OF_PERSON)
_ALL_REASONS = select(audit.c.id, audit.c.reason_content, contents.at(audit.c.reason_content))
_ALL_REASONS = _ALL_REASONS.where(ours(audit), audit.c.reason_content != contents.NONE)
_REWORD = update(audit).where(row(audit, bindparam("row")))
_DISOWN = update(audit).where(*_OF_PERSON).values(person_id=0, reason_content=contents.NONE)


def add_revision(db: Transaction, note_id: int, event: str, diff: Mapping[str, Any] | None = None) -> None:
    stored = contents.add_json(db, diff)
    db.insert(
        revisions, [{"note_id": note_id, "id": db.next_id(), "event": event, "time": db.now, "diff_content": stored}]
    )


def revisions_of(db: Transaction, note_ids: Collection[int]) -> dict[int, list[Revision]]:
    """Each note's revisions after its creation."""
    found: dict[int, list[Revision]] = defaultdict(list)
    for note_id, _, event, time, _, diff in db.run(_OF_NOTES, ids=note_ids):
        number = len(found[note_id]) + 1
        found[note_id].append(
            Revision(revision=number, event=event, diff=contents.parse(diff) or {}, time=from_micros(time))
        )
    return found


def drop_earlier_text(db: Transaction, note_id: int) -> None:
    for _, revision_id, _, _, content, stored in db.run(_OF_NOTES, ids=[note_id]).all():
        if (diff := contents.parse(stored) or {}).get("text"):
            contents.destroy(db, [content])
            db.run(_REWRITE, note=note_id, row=revision_id, diff_content=contents.add_json(db, diff | {"text": {}}))


def record(db: Transaction, receipt: Receipt, person: int) -> Receipt:
    entry = {"id": db.next_id(), "action": receipt.action, "person_id": person, "time": db.now}
    outcome = receipt.model_dump_json(include={"memory_ids", "removed"})
    db.insert(audit, [entry | {"outcome": outcome, "reason_content": contents.add_json(db, receipt.reason)}])
    return receipt.model_copy(update={"id": entry["id"]})


def trail(db: Transaction, limit: int, offset: int) -> AuditPage:
    receipts = [
        Receipt(id=id, action=action, time=from_micros(time), reason=contents.parse(reason), **outcome)
        for id, action, time, outcome, reason in db.run(_TRAIL, most=limit, skip=offset)
    ]
    return AuditPage(receipts=receipts, total=db.run(_TRAIL_LENGTH).scalar_one())


def reword_reasons(db: Transaction, reword: Callable[[str], str]) -> None:
    for receipt_id, content, stored in db.run(_ALL_REASONS).all():
        if (new := reword(old := contents.parse(stored))) != old:
            contents.destroy(db, [content])
            db.run(_REWORD, row=receipt_id, reason_content=contents.add_json(db, new))


def disown(db: Transaction, person: int) -> None:
    """Keep the counts of what was removed for a person, but not whose it was or why."""
    contents.destroy(db, db.run(_REASONS, person=person).scalars().all())
    db.run(_DISOWN, person=person)
