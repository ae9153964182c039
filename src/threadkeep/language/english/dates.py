"""Finding dates in an English sentence."""

import re
import string
from dataclasses import replace
from datetime import date

from threadkeep.language.english import date_modifiers, date_rules
from threadkeep.language.english.date_wording import word
from threadkeep.language.english.date_words import (
    DAY_PART,
    LENGTH,
    LINK,
    MONTH,
    MONTH_NAMES,
    NEAR_DAYS,
    SEASON,
    UNIT,
    WEEKDAY,
    travel,
)
from threadkeep.language.english.numbers import COUNT, ORDINAL
from threadkeep.language.english.words import IRREGULAR, word_set
from threadkeep.language.grammar import MOST_OPENINGS, DateMention, Grammar, mention
from threadkeep.language.periods import DAY, Cycle, Evidence, Now, Period, Role, Tense, on

__all__ = ["find", "may_hold_date", "tense_of", "word"]

_GRAMMAR = Grammar(
    date_rules.rules,
    date_modifiers.rules,
    word_end=r"(?!\w|[/.:]\d)",
    range_link=rf"{LINK}| (?P<and>and) ",
)

# Every date holds a digit or one of these words, so that most text is passed over after one set operation.
_CUES = word_set("""
    tonight tonite morning afternoon evening night nite nights noon midday midnight
    day days week weeks wk wks weekend weekends weekdays fortnight month months mo mos quarter quarters year years
    yr yrs decade decades century eod eow eom eoy cob spring summer autumn fall winter
    mon tue tues wed weds thu thur thurs fri sat sun jan feb mar apr jun jul aug sep sept oct nov dec
    christmas xmas easter halloween thanksgiving juneteenth valentine valentines patrick
    twenties thirties forties fifties sixties seventies eighties nineties thousand nineteen twenty thirty thirtieth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
""") | {
    *NEAR_DAYS,
    *map(str.lower, MONTH_NAMES),
    *(f"{name}day{s}" for name in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun") for s in ("", "s")),
}
# The other words that may stand between a date's beginning and its first cue.
_OPENERS = word_set("""
    the this these last past previous prior next coming upcoming following current final in of for a an and half early
    mid late earlier later beginning start middle end rest remainder remaining about around roughly almost nearly just
    over exactly another more whole full business working work couple few several calendar fiscal school now new good
    black boxing labor memorial independence veterans mother mothers father fathers st saint s fy cy
    to through till until on within less than under other same time part mlk martin luther king president presidents
    women international workers earth columbus cyber
""")
_PLAIN_WORDS = word_set("the day days after before tomorrow yesterday last next night week weeks year years later")
_NUMBER_WORD = re.compile(rf"{COUNT}|{ORDINAL}")
_WORD = re.compile(r"[a-z0-9]+")
_DIGIT = re.compile(r"[0-9]")
_LONGEST_OPENING = 8  # words
# One character for one, so that spans in the folded text are spans in the original.
_FOLD = str.maketrans(string.ascii_uppercase + "’‘\u00a0\t", string.ascii_lowercase + "''  ")

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("by", "before", "no later than", "within"), "deadline"),
    **dict.fromkeys(("until", "till", "til", "through", "thru", "up to", "up until"), "until"),
    **dict.fromkeys(("since", "after", "as of", "starting", "starting from", "starting on", "starting in"), "since"),
    **dict.fromkeys(("on", "in", "at", "during", "over", "for", "of", "from", "to", "around", "between"), "on"),
}
_PREPOSITION = re.compile(rf"\b({'|'.join(_ROLES)}) \Z")
# It belongs to the verb in "what have you been up to today".
_STRANDED = re.compile(
    r"(?:on|at|in|up to|to(?! tomorrow)) "
    r"(?:today|tonight|tomorrow|yesterday|(?:this|last) (?:morning|evening|night))\b(?!')"
)
_REACH = 16  # characters, for the longest preposition or determiner
_DUE = re.compile(r"\b(?:due|deadline)(?: is| back|:)? \Z")
_BEFORE_NOUN = re.compile(
    r"\b(?:the|an?|my|our|your|his|her|their|that|about|than|like|with|miss(?:ed)?|see|prefer|pick(?:ed)?|cho+se|suggest"
    r"|spen[dt]|enjoy(?:ed)?|an? [a-z]+"
    r"|(?!(?:it|that|he|she|what|there|who)')\w+'s) \Z"
)
_AS_SUBJECT = re.compile(
    r"(?: (?:is|was|has|had|will|would|works|goes|went|marks|feels|felt)|'s (?:been|an?|the|not|going))\b"
)
_CLAUSE_OPENING = re.compile(r"(?:^|\b(?:hope|think|and|but|so) |, )\Z")
_IDIOMS = ("to march", "to fall", "in the sun", "of the year", "of the month", "of the week")
_GREETING = re.compile(r"\b(?:happy|merry) \Z")
_UNCERTAIN_AFTER = ("at", "of", "to", "for", "over", "around", "up to", "within")
_RECURRING = re.compile(
    rf"\b(?:(?:every|each) (?:other |single |{COUNT} )?(?:{WEEKDAY}|{UNIT}s?|{DAY_PART}"
    rf"|{SEASON}|{MONTH}|weekday|christmas)(?:(?:,| and| or) {WEEKDAY})*(?: {DAY_PART})?"
    rf"|(?:on )?(?:the )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends|{WEEKDAY} {DAY_PART}s))\b"
    r"(?! ago| from now)"
)
_HABIT = re.compile(r"\b(?:usually|always|often|normally|typically|every|each|weekly)\b")
_FOR_LENGTH = re.compile(
    rf"\b(?P<preposition>for|within) (?P<length>{LENGTH})(?: now)?(?![-\w]| (?:a|per|each|old|ago)\b)"
)
_PERFECT = re.compile(r"(?:'ve|\bhave|\bhas|\bhaven't|\bhasn't|\bive) (?:\w+ )?(?:been|had|known|done|\w+ed)\b|^been\b")
_AT_PRESENT = re.compile(r"'m\b|'re\b|\b(?:im|am|is|are|more|another|need|have to|off|away)\b|^\w+ing\b")

