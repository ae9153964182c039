"""Decides what a remark is: a fact, a foresight, a decision or nothing. The same rules serve every language."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from threadkeep.extract.remarks import Remark, is_team
from threadkeep.language.dates import DateMention
from threadkeep.model.claims import Category, Change, Claim, Room, Turn

# A claim stands under the first of these that its cues name.
ASPECTS = (
    "allergy", "people", "identity", "health", "working_habit_preference", "preference", "work_responsibility",
    "hard_skills", "projects_participated", "occupation", "user_goal", "interests", "habit", "possessions",
)  # fmt: skip
_ONLY_PRESENT = frozenset(["habit", "preference", "interests", "possessions", "user_goal"])
_MONTH = timedelta(days=31)
_CHANGES: tuple[Change, ...] = ("cancelled", "moved", "done")


@dataclass(frozen=True, slots=True)
class Draft:
    claim: Claim
    remark: Remark
    certain: bool  # if not, a scorer has the last word


def draft(remark: Remark, turn: Turn, room: Room) -> Draft | None:
    """A note was written to be kept, so all of it is. In a chat, a doubtful remark is dropped: its message remains."""
    is_note, cues = room.scene is None, remark.cues
    if aspect := _decision(remark, room):
        return Draft(_decided(remark, aspect, room), remark, certain=True)
    if not is_note and _is_idle(remark, turn.time.date()):
        return None
    if _looks_ahead(remark, turn.time.date(), room):
        is_firm = bool(_periods(remark)) or not cues.isdisjoint(("temporary", "arranged", "moved", "need", "soon"))
        is_meant = is_note or _is_plan(remark, room)
        certain = is_note or is_firm or _is_business(remark, room)
        return Draft(_foresight(remark, turn, room), remark, certain) if is_meant else None
    claim = _fact(remark, room)
    is_grave = claim.aspect in ("allergy", "identity", "work_responsibility") or _is_news(claim, remark)
    if is_note or _reports_change(claim, remark):
        return Draft(claim, remark, certain=True)
    if room.scene == "assistant" and "attempt" in cues and "mine" not in cues and claim.aspect is None:
        return None
    is_musing = remark.voice == "we" and ("opinion" in cues or "need" in cues)
    is_unclear = remark.vague and claim.aspect != "allergy"
    if remark.voice == "request" or is_unclear or "fragment" in cues or is_musing:
        return None
    is_about_speaker = remark.voice != "other" or "personal" in cues or ("named" in cues and room.scene == "assistant")
    return (
        Draft(claim, remark, is_grave)
        if is_about_speaker and (claim.aspect == "allergy" or "listener" not in cues)
        else None
    )


def _is_news(claim: Claim, remark: Remark) -> bool:
    """A turn in someone's life, an ailment, or something that they did on a day that they name."""
    if remark.voice not in ("self", "kin", "peer") or "hedge" in remark.cues:
        return False
    is_dated = remark.tense == "past" and claim.end is not None and remark.cues.isdisjoint(("negation", "opinion"))
    return is_dated or "milestone" in remark.cues or (claim.aspect == "health" and remark.tense == "present")


def _is_idle(remark: Remark, today: date) -> bool:
    cues = remark.cues
    outlasts_today = any(period.end > today for period in remark.dates)
    is_trifle = "trifle" in cues and cues.isdisjoint(("habit", "health", "preference")) and not outlasts_today
    return "allergy" not in cues and (is_trifle or not cues.isdisjoint(("pleasantry", "wish", "garbled")))


def _is_bounded(remark: Remark) -> bool:
    return any(period.role in ("deadline", "until", "duration", "range") for period in remark.dates)


