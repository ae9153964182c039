"""What counts besides relevance: importance, age and the caller's session."""

import numpy as np

from threadkeep.model.recall import LEARNED, RecallRequest
from threadkeep.model.rows import CATEGORIES, to_micros
from threadkeep.recall.arrays import Array, Indexes
from threadkeep.recall.question import Question
from threadkeep.recall.terms import labels
from threadkeep.recall.timeline import DAY, Rows

HALF_LIFE = 30 * DAY
USUAL_IMPORTANCE = 0.5
# By default these only tilt the odds, so that they decide between near equals and never bury a relevant memory.
OLDEST_EVENT_ODDS = 0.6
SESSION_ODDS = 2.0
_DURABLE = np.array([category in ("persona", "decision") for category in CATEGORIES])
_EVENT = CATEGORIES.index("event")


def prioritise(
    relevance: Array, rows: Rows, places: Indexes, request: RecallRequest, question: Question
) -> dict[str, Array]:
    """The parts of each score, which add up to between 0 and 1."""
    parts = {"relevance": relevance}
    if weights := request.weights:
        total = weights.semantic + weights.importance + weights.recency
        # Chances fall so steeply after the first hit that, added as they are, any importance would outweigh them.
        semantic = np.sqrt(relevance) if request.strategy in LEARNED else relevance
        parts = {
            "relevance": semantic * (weights.semantic / total),
            "importance": rows.at("importance", places) * (weights.importance / total),
            "recency": _freshness(rows, places, request) * (weights.recency / total),
        }
    elif request.strategy in LEARNED:
        _tilt(parts, "importance", np.exp(rows.at("importance", places) - USUAL_IMPORTANCE))
        events = rows.at("category", places) == _EVENT
        if events.any() and not question.asks_past:
            _tilt(parts, "recency", 1 - events * (1 - OLDEST_EVENT_ODDS) * (1 - _freshness(rows, places, request)))
    if request.session_id:
        in_session = rows.table.labelled(labels(session_id=request.session_id))[rows.slots[places]]
        _tilt(parts, "session", np.where(in_session, SESSION_ODDS, 1))
    return parts


def _freshness(rows: Rows, places: Indexes, request: RecallRequest) -> Array:
    age = (to_micros(min(request.now, request.as_of or request.now)) - rows.at("time", places)).clip(0)
    return np.where(_DURABLE[rows.at("category", places)], 1, np.exp2(-age / HALF_LIFE))


def _tilt(parts: dict[str, Array], name: str, odds: Array) -> None:
    score = sum(parts.values())
    parts[name] = score * odds / (1 + score * (odds - 1)) - score
