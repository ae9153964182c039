"""Folds a person's claims into a short picture of what is true of them now."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import chain, islice, zip_longest

from threadkeep.extract.languages import class_terms, nearest_grammar
from threadkeep.language.words import count_tokens, terms
from threadkeep.model.memories import Memory
from threadkeep.model.profiles import Profile, ProfileEntry

PROTECTED = ("allergy", "opt-out")
HEADINGS = (
    *PROTECTED, "role", "identity", "decision", "health", "occupation", "work_responsibility", "preference",
    "working_habit_preference", "state", "plans", "people", "projects_participated", "hard_skills", "user_goal",
    "interests", "habit", "possessions", "other",
)  # fmt: skip

_OVERDUE_SHOWN = timedelta(days=30)  # after this, a promise that nobody has mentioned again would only crowd a prompt
_MOST_UNDER_A_HEADING = 12
_MOST_COMPARED = 30  # under one heading, which bounds the time that folding takes
_LONGEST_LINE = 300
_SAME_SHARE = 0.75
_TITLE_TIME = datetime(1970, 1, 1, tzinfo=UTC)  # a job title has no date of its own
_LINE_BREAKERS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_INERT_BRACKETS = str.maketrans("<>`", "‹›'")


@dataclass(slots=True)
class _Entry:
    heading: str
    claims: list[Memory]  # the first is shown, and the others say the same
    disputed: list[Memory] = field(default_factory=list)


def build_profile(
    user_id: str, claims: Sequence[Memory], titles: Sequence[str], today: date, max_tokens: int
) -> Profile:
    """Allergies and opt-outs take the budget first, and are listed as entries even where it cannot hold them."""
    disputed, superseded = _disputes(claims)
    by_heading: dict[str, list[Memory]] = defaultdict(list)
    for claim in claims:
        if claim.id not in superseded and (heading := _heading(claim, disputed.get(claim.id, ()), today)):
            by_heading[heading].append(claim)
    by_heading["role"] = [_title(title) for title in dict.fromkeys(titles) if title.strip()]
    folded = {heading: _folded(heading, by_heading[heading], disputed) for heading in HEADINGS}
    sample = " ".join(entries[0].claims[0].text for entries in folded.values() if entries)
    wording = nearest_grammar(sample).phrasebook().wording
    lines = _within(max_tokens, list(_by_priority(folded)), wording)
    kept = [entry for heading in HEADINGS for entry in folded[heading] if id(entry) in lines or heading in PROTECTED]
    return Profile(user_id=user_id, entries=[_published(entry) for entry in kept], context=_block(kept, lines, wording))


def _disputes(claims: Sequence[Memory]) -> tuple[dict[int, list[Memory]], set[int]]:
    """What each claim that is the newest side of a conflict disputes, and the claims so shown beside another."""
    sides: dict[int, list[Memory]] = defaultdict(list)
    for claim in claims:
        for conflict in claim.conflict_ids:
            sides[conflict].append(claim)
    beaten_by: dict[int, Memory] = {}
    for members in sides.values():
        *older, newest = sorted(members, key=_age)
        beaten_by.update((claim.id, max(newest, beaten_by.get(claim.id, newest), key=_age)) for claim in older)
    disputed: dict[int, list[Memory]] = defaultdict(list)
    for claim in sorted((claim for claim in claims if claim.id in beaten_by), key=_age, reverse=True):
        winner = beaten_by[claim.id]
        beaten_by[claim.id] = winner = beaten_by.get(winner.id, winner)  # already followed, being newer
        disputed[winner.id].append(claim)
    # An allergy or an opt-out keeps a line of its own, whatever disputes it.
    return disputed, {claim.id for older in disputed.values() for claim in older if claim.aspect not in PROTECTED}


def _age(claim: Memory) -> tuple[datetime, int]:
    return claim.time, claim.id


def _heading(claim: Memory, disputed: Sequence[Memory], today: date) -> str | None:
    if claim.kind == "foresight":
        is_current = claim.status in ("open", None) and (claim.end is None or today <= claim.end)
        is_pressing = claim.status == "overdue" and claim.end is not None and today - claim.end <= _OVERDUE_SHOWN
        if not is_current and not is_pressing:
            return None
        return claim.aspect if claim.aspect in HEADINGS else "plans"
    if claim.aspect in PROTECTED:
        return claim.aspect
    if claim.category == "decision":
        return "decision"
    if claim.category == "persona" and (claim.aspect or claim.group_id is None):
        return claim.aspect if claim.aspect in HEADINGS else "other"
    # "Started at Acme last week" is an event, but it stands in for the job that it disputes.
    return next(filter(None, (_heading(older, (), today) for older in disputed)), None)


def _title(title: str) -> Memory:
    return Memory(id=0, kind="fact", text=title, time=_TITLE_TIME, category="persona")


def _rank(claim: Memory) -> tuple[bool, float, int, datetime, int]:
    return claim.status != "overdue", claim.importance, len(claim.source_ids), claim.time, claim.id


def _folded(heading: str, claims: list[Memory], disputed: dict[int, list[Memory]]) -> list[_Entry]:
    """The best claims first, each with its paraphrases. Only an exact one may stand for an allergy or an opt-out."""
    ranked = sorted(claims, key=_rank, reverse=True)
    if heading in PROTECTED:
        return [_Entry(heading, [claim], disputed.get(claim.id, [])) for claim in ranked]
    entries: list[tuple[frozenset[str], _Entry]] = []
    for claim in islice(ranked, _MOST_COMPARED):
        gist = frozenset(terms(claim.text))
        twin = next((entry for other, entry in entries if _says_the_same(claim, gist, entry.claims[0], other)), None)
        if twin:
            twin.claims.append(claim)
        elif len(entries) < _MOST_UNDER_A_HEADING:
            entries.append((gist, _Entry(heading, [claim], disputed.get(claim.id, []))))
    return [entry for _, entry in entries]


def _says_the_same(claim: Memory, gist: frozenset[str], shown: Memory, shown_gist: frozenset[str]) -> bool:
    liking = class_terms("liking")
    own, other = gist - liking, shown_gist - liking
    if not (own <= other or other <= own) or min(len(own), len(other)) < _SAME_SHARE * max(len(own), len(other)):
        return False
    if (
        claim.conflict_ids
        or shown.conflict_ids
        or claim.end != shown.end
        or bool(gist & liking) != bool(shown_gist & liking)
    ):
        return False
    cues_of = nearest_grammar(claim.text).cues_of
    return (cues_of(claim.text) ^ cues_of(shown.text)).isdisjoint(("negation", "hedge", "habit"))


def _by_priority(folded: dict[str, list[_Entry]]) -> Iterator[_Entry]:
    """After the protected entries, the best under each heading, then the second best, so that none takes the rest."""
    yield from chain.from_iterable(folded[heading] for heading in PROTECTED)
    rounds = zip_longest(*(folded[heading] for heading in HEADINGS if heading not in PROTECTED))
    yield from filter(None, chain.from_iterable(rounds))


def _within(max_tokens: int, entries: list[_Entry], wording: dict[str, str]) -> dict[int, str]:
    """The line of each entry that fits, by the entry's identity."""
    lines: dict[int, str] = {}
    opened: set[str] = set()
    left = max_tokens
    for entry in entries:
        line = _line(entry, wording)
        cost = count_tokens(line) + (0 if entry.heading in opened else count_tokens(f"{wording[entry.heading]}:\n"))
        if cost <= left:
            lines[id(entry)] = line
            opened.add(entry.heading)
            left -= cost
        elif entry.heading in PROTECTED:
            break  # a profile that showed a hobby but not an allergy would mislead
    return lines


