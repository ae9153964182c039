"""Telling a file's format from how it begins."""

from threadkeep.formats import table, whatsapp
from threadkeep.formats.files import File
from threadkeep.formats.stream import Stream, streamed
from threadkeep.model.imports import Format

_HEAD = 2**14
_MAX_DEPTH = 3

_KEYS: dict[str, Format] = {
    "conversation_meta": "groupchat",
    "conversation_list": "groupchat",
    "mapping": "chatgpt",
    "chat_messages": "claude",
    "guild": "discord",
    "memory": "mem0",
}
# Keys that mean something only together, such as those of one message.
_KEY_SETS: list[tuple[set[str], Format]] = [
    ({"role", "content"}, "jsonl"),
    ({"ts", "type"}, "slack"),
    ({"ts", "text"}, "slack"),
    ({"author", "timestamp", "content"}, "discord"),
    ({"date_unixtime"}, "telegram"),
    ({"date", "type", "id"}, "telegram"),
    ({"date", "from", "text"}, "telegram"),
    # An empty list of messages or memories leaves only these.
    ({"type", "id", "messages"}, "telegram"),
    ({"results"}, "mem0"),
]
_WRAPPERS = ("conversations", "messages", "results", "memories")


def format_of(file: File) -> Format | None:
    with file.open() as text:
        head = text.read(_HEAD).lstrip()
    if not head:
        raise file.invalid("", "the file is empty")
    if head.startswith("WEBVTT"):
        return "webvtt"
    if head.startswith("{") or (head.startswith("[") and head[1:].lstrip().startswith(("{", "]"))):
        with streamed(file) as stream:
            return _json_format(stream, 0)
    if not (missing := table.missing_columns(head)):
        return "csv"
    if whatsapp.recognise(head):
        return "whatsapp"
    # The name only chooses the words of the error.
    if file.path.suffix.lower() in (".csv", ".tsv"):
        raise file.invalid("", f"the header has no column named {' or '.join(missing)}")
    if file.path.suffix.lower() in (".json", ".jsonl") and not head.startswith("["):
        raise file.invalid("line 1", "not valid JSON: Expecting '{' or '['")
    return None


def _json_format(stream: Stream, depth: int) -> Format | None:
    if stream.peek() == "[" and next(stream.items(), None) is None:
        return None
    if stream.peek() != "{" or depth > _MAX_DEPTH:
        return None
    keys = set()
    for key in stream.fields():
        if key in _KEYS:
            return _KEYS[key]
        if key in ("chats", "left_chats") and stream.peek() == "{":  # ChatGPT's export has a list of that name
            return "telegram"
        if key not in _WRAPPERS or stream.peek() != "[":
            stream.value()
        elif next(stream.items(), None) is not None:
            return _json_format(stream, depth + 1)
        keys.add(key)
    return next((format_ for needed, format_ in _KEY_SETS if needed <= keys), None)