def _is_plan(remark: Remark, room: Room) -> bool:
    """Whether a remark that points ahead commits to anything. "Next week sounds fun" does not."""
    cues, periods = remark.cues, _periods(remark)
    is_bounded = _is_bounded(remark)
    is_fixed = is_bounded or not cues.isdisjoint(("arranged", "moved", "appointment"))
    is_traceable = "explained" in cues or any(period.role == "deadline" for period in periods) or "moved" in cues
    if "opinion" in cues or (remark.vague and ("hedge" in cues or not is_fixed or not is_traceable)):
        return False
    if remark.voice in ("self", "kin", "peer"):
        return True
    if is_bounded or not cues.isdisjoint(("arranged", "moved", "appointment", "promise", "intent", "reminder")):
        return True
    if not periods:
        return remark.voice == "other" and cues.isdisjoint(("fragment", "negation", "listener"))
    is_near = all(period.grain in ("day", "weekend", "week") for period in periods)
    is_stated = "fragment" not in cues and (remark.tense == "future" or "progressive" in cues or is_team(room))
    return "listener" not in cues and (is_near or is_stated or "happening" in cues or _is_business(remark, room))


def _reports_change(claim: Claim, remark: Remark) -> bool:
    """News of a plan is kept, since it may close a foresight."""
    is_told = remark.voice != "request" and ("listener" not in remark.cues or remark.voice == "self")
    return claim.change is not None and not remark.vague and is_told


def _is_business(remark: Remark, room: Room) -> bool:
    return "work" in remark.cues or (is_team(room) and "promise" in remark.cues)


def _decision(remark: Remark, room: Room) -> str | None:
    cues, is_own = remark.cues, remark.voice in ("self", "request") or room.scene is None
    if "wish" in cues or "hedge" in cues:
        return None
    if "opt-out" in cues and is_own:
        return "opt-out"
    if "subscription" in cues and is_own:
        return "decision"
    if "instruction" in cues and remark.voice == "request" and room.scene == "assistant":
        return "decision"
    if "choice" in cues and room.scene is None and not _periods(remark):
        return "decision"
    is_formal = room.scene is None or is_team(room) or "work" in cues
    return "decision" if "decision" in cues and is_formal and not remark.vague else None


def _decided(remark: Remark, aspect: str, room: Room) -> Claim:
    is_shared = room.scene == "group_chat" and aspect == "decision" and "decision" in remark.cues
    subject = None if is_shared else remark.subject.id
    return Claim("fact", remark.span, remark.text, subject, "decision", aspect, change=_change(remark))


def _periods(remark: Remark) -> list[DateMention]:
    return [mention for mention in remark.dates if mention.role != "recurring"]


def _looks_ahead(remark: Remark, today: date, room: Room) -> bool:
    cues = remark.cues
    if "anniversary" in cues or "cancelled" in cues or (remark.voice == "request" and not _is_task(remark, room)):
        return False
    coming = [mention for mention in _periods(remark) if mention.end >= today]
    if any(mention.role in ("until", "deadline") or mention.start > today for mention in coming):
        is_routine = "habit" in cues and all(mention.role == "on" and mention.grain == "day" for mention in coming)
        is_ahead = any(mention.start > today and mention.grain == "day" for mention in coming)
        is_owed = any(mention.role == "until" for mention in coming) or "need" in cues or "intent" in cues
        return not is_routine and (remark.tense != "past" or is_ahead or is_owed)
    if "habit" in cues or remark.vague or "allergy" in cues:
        return False
    if coming and remark.tense != "past":
        return _lasts(remark, coming, today)
    if "temporary" in cues and "preference" not in cues:
        return _is_ongoing(remark, today)
    if remark.tense == "past" or _periods(remark):
        return False
    if "need" in cues and "promise" in cues:
        return True
    if "moved" in cues or ("soon" in cues and (remark.tense == "future" or "need" in cues or "progressive" in cues)):
        return True
    return remark.voice in ("self", "we", "peer") and ("intent" in cues or "promise" in cues)


def _is_task(remark: Remark, room: Room) -> bool:
    """Asking an assistant for tomorrow's weather is no plan, but asking it for a reminder is."""
    return room.scene != "assistant" or "reminder" in remark.cues


def _lasts(remark: Remark, coming: Sequence[DateMention], today: date) -> bool:
    """Of a period that has begun: "I'm fasting today", but not "it's lovely today"."""
    if remark.tense == "future" or not remark.cues.isdisjoint(
        ("temporary", "need", "promise", "appointment", "happening")
    ):
        return True
    if any(mention.clock or (mention.role in ("duration", "range") and mention.end > today) for mention in coming):
        return True
    is_short = all(mention.grain != "year" for mention in coming)
    return "progressive" in remark.cues and remark.voice != "other" and is_short