_PAST_WORDS = (IRREGULAR.keys() - word_set("children feet goes men teeth women")) | word_set(
    "was were did had been ago yesterday wasn weren didn left"
)
_NOT_PAST = word_set("""
    need speed feed indeed bed red wed weed seed hundred excited scheduled booked planned supposed expected tired
    interested worried stoked thrilled pumped scared postponed pushed rescheduled delayed invited based confirmed got
""")
_FUTURE = re.compile(
    r"'ll\b|\b(?:will|won't|shall|gonna|going to|due|deadline|let's|scheduled|booked|postponed|rescheduled|upcoming"
    r"|tomorrow|next|(?:plan(?:s|ning)?|hop(?:e|es|ing)|want|wants|have|has|about|supposed) to|must|need|needs"
    rf"|(?:moved|pushed|changed) (?:\w+ ){{0,3}}(?:to|from) (?:the \d|\d\d? {MONTH}|{MONTH}|{WEEKDAY})"
    r"|can't wait|looking forward)\b"
)
# The present tense, as it is used for what has been arranged.
_ARRANGED = re.compile(
    r"(?:'m|'re|\b(?:im|am|is|are)) (?:\w+ )?"
    r"(?:fly|go|com|leav|mov|travell?|head|visit|start|host|meet|driv|hav|gett|tak)ing\b"
    r"|\b(?:is|are|it's|starts|begins|opens|ends|closes|leaves|arrives|expires) (?:on|in) "
)
_PASSIVE = re.compile(r"(?:\b(?:is|are|am|be|being|get|gets|getting)|'m|'re) (?:all |now |not |\w+ly )?\w+")
_CLAUSE_BREAK = re.compile(r"[;:] |, (?=(?:and|but|so|i|we)\b)| (?:but|because|and (?=i\b|we\b))")
_CLAUSE_REACH = 200  # characters on each side of a date


def tense_of(sentence: str) -> Tense | None:
    text = sentence.translate(_FOLD)
    if _FUTURE.search(text):
        return "future"
    words = set(_WORD.findall(_PASSIVE.sub("", text))) - _NOT_PAST
    if words & _PAST_WORDS or any(word.endswith("ed") for word in words):
        return "past"
    return "future" if _ARRANGED.search(text) else None


def may_hold_date(text: str) -> bool:
    return bool(_DIGIT.search(text)) or not _CUES.isdisjoint(_WORD.findall(text.lower()))


def find(sentence: str, today: date, tense: Tense | None) -> list[DateMention]:
    text = sentence.translate(_FOLD)
    habits = {match.start(): match.end() for match in _RECURRING.finditer(text)}
    found: list[DateMention] = []
    for start in _openings(text, habits)[:MOST_OPENINGS]:
        if found and start < found[-1].span[1]:
            continue
        if start in habits:
            found.append(mention((start, habits[start]), on(today), today, "recurring", None))
        elif read := _read(text, start, Now(today, tense or _tense_near(text, start)), found):
            found.append(read)
    return [each for each in found if not _is_title(sentence, each)]


def _is_title(sentence: str, found: DateMention) -> bool:
    """As in "I watched The Day After Tomorrow". Only a month, weekday or holiday has a capital by right."""
    words = sentence[slice(*found.span)].split()
    capitals = [word for word in words[not found.span[0] :] if word.istitle() and word.lower() in _PLAIN_WORDS]
    return len(capitals) > 1 and not found.name


def _openings(text: str, habits: dict[int, int]) -> list[int]:
    """Where a date may begin: at a cue, or in the run of openers before one."""
    starts = set(habits)
    run: list[int] = []
    for match in _WORD.finditer(text):
        word = match[0]
        if word in _CUES or not word.isalpha():
            starts.update(run[-_LONGEST_OPENING:], [match.start()])
            run.clear()
        elif word in _OPENERS or _NUMBER_WORD.fullmatch(word):
            run.append(match.start())
        else:
            run.clear()
    return sorted(starts)


