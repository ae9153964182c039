"""Text as the token ids that an encoder reads."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Protocol

# In order of preference: for the same ids, the first takes 300 MB less memory.
FILES = SENTENCEPIECE, WORDPIECE = "sentencepiece.bpe.model", "tokenizer.json"


class Tokenizer(Protocol):
    first: int  # the special tokens around a passage
    last: int

    def ids(self, text: str) -> list[int]:
        """With no special tokens, even if the text spells one."""

    def positions(self, text: str, offsets: Sequence[int]) -> list[int]:
        """How many tokens come before each of these ascending character offsets."""


class WordPieces:
    def __init__(self, path: Path) -> None:
        import tokenizers

        tokenizer = tokenizers.Tokenizer.from_file(path)
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self.first, self.last = self._tokenizer.encode("").ids

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids

    def positions(self, text: str, offsets: Sequence[int]) -> list[int]:
        # The library gives no offsets. Counting is exact wherever an offset lies between words.
        return list(accumulate(len(self.ids(text[start:end])) for start, end in pairwise([0, *offsets])))


class SentencePieces:
    """XLM-RoBERTa's vocabulary, which is SentencePiece's moved up by one to make room for its special tokens."""

    first, last, _unknown = 0, 2, 3

    def __init__(self, path: Path) -> None:
        import sentencepiece

        self._processor = sentencepiece.SentencePieceProcessor(model_file=str(path))

    def ids(self, text: str) -> list[int]:
        return [piece + 1 if piece else self._unknown for piece in self._processor.encode(text)]

    def positions(self, text: str, offsets: Sequence[int]) -> list[int]:
        ends = [end for _, end in self._processor.encode(text, return_type="offset_mapping")["offsets"]]
        return [bisect_right(ends, offset) for offset in offsets]


def load_tokenizer(folder: Path) -> Tokenizer:
    if (folder / SENTENCEPIECE).exists():
        return SentencePieces(folder / SENTENCEPIECE)
    return WordPieces(folder / WORDPIECE)


def side_by_side(tokenizer: Tokenizer, first: list[int], second: list[int]) -> tuple[list[int], list[int]]:
    """Two texts as one row of ids, and each token's type: odd on the second side, over 1 if both sides have it."""
    types = [0, *(2 * (token in second) for token in first), 0, *(1 + 2 * (token in first) for token in second), 1]
    return [tokenizer.first, *first, tokenizer.last, *second, tokenizer.last], types
