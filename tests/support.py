"""Inputs and checks that many tests share."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from threadkeep.server import serving

DATA = Path(__file__).parents[1] / "data"
MONDAY = datetime(2025, 3, 3, 9, tzinfo=UTC)


def sample(name):
    return json.loads((DATA / f"{name}.json").read_bytes())


def chat(group_id, *lines, start=MONDAY, first_id=0):
    """A GroupChatFormat document from lines such as "ada: Hello", a minute apart. The sender `bot` is an assistant."""
    said = [line.split(": ", 1) for line in lines]
    people = {sender: {"full_name": sender.capitalize()} for sender, _ in said}
    if "bot" in people:
        people["bot"]["role"] = "assistant"
    messages = [
        {
            "message_id": f"m{number}",
            "create_time": (start + timedelta(minutes=number)).isoformat(),
            "sender": sender,
            "content": text,
        }
        for number, (sender, text) in enumerate(said, first_id)
    ]
    meta = {"group_id": group_id, "name": "A chat", "user_details": people}
    return {"conversation_meta": meta, "conversation_list": messages}


def texts(found):
    """The texts of a page of memories, or of a recall's hits."""
    return [memory.text for memory in (found.hits if hasattr(found, "hits") else found.memories)]


def bytes_on_disk(sqlite_file):
    """All of a SQLite database's files, in lower case."""
    path = Path(sqlite_file)
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*")).lower()


@contextmanager
def served(keep):
    """The address of a real server on this `Threadkeep`'s database."""
    with serving.listening(keep.engine, "127.0.0.1", 0) as listener:
        server = serving.server(keep.engine)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
