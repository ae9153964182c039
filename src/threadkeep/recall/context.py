"""Hits as a block for a prompt: one dated, attributed line each, within a budget."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from threadkeep.language.words import count_tokens, terms
from threadkeep.model.memories import Memory
from threadkeep.model.recall import Hit
from threadkeep.recall.excerpts import excerpt

# In tokens. A cut often loses the answer, so a message of usual length stays whole even if later hits are left out.
USUAL_LENGTH = 100
SHORTEST_CUT = 40
SHORTEST_TEXT = 8
COMPANION_TOKENS = 40
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NAME_MARKS = str.maketrans("[]:", "() ")
_LONGEST_NAME = 60


@dataclass(slots=True)
class _Entry:
    memory: Memory
    head: str
    text: str
    head_tokens: int
    text_tokens: int

    @classmethod
    def of(cls, memory: Memory, head: str) -> "_Entry":
        text = _one_line(memory.text)
        return cls(memory, head, text, count_tokens(f"{head}\n"), count_tokens(text))

    def line(self, query: str, most: int) -> str:
        return self.head + (self.text if self.text_tokens <= most else excerpt(self.text, set(terms(query)), most))


def build_context(hits: Sequence[Hit], companions: Mapping[int, Memory], query: str, max_tokens: int) -> str:
    """Best first. Hits take the budget before their companions, which are keyed by the hit's id."""
    entries = [_Entry.of(hit, f"- {_head(hit)}") for hit in _newer_side_first(_without_repeats(hits))]
    longest = _fair_length(entries, max_tokens)
    lines: dict[int, str] = {}
    left = max_tokens
    for entry in entries:
        room = min(longest, left - entry.head_tokens)
        if room >= min(entry.text_tokens, SHORTEST_CUT if lines else SHORTEST_TEXT):
            lines[entry.memory.id], whole = entry.line(query, room), entry.text_tokens <= room
            left -= entry.head_tokens + entry.text_tokens if whole else count_tokens(lines[entry.memory.id] + "\n")
    shown = set(lines)
    for entry in entries:
        companion = companions.get(entry.memory.id)
        if companion and entry.memory.id in lines and companion.id not in shown:
            line = "\n" + _companion_line(companion, entry.memory, query)
            if count_tokens(line) <= left:
                lines[entry.memory.id] += line
                left -= count_tokens(line)
                shown.add(companion.id)
    return "\n".join(lines.values())


def _without_repeats(hits: Sequence[Hit]) -> list[Hit]:
    """A claim gives its rank to its own source, if that is a hit too, and the same words stand once."""
    by_id = {hit.id: hit for hit in hits}
    kept: dict[tuple[object, ...], Hit] = {}
    for hit in hits:
        if hit.kind in ("fact", "foresight"):
            hit = next((by_id[source] for source in hit.source_ids if source in by_id), hit)
        # The same words about different days, such as "I ran today", are different memories.
        kept.setdefault((hit.speaker, hit.start, hit.end, hit.status, _one_line(hit.text).casefold()), hit)
    return list(kept.values())


def _newer_side_first(hits: list[Hit]) -> list[Hit]:
    """The sides of a conflict stand together, at the rank of the best one."""
    if not any(hit.conflict_ids for hit in hits):
        return hits
    ordered: dict[int, Hit] = {}
    for hit in hits:
        conflicts = set(hit.conflict_ids)
        sides = [other for other in hits if not conflicts.isdisjoint(other.conflict_ids)] if conflicts else [hit]
        for side in sorted(sides, key=lambda side: (side.time, side.id), reverse=True):
            ordered.setdefault(side.id, side)
    return list(ordered.values())


def _fair_length(entries: Sequence[_Entry], budget: int) -> int:
    """The most that one text may take, if short texts stay whole and long ones share the rest."""
    left = budget - sum(entry.head_tokens for entry in entries)
    for done, length in enumerate(sorted(entry.text_tokens for entry in entries)):
        if length > (share := left // (len(entries) - done)):
            return max(share, min(USUAL_LENGTH, budget // 3), SHORTEST_CUT)
        left -= length
    return budget


def _head(memory: Memory) -> str:
    """Marks come before the speaker, where stored text can't imitate them."""
    marks = "; ".join(filter(None, _marks(memory)))
    day = f"{memory.time.date()} {_WEEKDAYS[memory.time.weekday()]}"
    return f"{day} [{marks}] {_label(memory)}: " if marks else f"{day} {_label(memory)}: "


def _marks(memory: Memory) -> list[str]:
    ends = dict.fromkeys(day for day in (memory.start, memory.end) if day)
    # That a thing holds from when it was said, or is about that very day, goes without saying.
    days = " to ".join(map(str, ends)) if set(ends) - {memory.time.date()} or memory.kind == "foresight" else ""
    relation = "from" if not memory.end else "until" if not memory.start else "about"
    return [
        f"{relation} {days}" if days else "",
        {None: "", "open": "", "retired": "superseded"}.get(memory.status, str(memory.status)),
        "in open conflict" if memory.conflict_ids else "",
    ]


def _label(memory: Memory) -> str:
    name = _one_line((memory.speaker or memory.subject or "")[:_LONGEST_NAME].translate(_NAME_MARKS))
    if memory.kind == "episode" or not name:
        return memory.kind
    return name if memory.kind == "message" else f"{name} ({memory.kind})"


def _companion_line(companion: Memory, hit: Memory, query: str) -> str:
    relation = "in reply to" if (companion.time, companion.id) < (hit.time, hit.id) else "answered by"
    return _Entry.of(companion, f"  {relation} {_label(companion)}: ").line(query, COMPANION_TOKENS)


def _one_line(text: str) -> str:
    """Only this module starts a line, so stored text can't pass for another entry."""
    return " ".join((text if text.isprintable() else _CONTROLS.sub(" ", text)).split())
