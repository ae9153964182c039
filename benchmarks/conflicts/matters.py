"""Labelled pairs, drawn from the tables in `matters/` and the lines in `cases/`. A model wrote and labelled both.

A table is about one matter. Its heading says whether a person has `one` value for it or `many`, and lists the values
(`a/b` are two names for one value, `@name` is a list in `lists.txt` or an invented one). A matter with no values is yes
or no. A last part of the heading may list topics, each with a value of its own. Each row then gives phrasings, in which
`{}` is a value, `{old}` another, and `{it}` the topic:

    +  it holds        >  it replaces what held before        -  it doesn't hold        ~  says nothing either way

A case is one line: `statements that agree >< each contradicts them ~ each is compatible with them`.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

FOLDER = Path(__file__).parent
HOLDS, REPLACES, DENIES, BESIDE = "+>-~"

# How often each meeting of rows is drawn, the earlier statement first.
_MEETINGS = {"++": 8, "+>": 5, ">+": 1, ">>": 1, "+-": 6, "-+": 4, ">-": 1, "--": 2, "+~": 5, "~+": 2, "-~": 1, "~>": 1}
_CASE_MEETINGS = {"++": 1, "+-": 6, "-+": 2, "+~": 7, "~+": 2}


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
    topics: list[list[str]]
    meetings: dict[str, int]
    rows: dict[str, list[str]] = field(default_factory=dict)

    @property
    def weight(self) -> float:
        """Those with more to say are drawn more often."""
        return (sum(map(len, self.rows.values())) * len(self.topics)) ** 0.5

    def statement(self, random: Random) -> str:
        row = random.choice(list(self.rows))
        return self._phrase(row, *random.sample(self.values, 2), random.choice(self.topics), random)

    def pair(self, random: Random) -> Pair:
        possible = [rows for rows in self.meetings if set(rows) <= self.rows.keys()]
        possible = [rows for rows in possible if self.single or rows[0] != REPLACES]
        rows = random.choices(possible, [self.meetings[rows] for rows in possible])[0]
        first, other, third, fourth = random.sample(self.values * (1 if len(self.values) > 3 else 2), 4)
        while other == first != [""]:
            other = random.choice(self.values)
        topic, other_topic = random.choice(self.topics), random.choice(self.topics)
        earlier = self._phrase(rows[0], first, other, topic, random)
        if topic != other_topic and random.random() < 0.3:
            later = self._phrase(rows[1], third, fourth, other_topic, random)
            if any(name in earlier for name in topic) or rows[1] != HOLDS:
                return Pair(earlier, later, False)
        is_same = first == other or random.random() < (0.55 if DENIES in rows else 0.25)
        second, before = (first, other) if is_same else (other, first)
        if BESIDE in rows or rows == DENIES * 2:
            conflict = False
        elif DENIES in rows:
            conflict = is_same
        else:
            conflict = not is_same and (self.single or rows[1] == REPLACES)
        return Pair(earlier, self._phrase(rows[1], second, before, topic, random), conflict)

    def _phrase(self, row: str, value: list[str], old: list[str], topic: list[str], random: Random) -> str:
        text = random.choice(self.rows[row])
        text = text.format(random.choice(value), old=random.choice(old), it=random.choice(topic))
        return re.sub(r"\b([Aa])n? (?=(\w))", lambda a: a[1] + ("n " if a[2] in "aeioAEIO" else " "), text)


def read_matters() -> list[Matter]:
    lists = _invented() | dict(line.split(": ", 1) for line in _lines(FOLDER / "lists.txt"))
    matters: list[Matter] = []
    for path in sorted(FOLDER.glob("matters/*.txt")):
        for line in _lines(path):
            if line.startswith("#"):
                name, values, topics = [*line[2:].split(" | "), "", ""][:3]
                count, _, values = values.partition(": ")
                values = lists[values] if values.startswith("@") else values or ", "
                matters.append(Matter(name, path.name[:2], count == "one", _names(values), _names(topics), _MEETINGS))
            else:
                matters[-1].rows.setdefault(line[0], []).extend(line[2:].split(" | "))
    return matters + [
        _case(line, path.name[:2]) for path in sorted(FOLDER.glob("cases/*.txt")) for line in _lines(path)
    ]


def _case(line: str, language: str) -> Matter:
    parts = zip((HOLDS, DENIES, BESIDE), re.split(" >< | ~ ", line), strict=False)
    rows = {row: part.split(" | ") for row, part in parts}
    return Matter(rows[HOLDS][0], language, False, _names(", "), _names(""), _CASE_MEETINGS, rows)


def _invented() -> dict[str, str]:
    """Values too many to learn by heart, so that only their sameness can matter."""
    random = Random(0)
    starts = "Bram Cor Fen Hal Kes Lum Mar Nor Oak Pel Quin Red Sil Tan Vel Wil Zen Blue Stone Bright Ash Sun Fox"
    ends = "ora wick ly field io gate wood ify point line a berry works hub crest o well bird ex ton pay base"
    characters = "青禾星河云帆拾光远山悦达恒瑞安蓝橙木森海通联盛鹿鸣"
    made = {
        "@coined": [start + end for start in starts.split() for end in ends.split()],
        "@新名": ["".join(random.sample(characters, 2)) for _ in range(300)],
        "@code": [
            f"{random.choice(['', *'ABCEFKP'])}{random.randrange(10 ** random.randint(1, 4))}" for _ in range(500)
        ],
        "@number": [str(random.randint(2, 99) * random.choice([1, 1, 5, 10, 100])) for _ in range(500)],
    }
    return {name: ", ".join(dict.fromkeys(values)) for name, values in made.items()}


def _names(text: str) -> list[list[str]]:
    return [value.split("/") for value in text.split(", ")]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line]
