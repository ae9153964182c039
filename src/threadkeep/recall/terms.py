"""What the index keeps of a text: a few counts, hashed terms and hashed labels. No word can be read back from it."""

import hashlib
import json
import string
import struct
from collections.abc import Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar
from zlib import crc32

from threadkeep.language.chinese import questions as chinese
from threadkeep.language.english import questions as english
from threadkeep.language.words import terms

_MARKS_TO_SPACE = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_FIRST_PERSON, _SECOND_PERSON, _TIME_WORDS, _REPLY_OPENERS = (
    frozenset(word.encode() for word in words)
    for words in (english.FIRST_PERSON, english.SECOND_PERSON, english.TIME_WORDS, english.REPLY_OPENERS)
)
_OPENING = 1000  # bytes; a long text shows what kind it is well before its end
_MOST = 255

Count = TypeVar("Count")  # of one text, or an array for many


class Traits(NamedTuple, Generic[Count]):
    """Stored as one byte each, in this order."""

    words: Count
    first_person: Count
    second_person: Count
    questions: Count
    ends_asking: Count
    time_words: Count
    capitals: Count  # words that may be names
    is_reply: Count


# A description is this header, then 32 bits for each term in the order of the text, then 64 for each label.
HEADER = struct.Struct(f"<{len(Traits._fields)}BI")  # the traits, and the number of terms


def describe(text: str, labels: Iterable[str] = ()) -> bytes:
    """All that the index needs from a text's words, so that loading it never tokenises."""
    hashes = hash_terms(terms(text))
    body = struct.pack(f"<{len(hashes)}I", *hashes)
    return HEADER.pack(*traits_of(text), len(hashes)) + body + b"".join(map(hash_label, labels))


def labels(
    *,
    tags: Iterable[str] = (),
    source: str | None = None,
    event_type: str | None = None,
    metadata: Mapping[str, Any] | None = None,
    session_id: str | None = None,
) -> list[str]:
    """What a note can be filtered by."""
    named = {"source": source, "event_type": event_type, "session": session_id}
    return [
        *(f"tag:{tag}" for tag in tags),
        *(f"{name}:{value}" for name, value in named.items() if value is not None),
        *(f"metadata:{json.dumps(entry, sort_keys=True)}" for entry in (metadata or {}).items()),
    ]


def hash_terms(found: Iterable[str]) -> list[int]:
    return [crc32(term.encode()) for term in found]


def hash_label(label: str) -> bytes:
    # Wider than a term's hash: a false match here would let a memory through a filter.
    return hashlib.blake2b(label.encode(errors="surrogatepass"), digest_size=8).digest()


def traits_of(text: str) -> Traits[int]:
    opening = text[:_OPENING].encode(errors="ignore").replace("’".encode(), b" ").translate(_MARKS_TO_SPACE)
    words = opening.lower().split()
    first, second = sum(map(_FIRST_PERSON.__contains__, words)), sum(map(_SECOND_PERSON.__contains__, words))
    size, timed = len(words), len(_TIME_WORDS.intersection(words))
    is_reply = bool(words) and words[0] in _REPLY_OPENERS
    if not opening.isascii():
        head = text[:_OPENING]
        size = max(size, (len(opening) - len(head)) // 3)  # a Chinese word is a character and a half, of three bytes
        first, second = first + head.count(chinese.FIRST_PERSON), second + head.count(chinese.SECOND_PERSON)
        timed += len(chinese.TIME_WORDS.findall(head))
        is_reply |= head.startswith(chinese.REPLY_OPENERS)
    return Traits(
        min(size, _MOST),
        min(first, _MOST),
        min(second, _MOST),
        min(text.count("?") + text.count("？"), _MOST),
        text.rstrip().endswith(("?", "？")),
        min(timed, _MOST),
        min(sum(map(bytes.istitle, opening.split())), _MOST),
        is_reply,
    )
