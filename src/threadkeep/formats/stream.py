"""Walking a JSON file that is larger than memory, one value at a time.

The standard decoder does all the parsing. Unlike ijson's, it reports a line and column, and it survives the halved
emoji that real exports hold.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeVar

import orjson
from pydantic import ValidationError

from threadkeep.errors import InvalidInput
from threadkeep.formats.documents import Shape, folded, problems_of, storable
from threadkeep.formats.files import MAX_HELD, File

CHUNK = 2**18

_DECODER = json.JSONDecoder(strict=False)
_TOKEN = re.compile(r"[^ \t\n\r]")
_LONGEST_TOKEN = 32  # a number, literal or escape this close to the end of the buffer may be cut off

S = TypeVar("S", bound=Shape)


class Stream:
    """A cursor. After each step of `fields` or `items`, the caller reads or walks exactly one value."""

    def __init__(self, file: File, text: IO[str]) -> None:
        self.file = file
        self._text = text
        self._buffer = ""
        self._at = 0
        self._counted, self._line, self._column = 0, 1, 1  # a position in the buffer, and its place in the file

    def peek(self) -> str:
        """The first character of what comes next; empty at the end of the file."""
        while not (token := _TOKEN.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._read_more():
                return ""
        self._at = token.start()
        return token[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut_off = self._near_end(error.pos) or error.msg.startswith("Unterminated")
                if not (cut_off and self._read_more()):
                    raise self._broken(error.pos, error.msg) from None
            except (RecursionError, ValueError):
                raise self._invalid(self._at, "is nested too deeply, or holds a number that is too long") from None
            else:
                if not (self._near_end(end) and self._read_more()):
                    self._at = end
                    return _cleaned(value)

    def items(self) -> Iterator[int]:
        return self._members("[", "]")

    def values(self) -> Iterator[Any]:
        return (self.value() for _ in self.items())

    def fields(self) -> Iterator[str]:
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._broken(self._at, "Expecting a key in double quotes")
            key = self.value()
            self._take(":")
            yield key

    def records(self, wrappers: Collection[str]) -> Iterator[tuple[str, Any]]:
        """Every record and its place, whether they come in a list, under a wrapper's key or one after another."""
        while start := self.peek():
            place = f"line {self.line}"
            if start == "[":
                yield from ((f"[{index}]", self.value()) for index in self.items())
                continue
            record, wrapped = {}, False
            for key in self.fields():
                if key in wrappers and self.peek() == "[":
                    wrapped = True
                    yield from ((f"{key}[{index}]", self.value()) for index in self.items())
                else:
                    record[key] = self.value()
            if not wrapped:
                yield place, record

    def with_messages(self, needed: Collection[str]) -> Iterator[tuple[dict[str, Any], Iterator[Any]]]:
        """Yields once: an object's other keys, and its `messages`, which stream if the needed keys came first."""
        head: dict[str, Any] = {}
        streamed = False
        for key in self.fields():
            if key != "messages":
                head[key] = self.value()
            elif streamed := all(name in head for name in needed):
                yield head, self.values()
            else:
                head[key] = list(self.values())
        if not streamed:
            yield head, iter(head.pop("messages", ()))

    def finish(self) -> None:
        if self.peek():
            raise self._broken(self._at, "Extra data")

    @property
    def line(self) -> int:
        self._count_to(self._at)
        return self._line

    def _members(self, opening: str, closing: str) -> Iterator[int]:
        self._take(opening)
        index = 0
        while self.peek() != closing:
            if index:
                self._take(",")
            yield index
            index += 1
        self._take(closing)

    def _take(self, character: str) -> None:
        found = self.peek()
        if found != character:
            raise self._broken(self._at, f"Expecting '{character}'" if found else "The file ends too early")
        self._at += 1

    def _near_end(self, position: int) -> bool:
        return position > len(self._buffer) - _LONGEST_TOKEN

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        if held >= MAX_HELD:
            raise self._invalid(self._at, f"one conversation or other value may hold {MAX_HELD >> 20} MB")
        # Growing by a factor keeps the repeated decoding of one huge value linear.
        if more := self._text.read(min(max(CHUNK, 3 * held), MAX_HELD - held)):
            self._count_to(self._at)
            self._buffer, self._at, self._counted = self._buffer[self._at :] + more, 0, 0
        return bool(more)

    def _count_to(self, position: int) -> None:
        if lines := self._buffer.count("\n", self._counted, position):
            self._line += lines
            self._column = position - self._buffer.rindex("\n", self._counted, position)
        else:
            self._column += position - self._counted
        self._counted = position

    def _broken(self, position: int, message: str) -> InvalidInput:
        return self._invalid(position, f"not valid JSON: {message}")

    def _invalid(self, position: int, message: str) -> InvalidInput:
        self._count_to(position)
        return self.file.invalid(f"line {self._line}, column {self._column}", message)


@contextmanager
def streamed(file: File) -> Iterator[Stream]:
    with file.open() as text:
        yield Stream(file, text)


def checked(shape: type[S], value: object, file: File, place: str) -> S:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise file.invalid_at(folded(problems_of(error, place))) from None


def _cleaned(value: Any) -> Any:
    try:
        orjson.dumps(value)  # far quicker than looking for half a surrogate pair ourselves
    except orjson.JSONEncodeError:
        return storable(value)
    return value
