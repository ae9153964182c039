"""Finding people's names in a question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from threadkeep.language.chinese.words import HAN
from threadkeep.language.english.questions import ROLES
from threadkeep.language.english.words import STOP_WORDS
from threadkeep.model.claims import Span

_UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")  # a Chinese character, or a word
_CAPITALISED = re.compile(r"\b[A-Z][a-z]{4,}\b")
_SHORTEST_SOUND = 3
_LONGEST = 5  # units


class Mention(NamedTuple):
    span: Span
    people: list[int]  # more than one where they share the name


class Names:
    def __init__(self, names: Mapping[int, str]) -> None:
        self.names = names

    @cached_property
    def _people(self) -> dict[tuple[str, ...], list[int]]:
        people = defaultdict(list)
        for person, name in self.names.items():
            for form in _forms(tuple(_UNIT.findall(name.casefold()))):
                people[form].append(person)
        return dict(people)

    def find(self, text: str) -> Iterator[Mention]:
        units = list(_UNIT.finditer(text))
        folded = tuple(unit[0].casefold() for unit in units)
        start = 0
        while start < len(units):
            ends = range(min(start + _LONGEST, len(units)), start, -1)
            end = next((end for end in ends if folded[start:end] in self._people), start + 1)
            people = self._people.get(folded[start:end])
            if people and not self._is_plain_word(units[start], people):
                yield Mention((units[start].start(), units[end - 1].end()), people)
            start = end

    def resembling(self, text: str) -> Iterator[Mention]:
        """Capitalised words that differ from a name only as its spellings do, such as Mohammed for Muhammad."""
        for word in _CAPITALISED.finditer(text):
            if (word[0].casefold(),) not in self._people and (people := self._by_sound.get(_sound(word[0]))):
                yield Mention(word.span(), people)

    @cached_property
    def _by_sound(self) -> dict[str, list[int]]:
        sounds = {_sound(form[0]): people for form, people in self._people.items() if len(form) == 1}
        return {sound: people for sound, people in sounds.items() if len(sound) >= _SHORTEST_SOUND}

    def _is_plain_word(self, unit: re.Match[str], people: list[int]) -> bool:
        """Tells "the bill" and "Will it rain?" from Bill and Will, if the writer uses capitals at all."""
        word, text = unit[0], unit.string
        if word.casefold() in STOP_WORDS and (word.islower() or not unit.start()):
            return True
        return word.islower() and text[0].isupper() and all(word not in self.names[person] for person in people)


def _sound(word: str) -> str:
    """Its first letter and its consonants, each run of one counted once."""
    spelt = word.casefold().replace("ph", "f").replace("c", "k").replace("z", "s")
    return "".join(letter for letter, _ in groupby(spelt[:1] + re.sub("[aeiouy]", "", spelt[1:])))


def _forms(units: tuple[str, ...]) -> set[tuple[str, ...]]:
    """The whole name, each word of it, and a Chinese given name without its surname."""
    forms = {units, *((unit,) for unit in units if len(unit) > 1 and not unit.isdigit())}
    if len(units) == 3 and all(len(unit) == 1 for unit in units):
        forms.add(units[1:])
    return {form for form in forms if len("".join(form)) > 1 and not ROLES.issuperset(form)}
