"""A meeting's transcript in WebVTT, with speakers as voice tags (Teams) or as `Name:` before the words (Zoom)."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from threadkeep.formats.conversations import Conversation, Entry
from threadkeep.formats.files import File
from threadkeep.formats.people import Sender

_MAX_JOINED = 600

_TIMING = re.compile(r"\s*(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"<[^<>]*>")
_LABEL = re.compile(r"([^:：\n!?]{1,60})(?::\s|：)")
_RECORDED = re.compile(r"(GMT)?(\d{4})-?(\d\d)-?(\d\d)(?:[-_ T](\d\d)[-.:]?(\d\d)(?:[-.:]?(\d\d))?)?(?!\d)")


class _Cue(NamedTuple):
    line: int
    offset: timedelta
    speaker: str | None
    text: str


def read(file: File) -> Iterator[Conversation]:
    cues = list(_cues(file))
    # Without voice tags, a label names the speaker only where most cues have one: "Note: ..." is just speech.
    if not any(cue.speaker for cue in cues) and 2 * sum(bool(_LABEL.match(cue.text)) for cue in cues) >= len(cues):
        cues = [_labelled(cue) for cue in cues]
    recorded = _recorded(file.path.name)
    start = recorded or file.modified
    entries = (
        Entry(f"line {cue.line}", start + cue.offset, Sender(name=cue.speaker), cue.text) for cue in _joined(cues)
    )
    yield Conversation("webvtt", file, entries, file.path.stem, undated=recorded is None)


def _cues(file: File) -> Iterator[_Cue]:
    lines = file.text().split("\n")
    if not any("-->" in line or line.startswith("WEBVTT") for line in lines):
        raise file.invalid("line 1", "expected WEBVTT")
    for number, line in enumerate(lines, 1):
        if "-->" not in line:
            continue
        if not (timing := _TIMING.match(line)):
            raise file.invalid(f"line {number}", "expected a cue's times, such as 00:01:02.000 --> 00:01:05.000")
        hours, minutes, seconds, milliseconds = (int(part or 0) for part in timing.groups())
        offset = timedelta(hours=hours, minutes=minutes, seconds=seconds, milliseconds=milliseconds)
        end = number
        while end < len(lines) and lines[end].strip() and "-->" not in lines[end]:
            end += 1
        pieces = [None, *_VOICE.split(" ".join(lines[number:end]))]
        for speaker, marked in zip(pieces[::2], pieces[1::2], strict=True):
            if text := _plain(marked):
                yield _Cue(number, offset, _plain(speaker) or None, text)


def _plain(marked: str | None) -> str:
    return " ".join(html.unescape(_TAG.sub("", marked or "")).split())


def _labelled(cue: _Cue) -> _Cue:
    label = _LABEL.match(cue.text)
    return cue._replace(speaker=label[1].strip(), text=cue.text[label.end() :]) if label else cue


def _joined(cues: list[_Cue]) -> list[_Cue]:
    """Captions break wherever the screen is full, and a sentence must stay in one message."""
    joined: list[_Cue] = []
    for cue in cues:
        last = joined[-1] if joined else None
        unfinished = last and len(last.text) < _MAX_JOINED and not last.text.endswith(tuple('.!?"”。！？'))
        if last and unfinished and cue.speaker in (last.speaker, None):
            joined[-1] = last._replace(text=f"{last.text} {cue.text}")
        else:
            joined.append(cue)
    return joined


def _recorded(name: str) -> datetime | None:
    """Cues count from the start of the meeting, and only the file's name can say when that was."""
    if found := _RECORDED.search(name):
        utc, year, month, day, hour, minute, second = found.groups("00")
        with suppress(ValueError):
            start = datetime.fromisoformat(
                f"{year}-{month}-{day}T{hour}:{minute}:{second}{'Z' if utc == 'GMT' else ''}"
            )
            return start if 2000 <= start.year < 2100 else None
    return None
