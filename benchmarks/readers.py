"""Time each reader on a small and a large generated export.

python -m benchmarks.readers [--messages 100000] [--chatgpt-mb 1024]
"""

import argparse
import csv
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from threadkeep.formats.exports import read
from threadkeep.model.chats import Chat
from threadkeep.model.imports import ImportOptions

SMALL = 100
START = datetime(2025, 1, 13, tzinfo=UTC)
NAMES = ("Zoë Hart", "Ravi Menon")
ROLES = ("user", "assistant")
TEXT = "I'll bring the projector on Thursday if somebody else can book the room 🙂"


class Line(NamedTuple):
    n: int
    side: int
    time: datetime
    text: str


def lines(count: int, text: str = TEXT) -> Iterator[Line]:
    return (Line(n, n % 2, START + timedelta(minutes=5 * n), f"{text} ({n})") for n in range(count))


def conversations(said: Iterable[Line]) -> Iterator[list[Line]]:
    return (list(chat) for _, chat in groupby(said, lambda line: line.n // 20))


def write_list(path: Path, items: Iterable[Any], before: str = "", after: str = "") -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{before}[")
        file.writelines(f"{',' if index else ''}{json.dumps(item)}" for index, item in enumerate(items))
        file.write(f"]{after}")


def groupchat(path: Path, said: Iterable[Line]) -> None:
    meta = {"name": "Benchmark", "user_details": {name: {"full_name": name} for name in NAMES}}
    messages = (
        {"message_id": str(n), "create_time": at.isoformat(), "sender": NAMES[side], "content": text}
        for n, side, at, text in said
    )
    write_list(path, messages, f'{{"conversation_meta": {json.dumps(meta)}, "conversation_list": ', "}")


def chatgpt(path: Path, said: Iterable[Line]) -> None:
    def node(line: Line) -> dict[str, Any]:
        message = {
            "id": str(line.n),
            "author": {"role": ROLES[line.side], "name": None, "metadata": {}},
            "create_time": line.time.timestamp(),
            "content": {"content_type": "text", "parts": [line.text]},
            "status": "finished_successfully",
            "metadata": {"model_slug": "model", "citations": [], "finish_details": {"type": "stop"}},
            "recipient": "all",
        }
        return {"id": str(line.n), "parent": str(line.n - 1), "children": [str(line.n + 1)], "message": message}

    chats = (
        {"id": f"c{chat[0].n}", "mapping": {line.n: node(line) for line in chat}, "current_node": str(chat[-1].n)}
        for chat in conversations(said)
    )
    write_list(path, chats)


def claude(path: Path, said: Iterable[Line]) -> None:
    def message(line: Line) -> dict[str, Any]:
        words = {"text": line.text, "content": [{"type": "text", "text": line.text}]}
        sender = ("human", "assistant")[line.side]
        return {"uuid": str(line.n), "sender": sender, "created_at": line.time.isoformat(), **words}

    chats = ({"uuid": f"c{chat[0].n}", "chat_messages": list(map(message, chat))} for chat in conversations(said))
    write_list(path, chats)


def slack(path: Path, said: Iterable[Line]) -> None:
    (path / "general").mkdir(parents=True)
    write_list(path / "users.json", ({"id": f"U{side}", "real_name": name} for side, name in enumerate(NAMES)))
    write_list(path / "channels.json", [{"id": "C1", "name": "general", "members": ["U0", "U1"]}])
    for day, group in groupby(said, lambda line: line.time.date()):
        messages = (
            {"type": "message", "user": f"U{side}", "ts": f"{at.timestamp():.6f}", "text": f"<@U0> {text}"}
            for _, side, at, text in group
        )
        write_list(path / "general" / f"{day}.json", messages)


def telegram(path: Path, said: Iterable[Line]) -> None:
    messages = (
        {"id": n, "type": "message", "date": at.isoformat()[:19], "date_unixtime": f"{at.timestamp():.0f}"}
        | {"from": NAMES[side], "from_id": f"user{side}", "text": text, "text_entities": [{"text": text}]}
        for n, side, at, text in said
    )
    write_list(path, messages, '{"name": "Benchmark", "type": "private_supergroup", "id": 1, "messages": ', "}")


def discord(path: Path, said: Iterable[Line]) -> None:
    messages = (
        {"id": str(n), "type": "Default", "timestamp": at.isoformat(), "content": text, "mentions": []}
        | {"author": {"id": str(side), "name": NAMES[side], "isBot": False}, "attachments": [], "embeds": []}
        for n, side, at, text in said
    )
    write_list(path, messages, '{"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": ', "}")


def whatsapp(path: Path, said: Iterable[Line]) -> None:
    path.write_text("".join(f"{at:%d/%m/%Y, %H:%M} - {NAMES[side]}: {text}\n" for _, side, at, text in said), "utf-8")


def webvtt(path: Path, said: Iterable[Line]) -> None:
    def cue(line: Line) -> str:
        start = f"{line.n // 3600:02}:{line.n // 60 % 60:02}:{line.n % 60:02}"
        return f"{start}.000 --> {start}.900\n<v {NAMES[line.side]}>{line.text}</v>\n\n"

    path.write_text("WEBVTT\n\n" + "".join(map(cue, said)), "utf-8")


def jsonl(path: Path, said: Iterable[Line]) -> None:
    records = ({"role": ROLES[side], "content": text, "timestamp": at.isoformat()} for _, side, at, text in said)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")


def table(path: Path, said: Iterable[Line]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((NAMES[side], f"{at:%d.%m.%Y %H:%M}", text) for _, side, at, text in said)
        csv.writer(file).writerows([("sender", "time", "text"), *rows])


def mem0(path: Path, said: Iterable[Line]) -> None:
    memories = (
        {"id": str(n), "memory": text, "user_id": NAMES[side], "categories": ["work"], "created_at": at.isoformat()}
        for n, side, at, text in said
    )
    write_list(path, memories, '{"results": ', "}")


Writer = Callable[[Path, Iterable[Line]], None]
WRITERS: list[Writer] = [
    groupchat, chatgpt, claude, slack, whatsapp, telegram, discord, webvtt, jsonl, table, mem0,
]  # fmt: skip


def parse(path: Path) -> int:
    items = read(path, ImportOptions(scene="group_chat"))
    return sum(len(item.messages) if isinstance(item, Chat) else 1 for item in items)


def store(path: Path) -> int:
    from threadkeep import Threadkeep  # here, so that the engine is no part of a reader's peak
    from threadkeep.engine.imports import import_export

    with Threadkeep(path.with_suffix(".db"), background=False) as keep:
        return import_export(keep.engine, path, ImportOptions(user="me"), wait=False).added


def measure(job: Callable[[Path], int], path: Path, expected: int, rounds: int) -> tuple[float, float]:
    """Messages a second of CPU time, in the best round, and the process's peak memory in MB."""
    best = float("inf")
    for _ in range(rounds):
        began = time.process_time()
        count = job(path)
        best = min(best, time.process_time() - began)
        if count != expected:
            raise SystemExit(f"{path.name}: got {count} messages of {expected}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return expected / best, peak / (2**20 if sys.platform == "darwin" else 2**10)


def run(job: Callable[[Path], int], writer: Writer, count: int, rounds: int = 1, text: str = TEXT) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / writer.__name__
        # Fresh processes, so that the peak is the job's alone.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            pool.submit(write, writer, path, count, text).result()
            size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / 2**20
            rate, peak = pool.submit(measure, job, path, count, rounds).result()
    return f"{writer.__name__:10} {count:9,} messages {size:8.1f} MB {rate:9,.0f} a second {peak:5.0f} MB peak"


def write(writer: Writer, path: Path, count: int, text: str) -> None:
    writer(path, lines(count, text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000, help="in the large file")
    parser.add_argument("--chatgpt-mb", type=int, help="only store a ChatGPT export of this size, with no extraction")
    arguments = parser.parse_args()
    if arguments.chatgpt_mb:
        print(run(store, chatgpt, arguments.chatgpt_mb * 2**20 // 2080, 1, TEXT * 20))
        return
    for writer in WRITERS:
        print(run(parse, writer, SMALL, 5), run(parse, writer, arguments.messages), sep="\n", flush=True)


if __name__ == "__main__":
    main()