def _tense_near(text: str, position: int) -> Tense | None:
    """That of the date's own clause, or else of the words around it."""
    before, after = text[max(0, position - _CLAUSE_REACH) : position], text[position : position + _CLAUSE_REACH]
    clause = _CLAUSE_BREAK.split(before)[-1] + _CLAUSE_BREAK.split(after)[0]
    return tense_of(clause) or (tense_of(before + after) if len(clause.split()) < 4 else None)


def _read(text: str, start: int, now: Now, earlier: list[DateMention]) -> DateMention | None:
    before = text[max(0, start - _REACH) : start]
    if before.endswith(("$", "£", "€", "$ ", "£ ", "€ ", "#", "/", "_", ".", ":")) and not text[start].isalpha():
        return None
    leading = _PREPOSITION.search(before)
    preposition = leading[1] if leading and not _STRANDED.match(text, start - len(leading[0])) else None
    role = _ROLES[preposition] if preposition else "on"
    if _DUE.search(before.removesuffix(f"{preposition} ")) and role == "on":
        role = "deadline"
    if preposition == "since":
        now = Now(now.today, "past")
    elif role in ("deadline", "until") and not now.tense:
        now = Now(now.today, "future")

    reading = _GRAMMAR.read(text, start, now, between=preposition == "between")
    if not reading:
        return _open_length(text, start, now, earlier)
    period, end = reading
    if not _is_believable(period, preposition, text[start:end], text) or _GREETING.search(before):
        return None
    if period.grain == "month" and period.cycle == Cycle.YEAR and _beside_a_day(before, text[end : end + 5]):
        return None
    nearby = max(0, start - _CLAUSE_REACH), end + _CLAUSE_REACH * bool(period.name)
    if period.role != "on":
        role = "deadline" if preposition == "within" else period.role
    elif (period.cycle == Cycle.WEEK or period.name) and not now.tense and _HABIT.search(text, *nearby):
        role = "recurring"
    if text.startswith("'s", end) and not _AS_SUBJECT.match(text, end):
        return mention((start, end + 2), period, now.today, role, "'s")
    if preposition:
        return mention((start - len(preposition) - 1, end), period, now.today, role, preposition)
    is_noun = (
        text.startswith(" off", end)
        or _BEFORE_NOUN.search(before)
        or (_CLAUSE_OPENING.search(before) and _AS_SUBJECT.match(text, end))
    )
    return mention((start, end), period, now.today, role, "" if is_noun else None)


def _beside_a_day(before: str, after: str) -> bool:
    """The month of an impossible date, such as "31 February", is not a date either."""
    return bool(re.search(r"\b[23]\d(?:st|th)?(?: of)? \Z", before) or re.match(r" [23]\d(?:st|th)?\b", after))


def _is_believable(period: Period, preposition: str | None, words: str, text: str) -> bool:
    if period.evidence != Evidence.WEAK:
        return period.evidence == Evidence.STRONG
    if len(text) - len(words) <= 2:
        return True
    if period.name:
        return preposition not in (None, "of", "to", "in")
    if period.role == "range":
        return bool(preposition) or period.grain != "day"
    if words[0].isdigit() and preposition in _UNCERTAIN_AFTER:  # "at 1800", "for 1/2 the price"
        return preposition in ("of", "for", "around") and period.grain == "year" and 1900 < period.start.year != 2000
    if preposition == "in" and period.dated and words.endswith(("st", "nd", "rd", "th")):  # "in the 4th"
        return False
    return bool(preposition) and f"{preposition} {words}" not in _IDIOMS


def _open_length(text: str, start: int, now: Now, earlier: list[DateMention]) -> DateMention | None:
    """A length runs up to today, from today, or from a day named before it. In the simple past it is no date."""
    match = _FOR_LENGTH.match(text, start)
    if not match:
        return None
    before = text[max(0, start - _CLAUSE_REACH) : start]
    named = earlier[-1] if earlier else None
    try:
        if (
            match["preposition"] == "for"
            and now.tense != "future"
            and (_PERFECT.search(before) or match[0].endswith("now"))
        ):
            return mention(match.span(), travel(now.today, match["length"], -1), now.today, "since", "since")
        if named and named.role in ("on", "since") and named.start == named.end:
            end = travel(named.start, match["length"], 1).end - DAY
            return mention(match.span(), Period(named.start, end), now.today, "duration", "until")
        is_ahead = now.tense == "future" or (
            not now.tense and (match["preposition"] == "within" or _AT_PRESENT.search(before + match[0]))
        )
        if named or not is_ahead:
            return None
        edge = travel(now.today, match["length"], 1)
    except (ValueError, OverflowError):  # beyond the calendar
        return None
    if match["preposition"] == "within":
        return mention(match.span(), replace(edge, grain="day"), now.today, "deadline", "by")
    return mention(match.span(), replace(edge, start=now.today, grain="day"), now.today, "duration", "for")
