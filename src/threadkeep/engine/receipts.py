"""What every removal has in common: a dry run, an entry in the audit trail, and no byte left on disk."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from threadkeep.engine import worker
from threadkeep.engine.core import Engine
from threadkeep.engine.masking import without
from threadkeep.model.privacy import Action, Receipt, Removal
from threadkeep.model.rows import from_micros
from threadkeep.store import history
from threadkeep.store.transaction import Transaction


@dataclass(slots=True)
class Outcome:
    removed: Counter[str] = field(default_factory=Counter)
    memory_ids: list[int] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # what the reason must not repeat
    gone: set[int] = field(default_factory=set)  # the spaces that went whole
    person: int = 0  # whose erasure takes the reason with it


def carry_out(engine: Engine, action: Action, request: Removal, remove: Callable[[Transaction], Outcome]) -> Receipt:
    """A dry run does the same work and rolls it back, so its counts are exact."""
    with engine.write() as db:
        outcome = remove(db)
        receipt = Receipt(
            id=None,
            action=action,
            dry_run=request.dry_run,
            memory_ids=outcome.memory_ids,
            removed=+outcome.removed,
            reason=without(request.reason, outcome.words),
            time=from_micros(db.now),
        )
        if request.dry_run:
            db.abandon()
            return receipt
        if (receipt.removed or receipt.memory_ids) and action != "delete_project":
            receipt = history.record(db, receipt, outcome.person)
    engine.indexes.release(db.project, outcome.gone)
    with engine.profiles_lock:
        engine.profiles.clear()
    engine.database.scrub()
    worker.finish_if_possible(engine, db.touched - outcome.gone)
    return receipt
