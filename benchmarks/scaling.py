"""What PostgreSQL costs beside SQLite, what a second worker gains, and what a message takes.

python -m benchmarks.scaling CHAT...      bytes and CPU time for each message of these GroupChatFormat files
python -m benchmarks.failover ratios      the two timings; they need a quiet machine with two cores or more
"""

import argparse
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import text

from benchmarks.cluster import Cluster
from benchmarks.processes import command, kill, sample_chat, start, wait_until
from threadkeep import Threadkeep
from threadkeep.engine import archive, status
from threadkeep.store import jobs
from threadkeep.store.transaction import Transaction

GROUPS = 40  # of 109 messages
ROUNDS, RECALLS = 2, 600


def ratios(cluster: Cluster, folder: Path) -> None:
    rates: dict[int, list[float]] = {1: [], 2: []}
    for workers in (1, 2) * ROUNDS:
        url = cluster.url(cluster.create())
        rates[workers].append(_extraction_rate(url, workers, folder / "log"))
    one, two = (statistics.mean(each) for each in rates.values())
    print(f"Messages a second: one worker {one:.0f}, two {two:.0f}, ratio {two / one:.2f}")
    with Threadkeep(url, background=False) as postgres, _copy(postgres, folder) as sqlite:
        slow, fast = _recall_medians([postgres, sqlite])
    print(f"Recall p50: SQLite {fast:.2f} ms, PostgreSQL {slow:.2f} ms, ratio {slow / fast:.2f}")


def _extraction_rate(url: str, workers: int, log: Path) -> float:
    """Each worker is confined to one core, and has loaded its models before the clock starts."""
    with Threadkeep(url, background=False) as keep:

        def is_idle() -> bool:
            with keep.engine.database.connect() as connection:
                return not any(jobs.whole_queue(connection).model_dump().values())

        def unread() -> int:
            return sum(group.pending for group in keep.groups(limit=500).groups)

        cores = sorted(os.sched_getaffinity(0))[:workers]
        running = [start(command, ["worker", "--db", url], log, core) for core in cores]
        try:
            for copy in range(4):
                keep.import_chat(sample_chat(copy), "group_chat", wait=False)
            wait_until(is_idle)
            for copy in range(4, GROUPS):
                keep.import_chat(sample_chat(copy), "group_chat", wait=False)
            waiting, began = unread(), time.perf_counter()
            wait_until(is_idle)
            return waiting / (time.perf_counter() - began)
        finally:
            for process in running:
                kill(process)


def _copy(keep: Threadkeep, folder: Path) -> Threadkeep:
    copy = Threadkeep(folder / "copy.db", background=False)
    with tempfile.TemporaryFile() as file:
        archive.export(keep.engine, file)
        file.seek(0)
        archive.restore(copy.engine, file)
    return copy


def _recall_medians(keeps: Sequence[Threadkeep]) -> list[float]:
    """Warm recalls in turn on each database, so that both see the same machine. No query is asked twice."""
    said = sample_chat(0)["conversation_list"]
    times: list[list[float]] = [[] for _ in keeps]
    for number in range(RECALLS + 100):
        message = said[number % len(said)]
        for which, keep in enumerate(keeps):
            query = f"{' '.join(message['content'].split()[:8])} {number * len(keeps) + which}?"
            began = time.perf_counter()
            keep.recall(query, user_id=message["sender"])
            times[which].append((time.perf_counter() - began) * 1000)
    return [statistics.median(each[100:]) for each in times]


def capacity(chats: Sequence[Path]) -> None:
    """The server's CPU time is all of it, from start to stop, less that of a server that was only migrated."""
    with tempfile.TemporaryDirectory() as folder:
        before = _children_seconds()
        with Cluster() as cluster:
            Threadkeep(cluster.url(cluster.create()), background=False).close()
        idle = _children_seconds() - before
        with Cluster() as cluster, Threadkeep(cluster.url(cluster.create()), background=False) as keep:
            empty = _table_bytes(keep)
            keep.engine.encoders.get(keep.engine.encoders.english_id)
            locked, began = _time_writes(keep), time.process_time()
            for number, chat in enumerate(chats):
                keep.import_chat(sample_chat(number, source=chat), "group_chat")
            seconds, counts = time.process_time() - began, status.status(keep.engine).memories
            writing = sum(locked)
            sizes = {"PostgreSQL": _table_bytes(keep) - empty}
            for number in range(len(chats)):
                keep.recall("What happened?", group_id=f"group-{number}")
            sizes["index cache"] = keep.engine.indexes.nbytes
            _copy(keep, Path(folder)).close()
            sizes["SQLite"] = Path(folder, "copy.db").stat().st_size
            keep.compact()
            sizes["PostgreSQL, compacted"] = _table_bytes(keep) - empty
            keep.close()
            time.sleep(0.5)  # the server counts a connection's time once it has ended
        server_seconds = _children_seconds() - before - 2 * idle
    messages = counts["message"]
    print(counts)
    print("Bytes a message:", {name: round(size / messages) for name, size in sizes.items()})
    spent = {"Threadkeep": seconds, "of which under the project's lock": writing, "PostgreSQL": server_seconds}
    print("Milliseconds of CPU a message:", {name: round(each / messages * 1000, 2) for name, each in spent.items()})


def _time_writes(keep: Threadkeep) -> list[float]:
    """From now on, the CPU time of each transaction that holds the project's lock."""
    times, write = [], keep.engine.database.write

    @contextmanager
    def timed(*arguments: Any, **options: Any) -> Iterator[Transaction]:
        began = time.thread_time()
        with write(*arguments, **options) as db:
            yield db
        times.append(time.thread_time() - began)

    keep.engine.database.write = timed
    return times


def _table_bytes(keep: Threadkeep) -> int:
    with keep.engine.database.connect() as connection:
        return int(connection.scalar(text("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")))


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chats", nargs="+", type=Path)
    capacity(parser.parse_args().chats)
