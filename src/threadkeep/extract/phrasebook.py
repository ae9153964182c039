"""Tables of phrases, each of which signals a cue such as "allergy" or "promise".

A language's `cues.toml` lists phrases under each cue, separated by commas or line breaks. In a phrase:

    a/b c      "a c" or "b c"; an empty choice, as in `the/`, makes the slot optional
    <kin>      any word of the class `kin`
    ^  $       the start and the end of the clause
    a + b      both parts, anywhere in the clause

The words of a phrase listed under `idiom` signal nothing at all.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from pathlib import Path


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    signals: set[str] = field(default_factory=set)


class Phrasebook:
    def __init__(self, path: Path, keys_of: Callable[[str], Sequence[str]]) -> None:
        """`keys_of` turns a word of the table into the keys by which `cues` will be asked for it."""
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        self._classes: dict[str, list[str]] = {f"<{name}>": words.split() for name, words in table["classes"].items()}
        self.wording: dict[str, str] = table["wording"]
        self._keys_of = keys_of
        self._root = _Node()
        self._names = frozenset(table["cues"])
        self._combinations: list[tuple[frozenset[str], str]] = []
        for cue, phrases in table["cues"].items():
            for phrase in filter(None, map(str.strip, re.split("[,\n]", phrases))):
                self._learn(phrase, cue)

    def members(self, name: str) -> list[str]:
        return self._classes[f"<{name}>"]

    def cues(self, keys: Sequence[str]) -> frozenset[str]:
        keys = ["^", *keys, "$"]
        found: set[str] = set()
        idiom_end = 0
        for start, key in enumerate(keys):
            if start >= idiom_end and key in self._root.following:
                signals, end = self._match(keys, start)
                if "idiom" in signals:
                    idiom_end = end
                else:
                    found |= signals
        found.update([cue for parts, cue in self._combinations if parts <= found])
        return self._names & found

    def _match(self, keys: Sequence[str], start: int) -> tuple[set[str], int]:
        """What the phrases that begin at `start` signal, and where the longest of them ends."""
        node, end = self._root, start
        signals: set[str] = set()
        for position in range(start, len(keys)):
            if keys[position] not in node.following:
                break
            node = node.following[keys[position]]
            if node.signals:
                signals |= node.signals
                end = position + 1
        return signals, end

    def _learn(self, phrase: str, cue: str) -> None:
        if " + " in phrase:
            parts = phrase.split(" + ")
            self._combinations.append((frozenset(f"({part})" for part in parts), cue))
            for part in parts:
                self._learn(part, f"({part})")
            return
        for choices in product(*map(self._choices, phrase.split())):
            node = self._root
            for key in chain.from_iterable(choices):
                node = node.following.get(key) or node.following.setdefault(key, _Node())
            node.signals.add(cue)

    def _choices(self, slot: str) -> Iterator[Sequence[str]]:
        for choice in slot.split("/"):
            for word in self._classes.get(choice, [choice]):
                yield self._keys_of(word) if word else ()
