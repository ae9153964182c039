"""Every pair that the judge is fitted on or measured with."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.conflicts import chinese, english
from benchmarks.conflicts.matters import Matter, Pair

WORDING = {"en": english, "zh": chinese}
HELD_OUT = 4  # one row in this many, of each public set


def labelled(data: Path, name: str) -> list[Pair]:
    rows = _rows(data / "conflicts" / f"{name}.jsonl")
    return [Pair(row["earlier"], row["later"], row["conflict"]) for row in rows]


def split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Those to fit on, and those left out."""
    return [pair for number, pair in enumerate(pairs) if number % HELD_OUT], list(pairs[::HELD_OUT])


def written(matters: Sequence[Matter], count: int, random: Random) -> Iterator[Pair]:
    """Pairs from the tables, reworded at random. Some join two matters, and so are no conflict."""
    for matter in random.choices(matters, [matter.weight for matter in matters], k=count):
        other = random.choice([each for each in random.sample(matters, 2) if each is not matter])
        wording = WORDING[matter.language]
        if random.random() < 0.08:
            pair = Pair(matter.statement(random), other.statement(random), False)
        else:
            pair = _reframe(matter.pair(random), matter.language, random)
        texts = [pair.earlier, pair.later]
        if other.language == matter.language and random.random() < 0.1:
            side = random.randrange(2)
            texts[side] = wording.join(*random.sample([texts[side], other.statement(random)], 2), random)
        yield Pair(*(wording.dress(text, random) for text in texts), pair.conflict)


def _reframe(pair: Pair, language: str, random: Random) -> Pair:
    """The pair as it is, or told of other people, in particular settings, or without being meant."""
    wording, draw, side = WORDING[language], random.random(), random.randrange(2)
    texts: list[str | None] = [pair.earlier, pair.later]
    holds = False
    if draw < 0.07:
        texts[side] = wording.about_another(pair[side], random)
    elif draw < 0.13:
        side = max(side, random.randrange(2))
        texts[side] = wording.unasserted(pair[side], random)
    elif draw < 0.25:
        *texts, holds = wording.about_both(pair.earlier, pair.later, random)
    elif draw < 0.34:
        settings = random.sample(random.choice(wording.SETTINGS), 2)
        holds = random.random() < 0.3
        texts = [wording.within(pair[n], settings[0 if holds else n], random) for n in range(2)]
    else:
        return pair
    return Pair(*texts, holds and pair.conflict) if all(texts) else pair


def speakers(data: Path) -> Iterator[list[tuple[str, str]]]:
    """For each speaker in Multi-Session Chat, their facts, each with the turn that it was drawn from."""
    for chat in _rows(data / "facts" / "msc.jsonl"):
        for turns in (chat["turns"][::2], chat["turns"][1::2]):
            yield [(fact.rstrip("."), turn["text"]) for turn in turns for fact in sentences(turn["facts"])]


def chatted(data: Path, random: Random) -> Iterator[Pair]:
    """What one speaker says in a chat agrees with itself, and conflicts with the denial of a fact drawn from it."""
    for facts in speakers(data):
        for fact, turn in facts:
            said = max(sentences(turn), key=lambda sentence: len(_words(sentence) & _words(fact)))
            other, other_turn = random.choice(facts)
            nearest = max(facts, key=lambda near: (near[0] != fact) * len(_words(near[0]) & _words(fact)))[0]
            found = [(fact, nearest, False), (said, random.choice(sentences(other_turn)), False), (fact, said, False)]
            if denial := english.denial(fact, random):
                found.append((denial, said if _words(said) & _words(fact) else fact, True))
                if not _words(other) & _words(fact):
                    found.append((denial, other, False))
            for *texts, conflict in found:
                yield Pair(*(english.dress(text, random) for text in random.sample(texts, 2)), conflict)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n+", text.strip()) if len(sentence) > 1] or [text][
        : bool(text)
    ]


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())} - {"have", "like", "love", "that", "with"}


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def mixture(data: Path, matters: Sequence[Matter], languages: Sequence[str], count: int, random: Random) -> list[Pair]:
    """About `count` pairs to fit on."""
    pairs: list[Pair] = []
    if "zh" in languages:
        pairs += written([matter for matter in matters if matter.language == "zh"], count // 2, random)
        pairs += random.choices(split(labelled(data, "cdconv-zh"))[0], k=min(count // 20, 5000))
    left = count - len(pairs)
    pairs += written([matter for matter in matters if matter.language == "en"], left * 72 // 100, random)
    pairs += random.choices(split(labelled(data, "dnli"))[0], k=min(left * 14 // 100, 30_000))
    return pairs + random.choices(list(chatted(data, random)), k=count - len(pairs))


def finishing(matters: Sequence[Matter], count: int, random: Random) -> list[Pair]:
    """A second round for the multilingual adapter: mostly Chinese, with the largest tables drawn most."""
    in_chinese = [matter for matter in matters if matter.language == "zh"]
    largest = [matter for matter in in_chinese if matter.weight > 3.3]
    rounds = ((largest, count // 2), (in_chinese, count // 4), (matters, count // 4))
    return [pair for among, size in rounds for pair in written(among, size, random)]
