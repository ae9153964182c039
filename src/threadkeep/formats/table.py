"""CSV with a message in each row, as programs write it and as spreadsheets save it again."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from threadkeep.formats.conversations import Conversation, Entry, LeftOut
from threadkeep.formats.files import MAX_HELD, File
from threadkeep.formats.people import Sender, by_role
from threadkeep.formats.times import Clock, date_order
from threadkeep.model.chats import Scene
from threadkeep.model.imports import ImportOptions

# The names that each column goes by, without case, spaces or punctuation. The first one found wins.
_NAMES = {
    "sender": "sender sendername from author speaker username user name senderid userid role 发送者 发送人",
    "text": "text content message messagetext body msg 内容 消息",
    "time": "timestamp datetime createtime createdat sentat time ts sent 时间 发送时间",
    "date": "date day 日期",
    "role": "role",
    "thread": "conversation conversationid channel chat chatid group groupid room",
}
_HEADER_WITHIN = 20
_TIME_OF_DAY = re.compile(r"\D{0,3}\d{1,2}[:.]\d\d(?![./-]\d{4})")


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]


def missing_columns(head: str) -> list[str]:
    """Of the columns that a table needs, those that its likeliest header lacks."""
    best = max((header.columns for header in _candidates(head)), key=len, default={})
    return [name for name in ("sender", "text") if name not in best]


def read(file: File, options: ImportOptions) -> Iterator[Conversation]:
    text = file.text()
    if not (header := _header(text)):
        raise file.invalid("line 1", "expected a header with sender, time and text columns")
    if "time" not in header.columns and "date" not in header.columns:
        raise file.invalid(f"line {header.line}", "expected a column named time, timestamp or date")
    threads: defaultdict[str, list[Entry | LeftOut]] = defaultdict(list)
    for line, row in _rows(file, text, header):
        threads[row.get("thread", "")].append(_entry(file, f"line {line}", row))
    messages = [entry for entries in threads.values() for entry in entries if isinstance(entry, Entry)]
    order = options.date_order or date_order(entry.time for entry in messages)
    scene: Scene | None = "assistant" if any(entry.sender.assistant for entry in messages) else options.scene
    if scene is None:
        raise file.invalid("", "a table doesn't say what kind of chat it is: give --scene assistant or group_chat")
    for name, entries in threads.items():
        oldest_first = entries[::-1] if _newest_first(entries, Clock(order=order)) else entries
        yield Conversation("csv", file, oldest_first, name or file.path.stem, scene=scene, date_order=order, label=name)


def _header(text: str) -> _Header | None:
    return next((header for header in _candidates(text) if {"sender", "text"} <= header.columns.keys()), None)


def _candidates(text: str) -> Iterator[_Header]:
    """Looking for the header under each delimiter also passes over a title and Excel's `sep=;`."""
    for number, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [re.sub(r"\([^()]*\)|[\W_]", "", cell).lower() for cell in cells]
            columns = {
                column: names.index(found[0])
                for column, known in _NAMES.items()
                if (found := [name for name in known.split() if name in names])
            }
            yield _Header(number, delimiter, cells, columns)


def _rows(file: File, text: str, header: _Header) -> Iterator[tuple[int, dict[str, str]]]:
    csv.field_size_limit(MAX_HELD)
    body = io.StringIO("".join(text.split("\n", header.line)[header.line :]))
    rows = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line, width = header.line + 1, len(header.cells)
    try:
        for cells in rows:
            if "".join(cells[width:]).strip():
                raise file.invalid(f"line {line}", "has more cells than the header: put the text in double quotes")
            if "".join(cells).strip() and cells != header.cells:
                yield line, {name: cells[at].strip() for name, at in header.columns.items() if at < len(cells)}
            line = header.line + rows.line_num + 1
    except csv.Error:
        raise file.invalid(f"line {line}", "a quoted cell isn't closed, or a quote inside it isn't doubled") from None


def _entry(file: File, place: str, row: dict[str, str]) -> Entry | LeftOut:
    name, role = row.get("sender", ""), row.get("role", "")
    if not row.get("text"):
        return LeftOut.NO_TEXT
    if (role or name).lower() in ("system", "tool"):
        return LeftOut.MACHINERY
    if not name:
        raise file.invalid(place, "expected a sender")
    plainly_a_role = name.lower() in ("user", "assistant") or name == role
    sender = by_role(name) if plainly_a_role else by_role(role, name)
    date, time = row.get("date", ""), row.get("time", "")
    moment = f"{date} {time}" if date and _TIME_OF_DAY.match(time) and time not in date else time or date
    return Entry(place, moment, sender or Sender(name=name), row["text"])


def _newest_first(entries: list[Entry | LeftOut], clock: Clock) -> bool:
    times = [entry.time for entry in entries if isinstance(entry, Entry)]
    with suppress(ValueError):  # reported later, with its line
        return bool(times) and clock.read(times[0]) > clock.read(times[-1])
    return False