def _line(entry: _Entry, wording: dict[str, str]) -> str:
    claim = entry.claims[0]
    marks = [wording["overdue"]] if claim.status == "overdue" else []
    if entry.disputed:
        marks.append(f"{wording['disputes']}: {_one_line(entry.disputed[0].text)}")
    elif claim.conflict_ids:
        marks.append(wording["disputed"])
    return f"- {_one_line(claim.text)}{''.join(f' [{mark}]' for mark in marks)}\n"


def _one_line(text: str) -> str:
    """Stored text can neither start a line of its own nor close a tag or a fence that the block is put in."""
    line = _LINE_BREAKERS.sub(" ", text).strip().translate(_INERT_BRACKETS)
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


def _block(entries: list[_Entry], lines: dict[int, str], wording: dict[str, str]) -> str:
    sections: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if id(entry) in lines:
            sections[entry.heading].append(lines[id(entry)])
    return "".join(f"{wording[heading]}:\n{''.join(section)}" for heading, section in sections.items()).rstrip()


def _published(entry: _Entry) -> ProfileEntry:
    shown, claims = entry.claims[0], entry.claims
    return ProfileEntry(
        text=shown.text,
        aspect=entry.heading,
        category=shown.category or "persona",
        memory_ids=[claim.id for claim in claims if entry.heading != "role"],
        message_ids=list(dict.fromkeys(message for claim in claims for message in claim.message_ids)),
        first_seen=min(claim.first_time or claim.time for claim in claims),
        last_seen=max(claim.time for claim in claims),
        start=shown.start,
        end=shown.end,
        conflict_ids=shown.conflict_ids,
    )
