"""Decides what a remark is: a fact, a foresight, a decision or nothing. The same rules serve every language."""

from dataclasses import dataclass
from datetime import date

from threadkeep.extract import plans
from threadkeep.extract.remarks import Remark, is_team
from threadkeep.model.claims import Category, Change, Claim, Room, Turn

# A claim stands under the first of these that its cues name.
ASPECTS = (
    "allergy", "people", "identity", "health", "working_habit_preference", "preference", "work_responsibility",
    "hard_skills", "projects_participated", "occupation", "user_goal", "interests", "habit", "possessions",
)  # fmt: skip
_ONLY_PRESENT = frozenset(["habit", "preference", "interests", "possessions", "user_goal"])
_CHANGES: tuple[Change, ...] = ("cancelled", "moved", "done")


@dataclass(frozen=True, slots=True)
class Draft:
    claim: Claim
    remark: Remark
    certain: bool  # if not, a scorer has the last word


def draft(remark: Remark, turn: Turn, room: Room) -> Draft | None:
    """A note was written to be kept, so all of it is. In a chat, a doubtful remark is dropped: its message remains."""
    is_note, today = room.scene is None, turn.time.date()
    if aspect := _decision(remark, room):
        return Draft(_decided(remark, aspect, room), remark, certain=True)
    if not is_note and _is_idle(remark, today, room):
        return None
    if plans.looks_ahead(remark, today, room):
        if not is_note and not plans.commits(remark, room):
            return None
        return Draft(plans.foresight(remark, turn, room), remark, is_note or plans.is_firm(remark, room))
    claim = _fact(remark, room)
    if is_note or _reports_change(claim, remark):
        return Draft(claim, remark, certain=True)
    return Draft(claim, remark, _must_be_kept(claim, remark)) if _tells_of_someone(claim, remark, room) else None


def _is_idle(remark: Remark, today: date, room: Room) -> bool:
    outlasts_today = any(period.end > today for period in remark.dates)
    is_whim = remark.has("hedge") and remark.tense != "past" and bool(remark.periods)  # "I might bake tonight"
    is_slight = (is_whim and not is_team(room) and not remark.has("appointment", "lasting")) or remark.has("trifle")
    is_trifle = is_slight and not remark.has("habit", "preference", "temporary") and not outlasts_today
    is_pleasantry = remark.has("pleasantry") and not remark.has("user_goal")  # "I hope to study law"
    return not remark.has("allergy") and (is_trifle or is_pleasantry or remark.has("wish", "garbled"))


def _reports_change(claim: Claim, remark: Remark) -> bool:
    """News of a plan is kept, since it may close a foresight."""
    is_told = remark.voice != "request" and (not remark.has("listener") or remark.voice == "self")
    return claim.change is not None and not remark.vague and is_told


def _tells_of_someone(claim: Claim, remark: Remark, room: Room) -> bool:
    """Whether it says something clear about the speaker, their people or a participant, and not about the world."""
    to_assistant = room.scene == "assistant"
    if remark.voice == "request" or remark.has("fragment"):
        return False
    if remark.voice == "other" and not (remark.has("personal") or (to_assistant and remark.has("named"))):
        return False
    if claim.aspect == "allergy":
        return True
    is_asking = to_assistant and remark.has("attempt") and not remark.has("mine") and claim.aspect is None
    is_musing = remark.voice == "we" and remark.has("opinion", "need")
    return not (remark.vague or remark.has("listener") or is_asking or is_musing)


def _must_be_kept(claim: Claim, remark: Remark) -> bool:
    """Who someone is, their health or routine, a turn in their life, or what they did on a day that they name."""
    if claim.aspect in ("allergy", "identity", "work_responsibility"):
        return True
    if remark.voice not in ("self", "kin", "peer") or remark.has("hedge"):
        return False
    is_dated = remark.tense == "past" and claim.end is not None and not remark.has("negation", "opinion")
    is_routine = claim.aspect == "habit" and any(mention.role == "recurring" for mention in remark.dates)
    is_health = claim.aspect == "health" and claim.category == "persona"
    return is_dated or is_routine or is_health or remark.has("milestone", "plain")


def _decision(remark: Remark, room: Room) -> str | None:
    """The heading of the decision that it makes, if any."""
    is_note = room.scene is None
    is_own = is_note or remark.voice in ("self", "request")
    if remark.has("wish", "hedge"):
        return None
    if is_own and remark.has("opt-out"):
        return "opt-out"
    is_instruction = remark.has("instruction") and remark.voice == "request" and room.scene == "assistant"
    is_choice = is_note and remark.has("choice") and not remark.periods
    is_agreed = remark.has("decision") and not remark.vague and (is_note or is_team(room) or remark.has("work"))
    return "decision" if is_instruction or is_choice or is_agreed or (is_own and remark.has("subscription")) else None


def _decided(remark: Remark, aspect: str, room: Room) -> Claim:
    is_shared = room.scene == "group_chat" and aspect == "decision" and remark.has("decision")
    subject = None if is_shared else remark.subject.id
    return Claim("fact", remark.span, remark.text, subject, "decision", aspect, change=_change(remark))


def _change(remark: Remark) -> Change | None:
    change = next((change for change in _CHANGES if remark.has(change)), None)
    is_unreal = remark.has("hedge", "future", "negation", "habit", "lasting", "user_goal")
    return None if change == "done" and is_unreal else change


def _fact(remark: Remark, room: Room) -> Claim:
    periods, change, aspect = remark.periods, _change(remark), _aspect(remark, room)
    happened = remark.tense == "past" or remark.has("progressive") or bool(periods) or change is not None
    is_standing = aspect in ("identity", "occupation", "user_goal") and remark.tense != "past"
    is_habit = aspect == "habit" and all(period.role == "since" for period in periods)
    lasts = remark.has("lasting") or is_standing or is_habit or aspect in ("allergy", "projects_participated")
    category: Category = "event" if happened and not lasts else "persona"
    is_shared = is_team(room) and remark.voice in ("we", "other") and remark.has("work") and not remark.has("personal")
    subject = None if is_shared and change != "done" else remark.subject.id  # who reports work has usually done it
    start = min((period.start for period in periods), default=None)
    end = max((period.end for period in periods if period.role != "since"), default=None)
    return Claim("fact", remark.span, remark.text, subject, category, aspect, start, end, change=change)


def _aspect(remark: Remark, room: Room) -> str | None:
    if room.scene and remark.voice == "other" and not remark.has("personal"):
        return None
    if remark.has("condition") and (remark.voice in ("self", "peer") or room.scene is None):
        return "allergy"
    is_over = remark.tense == "past" and not remark.has("lasting")
    return next((each for each in ASPECTS if remark.has(each) and not (is_over and each in _ONLY_PRESENT)), None)
