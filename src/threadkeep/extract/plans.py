"""Tells a plan, a promise or a passing state from a fact, and works out who owns it and how long it holds."""

from collections.abc import Sequence
from datetime import date, timedelta

from threadkeep.extract.remarks import Remark, is_team
from threadkeep.language.dates import DateMention
from threadkeep.model.claims import Change, Claim, Room, Turn

_MONTH = timedelta(days=31)
_FRESH = timedelta(days=3)  # for this long, "I sprained my wrist on Friday" is a present state


def looks_ahead(remark: Remark, today: date, room: Room) -> bool:
    if remark.has("anniversary", "cancelled") or (remark.voice == "request" and not _is_task(remark, room)):
        return False
    coming = [period for period in remark.periods if period.end >= today]
    if any(period.role in ("until", "deadline") or period.start > today for period in coming):
        is_routine = remark.has("habit") and all(period.role == "on" and period.grain == "day" for period in coming)
        is_ahead = any(period.role == "until" or (period.start > today and period.grain == "day") for period in coming)
        return not is_routine and (remark.tense != "past" or is_ahead or remark.has("need", "intent"))
    if remark.has("habit", "allergy") or remark.vague:
        return False
    if coming and remark.tense != "past":
        return _lasts(remark, coming, today)
    if remark.has("temporary") and not remark.has("preference"):
        return _is_ongoing(remark, today)
    return remark.tense != "past" and not remark.periods and _is_intended(remark)


def _is_task(remark: Remark, room: Room) -> bool:
    """Asking an assistant for tomorrow's weather is no plan, but asking it for a reminder is."""
    return room.scene != "assistant" or remark.has("reminder")


def _lasts(remark: Remark, coming: Sequence[DateMention], today: date) -> bool:
    """Of a period that has begun: "I'm fasting today", but not "it's lovely today"."""
    if remark.tense == "future" or remark.has("temporary", "need", "promise", "appointment", "happening"):
        return True
    if any(period.clock or (period.role in ("duration", "range") and period.end > today) for period in coming):
        return True
    return remark.has("progressive") and remark.voice != "other" and all(period.grain != "year" for period in coming)


def _is_ongoing(remark: Remark, today: date) -> bool:
    is_over = remark.has("done") or (remark.tense == "past" and not remark.has("injury"))
    return not is_over and all(today - period.end <= _FRESH for period in remark.periods)


def _is_intended(remark: Remark) -> bool:
    """Of a remark with no date."""
    if remark.has("preference") and not remark.has("moved", "soon"):  # "I must avoid salt" holds for good
        return False
    if remark.has("moved") or (remark.has("need") and remark.has("promise")):
        return True
    if remark.has("soon") and (remark.tense == "future" or remark.has("need", "progressive")):
        return True
    return remark.voice in ("self", "we", "peer") and remark.has("intent", "promise")


def commits(remark: Remark, room: Room) -> bool:
    """Whether a remark that looks ahead says what will happen. "Next week sounds fun" does not."""
    roles = {period.role for period in remark.periods}
    is_fixed = bool(roles - {"on", "since"}) or remark.has("arranged", "moved", "appointment")
    is_chatter = remark.has("listener") and remark.has("hedge") and not is_team(room)
    if remark.has("opinion") or is_chatter or (remark.voice == "request" and not roles and not is_team(room)):
        return False
    if remark.vague:  # "I'll send it by Friday" is owed, whatever it is
        is_due = remark.has("demand") and not remark.has("negation")  # "They need it ready on Friday"
        is_owed = is_fixed and ("deadline" in roles or remark.has("explained", "moved"))
        return (is_due or is_owed) and not remark.has("hedge")
    if remark.voice in ("self", "kin", "peer") or is_fixed or remark.has("promise", "intent", "reminder"):
        return True
    if remark.has("listener"):
        return False
    if not roles:
        return remark.voice == "other" and not remark.has("fragment", "negation")
    is_near = all(period.grain in ("day", "weekend", "week") for period in remark.periods)
    is_stated = not remark.has("fragment") and (remark.tense == "future" or remark.has("progressive") or is_team(room))
    return is_near or is_stated or remark.has("happening", "work")


def is_firm(remark: Remark, room: Room) -> bool:
    """A bare "I will" or "I'm going to" is often only talk, except at work."""
    is_promised = is_team(room) and remark.has("promise")
    return bool(remark.periods) or is_promised or remark.has("temporary", "arranged", "moved", "need", "soon", "work")


def foresight(remark: Remark, turn: Turn, room: Room) -> Claim:
    start, end = _validity(remark, turn.time.date())
    has_deadline = remark.voice not in ("other", "kin") and any(period.role == "deadline" for period in remark.periods)
    is_owed = remark.has("promise") or (has_deadline and not remark.has("user_goal", "attempt", "health"))
    promise = is_owed and not remark.has("hedge", "negation", "temporary", "being")
    is_state = remark.has("temporary") and start == turn.time.date() and remark.tense != "future"
    aspect = "allergy" if remark.has("allergy") and remark.has("temporary") else "state" if is_state else "plans"
    change: Change | None = "moved" if remark.has("moved") else None
    subject = None if _is_the_groups(remark, turn, room) else remark.subject.id
    return Claim("foresight", remark.span, remark.text, subject, "event", aspect, start, end, promise, change)


def _is_the_groups(remark: Remark, turn: Turn, room: Room) -> bool:
    if room.scene != "group_chat" or not (is_team(room) or remark.has("work")):
        return False
    if remark.voice == "request":
        return remark.subject.id == turn.speaker.id  # nobody was named to do it
    is_own_state = remark.has("temporary") and (remark.has("fragment") or not is_team(room))
    return remark.voice in ("we", "other") and not remark.has("personal") and not is_own_state


def _validity(remark: Remark, today: date) -> tuple[date, date | None]:
    """A plan is valid from when it is told until it is over. A state with a stated first day is valid from then."""
    coming = _sharpest([period for period in remark.periods if period.end >= today])
    first = min((period.start for period in coming if period.role in ("since", "range")), default=today)
    ends = [period.end for period in coming if period.role != "since"]
    if remark.has("moved") and ends:
        return today, ends[-1]
    lengths = [period.end - today for period in coming if period.role == "duration"]
    begins = [period.start for period in coming if period.role in ("since", "on") and period.grain == "day"]
    if lengths and begins:  # "on Monday for two weeks"
        ends.append(begins[0] + lengths[0])
    last = max(ends, default=None)
    return min(first, last or first), last


def _sharpest(periods: list[DateMention]) -> list[DateMention]:
    """In "on the 5th, in time for the end of the year", the day is the plan's own."""
    days = [period.start for period in periods if period.grain == "day" and period.role == "on"]
    if not days:
        return periods
    return [each for each in periods if each.grain == "day" or each.role != "on" or each.end - days[0] > _MONTH]
