"""What later claims, and the passing of time, do to a plan or a promise."""

from collections.abc import Sequence
from datetime import date, timedelta

from threadkeep.extract.languages import class_terms, nearest_grammar
from threadkeep.language.dates import find_dates
from threadkeep.language.vectors import unpack
from threadkeep.language.words import terms
from threadkeep.model.claims import Change, Statement
from threadkeep.model.memories import Status

UNDATED_LIFE = timedelta(days=30)  # how long foresight with no last day stays open

_SURE_SHARE = 0.6  # of the shorter topic's words
_LIKELY_SHARE = 0.5  # enough if the meanings are close too
_SURE_COSINE = 0.5


def status(end: date | None, promise: bool, change: Change | None, said: date, today: date) -> Status:
    """`change` is what a later claim said of this one."""
    if change:
        return change
    if end is None:
        return "open" if today - said <= UNDATED_LIFE else "expired"
    if today <= end:
        return "open"
    return "overdue" if promise else "expired"


def find_update(later: Statement, earlier: Sequence[Statement]) -> tuple[Statement, Change] | None:
    """The foresight that this claim moves, cancels or completes. If two different ones fit equally, neither."""
    topic = _topic(later)
    fits = []
    for candidate in earlier:
        if candidate.source_id != later.source_id and _is_live(candidate, later):
            other = _topic(candidate)
            change = _change(later, candidate, is_same_topic=topic == other)
            if change and (fit := _fit(topic, other, later, candidate)):
                fits.append((fit, candidate.time, other, candidate, change))
    if not fits:
        return None
    fits.sort(key=lambda found: found[:2], reverse=True)
    fit, _, other, candidate, change = fits[0]
    is_ambiguous = any(rival[0] == fit and not (rival[2] <= other or other <= rival[2]) for rival in fits)
    return None if is_ambiguous else (candidate, change)


def _is_live(candidate: Statement, later: Statement) -> bool:
    """People often report on a plan a few days after its last day."""
    claim, said = candidate.claim, candidate.time.date()
    return candidate.time <= later.time and later.time.date() - (claim.end or said) <= UNDATED_LIFE


def _change(later: Statement, earlier: Statement, *, is_same_topic: bool) -> Change | None:
    new, old = later.claim, earlier.claim
    if new.change == "moved" and new.end and new.end == old.end:
        return None  # the same news, told again
    if new.change == "done" and new.end and new.end < earlier.time.date():
        return None  # an earlier occasion
    if new.change:
        return new.change
    is_pending = old.end is not None and later.time.date() <= old.end
    is_renewed = new.promise and old.promise and new.subject == old.subject
    is_new_deadline = is_renewed and new.end is not None and new.end != old.end
    return "moved" if is_same_topic and is_pending and is_new_deadline else None


def _fit(topic: frozenset[str], other: frozenset[str], later: Statement, earlier: Statement) -> float:
    shared = len(topic & other)
    if not shared or (later.claim.change == "done" and topic & other <= _names(later)):
        return 0  # paying Sam is not calling Sam
    share = shared / min(len(topic), len(other))
    is_likely = shared > 1 or share >= _LIKELY_SHARE
    is_owned_up = "kept" in nearest_grammar(later.quote).cues_of(later.quote) and earlier.claim.promise
    is_sure = share >= _SURE_SHARE or (is_likely and (is_owned_up or _cosine(later, earlier) >= _SURE_COSINE))
    return share if is_sure else 0


def _names(statement: Statement) -> frozenset[str]:
    return frozenset(terms(" ".join(word for word in statement.quote.split()[1:] if word.istitle())))


def _cosine(first: Statement, second: Statement) -> float:
    """Zero for vectors that cannot be compared, such as those of a message stored while no encoder was at hand."""
    if not first.vectors or len(first.vectors) != len(second.vectors):
        return 0
    return float(unpack(first.vectors)[0] @ unpack(second.vectors)[0])


def _topic(statement: Statement) -> frozenset[str]:
    """The words that say which plan is meant. "Sure" and "it's off" have none, so they are sought further afield."""
    said = statement.time.date()
    for text in (statement.quote, statement.claim.text):
        for mention in reversed(find_dates(text, said)):
            text = f"{text[: mention.span[0]]} {text[mention.span[1] :]}"
        if topic := frozenset(terms(text)) - class_terms("generic"):
            break
    return topic
