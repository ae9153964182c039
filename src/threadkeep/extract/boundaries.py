"""Where one topic ends and the next begins."""

from collections.abc import Sequence
from datetime import timedelta

from threadkeep.language.vectors import Vectors
from threadkeep.language.words import count_tokens
from threadkeep.model.claims import Turn

LOOKAHEAD = 3
MAX_CELL = 50
MAX_TOKENS = 8192


def cut(turns: Sequence[Turn], vectors: Vectors, encoder_name: str) -> list[int]:
    """The indexes that open a new MemCell: after a silence, or when a cell is full."""
    cuts, first, tokens = [], 0, 0
    for index, turn in enumerate(turns):
        tokens += (size := count_tokens(turn.text))
        full = index - first >= MAX_CELL or tokens > MAX_TOKENS
        if index > first and (full or turn.time - turns[index - 1].time > timedelta(hours=1)):
            cuts.append(index)
            first, tokens = index, size
    return cuts
