"""Labelled pairs, drawn from the tables in `matters/`.

A table is about one matter. Its heading says whether a person has `one` value for it or `many`, and lists the values
(`a/b` are two names for one value, `@name` is a list from the top of a file). A matter with no values is yes or no.
Each row then gives phrasings, in which `{}` is a value and `{old}` another:

    +  it holds        >  it replaces what held before        -  it doesn't hold        ~  says nothing either way
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

FOLDER = Path(__file__).with_name("matters")
HOLDS, REPLACES, DENIES, BESIDE = "+>-~"

# How often each meeting of rows is drawn, the earlier statement first.
_MEETINGS = {"++": 8, "+>": 5, ">+": 1, ">>": 1, "+-": 6, "-+": 4, ">-": 1, "--": 2, "+~": 5, "~+": 2, "-~": 1, "~>": 1}


class Pair(NamedTuple):
    earlier: str
    later: str
    conflict: float


@dataclass
class Matter:
    name: str
    language: str
    single: bool
    values: list[list[str]]
    rows: dict[str, list[str]] = field(default_factory=dict)

    def statement(self, random: Random) -> str:
        row = random.choice(list(self.rows))
        return self._phrase(row, *random.sample(self.values, 2), random)

    def pair(self, random: Random) -> Pair:
        meetings = [
            rows for rows in _MEETINGS if set(rows) <= self.rows.keys() and (self.single or rows[0] != REPLACES)
        ]
        rows = random.choices(meetings, [_MEETINGS[rows] for rows in meetings])[0]
        first, other = random.sample(self.values, 2)
        is_same = first == other or random.random() < (0.55 if DENIES in rows else 0.25)
        second, before = (first, other) if is_same else (other, first)
        if BESIDE in rows or rows == DENIES * 2:
            conflict = False
        elif DENIES in rows:
            conflict = is_same
        else:
            conflict = not is_same and (self.single or rows[1] == REPLACES)
        return Pair(
            self._phrase(rows[0], first, other, random), self._phrase(rows[1], second, before, random), conflict
        )

    def _phrase(self, row: str, value: list[str], old: list[str], random: Random) -> str:
        text = random.choice(self.rows[row]).format(random.choice(value), old=random.choice(old))
        return re.sub(r"\b([Aa])n? (?=(\w))", lambda a: a[1] + ("n " if a[2] in "aeioAEIO" else " "), text)


def read_matters() -> list[Matter]:
    matters: list[Matter] = []
    lists: dict[str, str] = {}
    for path in sorted(FOLDER.glob("*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                name, _, lists[name] = line.partition(": ")
            elif line.startswith("#"):
                name, _, values = line[2:].partition(" | ")
                count, _, values = values.partition(": ")
                names = lists[values] if values.startswith("@") else values or ", "
                matters.append(Matter(name, path.name[:2], count == "one", [v.split("/") for v in names.split(", ")]))
            else:
                matters[-1].rows.setdefault(line[0], []).extend(line[2:].split(" | "))
    return matters