def _is_ongoing(remark: Remark, today: date) -> bool:
    is_recent = all((today - mention.end).days <= 3 for mention in _periods(remark))
    is_over = "done" in remark.cues or (remark.tense == "past" and "injury" not in remark.cues)
    return is_recent and not is_over


def _foresight(remark: Remark, turn: Turn, room: Room) -> Claim:
    start, end = _validity(remark, turn.time.date())
    is_impersonal = remark.voice == "request" or (remark.voice in ("we", "other") and "personal" not in remark.cues)
    is_shared = is_impersonal and room.scene == "group_chat" and (is_team(room) or "work" in remark.cues)
    is_own_state = "temporary" in remark.cues and ("fragment" in remark.cues or not is_team(room))
    is_assigned = remark.voice == "request" and remark.subject.id != turn.speaker.id
    subject = None if is_shared and not is_assigned and not is_own_state else remark.subject.id
    has_deadline = remark.voice != "other" and any(period.role == "deadline" for period in _periods(remark))
    is_owed = "promise" in remark.cues or (has_deadline and "user_goal" not in remark.cues)
    promise = is_owed and remark.cues.isdisjoint(("hedge", "negation", "temporary", "being"))
    aspect = "allergy" if {"allergy", "temporary"} <= remark.cues else "plans"
    change: Change | None = "moved" if "moved" in remark.cues else None
    return Claim("foresight", remark.span, remark.text, subject, "event", aspect, start, end, promise, change)


def _validity(remark: Remark, today: date) -> tuple[date, date | None]:
    """A plan is valid from when it is told until it is over. A state with a stated first day is valid from then."""
    coming = [mention for mention in _periods(remark) if mention.end >= today]
    first = min((mention.start for mention in coming if mention.role in ("since", "range")), default=today)
    days = [mention.start for mention in coming if mention.grain == "day" and mention.role == "on"]
    # In "on the 5th, in time for the end of the year", the day is the plan's own.
    coming = [
        each for each in coming if each.grain == "day" or each.role != "on" or not days or each.end - days[0] > _MONTH
    ]
    ends = [mention.end for mention in coming if mention.role != "since"]
    if "moved" in remark.cues and ends:
        return today, ends[-1]
    lengths = [mention.end - today for mention in coming if mention.role == "duration"]
    begins = [mention.start for mention in coming if mention.role in ("since", "on") and mention.grain == "day"]
    if lengths and begins:  # "on Monday for two weeks"
        ends.append(begins[0] + lengths[0])
    return first, max(ends, default=None)


def _change(remark: Remark) -> Change | None:
    change = next((change for change in _CHANGES if change in remark.cues), None)
    is_unreal = not remark.cues.isdisjoint(("hedge", "future", "negation", "habit", "lasting", "user_goal"))
    return None if change == "done" and is_unreal else change


def _fact(remark: Remark, room: Room) -> Claim:
    periods, change, cues = _periods(remark), _change(remark), remark.cues
    aspect = _aspect(remark, room)
    happened = remark.tense == "past" or "progressive" in cues or bool(periods) or change is not None
    is_standing = aspect in ("identity", "occupation", "user_goal") and remark.tense != "past"
    lasts = "lasting" in cues or is_standing or aspect in ("allergy", "projects_participated", "habit")
    category: Category = "event" if happened and not lasts else "persona"
    is_shared = is_team(room) and remark.voice in ("we", "other") and "work" in cues and "personal" not in cues
    start = min((period.start for period in periods), default=None)
    end = max((period.end for period in periods if period.role != "since"), default=None)
    subject = None if is_shared and change != "done" else remark.subject.id  # who reports work has usually done it
    return Claim("fact", remark.span, remark.text, subject, category, aspect, start, end, change=change)


def _aspect(remark: Remark, room: Room) -> str | None:
    cues = remark.cues
    if room.scene and remark.voice == "other" and "personal" not in cues:
        return None
    if "condition" in cues and (remark.voice in ("self", "peer") or room.scene is None):
        return "allergy"
    if remark.tense == "past" and "lasting" not in cues:
        cues = cues - _ONLY_PRESENT
    return next((aspect for aspect in ASPECTS if aspect in cues), None)
