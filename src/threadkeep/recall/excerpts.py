"""Cutting a long text to the sentences that bear on a question."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Set

from threadkeep.language.sentences import sentences
from threadkeep.language.words import count_tokens, terms

GAP = "…"
_GAP_TOKENS = count_tokens(f" {GAP} ")
_NEIGHBOUR_SHARE = 0.4
_PIECE = 240  # characters; a longer sentence, such as pasted data, is chosen from in pieces
_MOST_CHARACTERS_IN_A_TOKEN = 4


def excerpt(text: str, wanted: Set[str], budget: int) -> str:
    """At most `budget` tokens: the sentences with the wanted terms, then those beside them, then the opening ones."""
    pieces = [piece for start, end in sentences(text) for piece in _pieces(text[start:end])]
    order = _by_worth(pieces, wanted)
    chosen: set[int] = set()
    left = budget - _GAP_TOKENS
    for number in order:
        cost = count_tokens(pieces[number]) + (1 if {number - 1, number + 1} & chosen else _GAP_TOKENS)
        if cost <= left:
            chosen.add(number)
            left -= cost
        elif not chosen:
            return _shortened(pieces[number], budget)
    shown = (
        piece if number in chosen else GAP
        for number, piece in enumerate(pieces)
        if number in chosen or number - 1 in chosen or not number
    )
    return " ".join(shown)


def _pieces(sentence: str) -> list[str]:
    pieces, start = [], 0
    while len(sentence) - start > _PIECE:
        end = sentence.rfind(" ", start + _PIECE // 2, start + _PIECE) + 1 or start + _PIECE
        pieces.append(sentence[start:end].rstrip())
        start = end
    return [*pieces, sentence[start:]]


def _by_worth(pieces: list[str], wanted: Set[str]) -> list[int]:
    matched = [wanted & set(terms(piece)) for piece in pieces]
    spread = Counter(term for found in matched for term in found)
    worth = [0, *(math.fsum(1 / math.sqrt(spread[term]) for term in found) for found in matched), 0]
    return sorted(range(len(pieces)), key=lambda n: -worth[n + 1] - _NEIGHBOUR_SHARE * max(worth[n], worth[n + 2]))


def _shortened(piece: str, budget: int) -> str:
    lengths = range(min(len(piece), budget * _MOST_CHARACTERS_IN_A_TOKEN) + 1)
    fitting = bisect_right(lengths, budget, key=lambda length: count_tokens(piece[:length] + GAP))
    return piece[: max(fitting - 1, 0)] + GAP
