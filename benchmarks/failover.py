"""Does a crash lose or duplicate anything? Each run must end with the memories of an undisturbed one.

python -m benchmarks.failover load --faults 12      two servers and two workers on PostgreSQL, under mixed load
python -m benchmarks.failover kills --count 200     kill -9 during import, extraction, erasure and migration
python -m benchmarks.failover ratios                the two timings of benchmarks/scaling.py
"""

import argparse
import io
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, cycle, islice, takewhile
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import httpx

from benchmarks import scaling
from benchmarks.cluster import Cluster, free_port
from benchmarks.processes import command, expire_leases, forks, is_healthy, kill, sample_chat, start, wait_until
from threadkeep import Threadkeep
from threadkeep.engine import archive, maintenance, status

MESSAGES, AT_ONCE = 24, 6  # in each chat, and in each request
CLIENTS = 4
PARTS = ("worker 0", "postgres", "server 0", "worker 1", "server 1")
PHASES = ("import", "extraction", "erasure", "migration")
NOTE = "I keep bees in Zanzibar."


def remembered(keep: Threadkeep) -> dict[str, object]:
    """All that a run must end with. Ids differ between runs; the counts show a duplicate that a list would fold."""
    found: dict[str, object] = {"counts": status.status(keep.engine).memories}
    fields = {"kind", "text", "subject", "message_ids", "time", "start", "end"}
    for group in keep.groups(limit=500).groups:
        memories = keep.memories(group_id=group.group_id, limit=500).memories
        found[group.group_id] = sorted(memory.model_dump_json(include=fields) for memory in memories)
    return found


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: found {found}, and expected {wanted}")


def _slices(copy: int) -> list[dict[str, Any]]:
    return [sample_chat(copy, first, first + AT_ONCE) for first in range(0, MESSAGES, AT_ONCE)]


def _speaker(copy: int) -> str:
    return str(sample_chat(copy)["conversation_list"][0]["sender"])


def _requests(copy: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """One group's traffic. Sending any request twice is harmless, as a client does when it gets no answer."""
    user = {"user_id": _speaker(copy)}
    for number, document in enumerate(_slices(copy)):
        yield f"/v1/chats?scene=group_chat&flush={number == MESSAGES // AT_ONCE - 1}", document
        yield "/v1/recall", {"query": "When is the launch?", **user}
    yield "/v1/notes", {"text": NOTE, "client_ref": "bees", **user}
    if copy % 3 == 2:
        yield "/v1/flush", {"group_id": f"group-{copy}"}
        yield "/v1/erase", user


def _send(client: httpx.Client, ports: list[int], copy: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    servers = cycle(ports[:: 1 if copy % 2 else -1])
    for path, body in _requests(copy):

        def answered(path: str = path, body: object = body) -> bool:
            with suppress(httpx.TransportError):
                response = client.post(f"http://127.0.0.1:{next(servers)}{path}", json=body)
                if response.status_code != 503:
                    tally["acknowledged"] += 1
                    return response.raise_for_status().is_success
            tally["sent again"] += 1
            return False

        wait_until(answered)
    return tally


def _settled(keep: Threadkeep) -> dict[str, object]:
    """Leave the rest to the workers."""
    wait_until(lambda: not any(status.status(keep.engine).queue.model_dump().values()))
    return remembered(keep)


def mixed_load(cluster: Cluster, folder: Path, faults: int, seed: int, hasten: bool = False) -> Counter[str]:
    """Kill each part in turn while clients write, read and erase. To `hasten` is not to wait for leases to run out."""
    chance, url, ports = random.Random(seed), cluster.url(cluster.create()), [free_port(), free_port()]
    parts = {f"server {n}": ["serve", "--no-worker", "--port", str(port), "--db", url] for n, port in enumerate(ports)}
    parts |= {f"worker {n}": ["worker", "--db", url] for n in range(2)}
    running = {part: start(command, arguments, folder / "log") for part, arguments in parts.items()}
    over, copies, sent = threading.Event(), count(), []
    with ExitStack() as stack:
        stack.callback(lambda: [kill(process) for process in running.values()])
        client = stack.enter_context(httpx.Client(timeout=120, trust_env=False))
        started = len(parts)

        def all_are_up() -> bool:
            """A process that can't open the database at its start exits, so none may still be starting at a fault."""
            return all(map(is_healthy, ports)) and (folder / "log").read_text().count("Threadkeep is ") == started

        wait_until(all_are_up)
        keep = stack.enter_context(Threadkeep(url, background=False))

        def traffic() -> None:
            for copy in takewhile(lambda copy: copy < CLIENTS or not over.is_set(), copies):
                sent.append((copy, _send(client, ports, copy)))

        pool = stack.enter_context(ThreadPoolExecutor(CLIENTS))
        stack.callback(over.set)
        clients = [pool.submit(traffic) for _ in range(CLIENTS)]
        for part in islice(cycle(PARTS), faults):
            time.sleep(chance.uniform(0, 0.3 if hasten else 2))
            if part == "postgres":
                cluster.stop()
                cluster.start()
            else:
                kill(running[part])
                running[part] = start(command, parts[part], folder / "log")
                started += 1
            if hasten:
                expire_leases(keep.engine.database)
            wait_until(all_are_up)
        over.set()
        for each in clients:
            each.result()
        disturbed = _settled(keep)
        expect("Processes that ended by themselves", [part for part in running if not running[part].is_alive()], [])

        port, calm = free_port(), str(folder / "undisturbed.db")
        running["calm"] = start(command, ["serve", "--port", str(port), "--db", calm], folder / "log")
        for copy, _ in sent:
            _send(client, [port], copy)
        undisturbed = _settled(stack.enter_context(Threadkeep(calm, background=False)))
    for key in sorted(disturbed.keys() | undisturbed.keys()):
        expect(key, disturbed.get(key), undisturbed.get(key))
    return sum((tally for _, tally in sent), Counter(faults=faults, groups=len(sent)))


def _store(keep: Threadkeep, acknowledge: Callable[[int], object] = bool) -> None:
    for number, document in enumerate(_slices(0), 1):
        keep.import_chat(document, "group_chat", wait=False)
        acknowledge(number)


def _victim(phase: str, location: str, pipe: Connection) -> None:
    """Sends 0 when the phase begins, a count for each acknowledged write, and None when it is over."""
    if phase == "migration":
        pipe.send(0)
    keep = Threadkeep(location, background=False)
    if phase in ("extraction", "erasure"):
        keep.engine.encoders.get(keep.engine.encoders.english_id)
    if phase != "migration":
        pipe.send(0)
    if phase == "import":
        _store(keep, pipe.send)
    elif phase == "extraction":
        keep.flush()
    elif phase == "erasure":
        keep.erase(_speaker(0))
    pipe.send(None)
    time.sleep(3600)


def _interrupt(phase: str, location: str, seconds: float | None) -> tuple[list[int | None], float]:
    """What the victim said before it was killed, and how long it lived."""
    ours, theirs = forks.Pipe(duplex=False)
    with theirs:
        victim = start(_victim, phase, location, theirs)
    with ours:
        said, began = [ours.recv()], time.monotonic()
        while seconds is None and said[-1] is not None:
            said.append(ours.recv())
        time.sleep(seconds or 0)
        lived = time.monotonic() - began
        kill(victim)
        with suppress(EOFError):
            while True:
                said.append(ours.recv())
    expect("The exit status of the process that was killed", victim.exitcode, -signal.SIGKILL)
    return said, lived


class _Stages:
    """An undisturbed run, saved before each phase."""

    def __init__(self, location: str) -> None:
        self.before: dict[str, io.BytesIO] = {"extraction": io.BytesIO(), "erasure": io.BytesIO()}
        with Threadkeep(location, background=False) as keep:
            _store(keep)
            archive.export(keep.engine, self.before["extraction"])
            keep.flush()
            self.extracted = remembered(keep)
            keep.add_note(NOTE, user_id=_speaker(0))
            self.unerased = remembered(keep)
            archive.export(keep.engine, self.before["erasure"])
            keep.erase(_speaker(0))
            self.erased = remembered(keep)

    def prepare(self, phase: str, location: str) -> None:
        if phase != "migration":
            with Threadkeep(location, background=False) as keep:
                if phase in self.before:
                    archive.restore(keep.engine, io.BytesIO(self.before[phase].getvalue()))

    def check(self, phase: str, location: str, said: list[int | None]) -> None:
        with Threadkeep(location, background=False) as keep:
            expire_leases(keep.engine.database)
            maintenance.resume(keep.engine)  # as a worker does when it starts
            if phase == "import":
                stored = status.status(keep.engine).memories["message"]
                acknowledged = max(filter(None, said), default=0)
                expect("Whole requests beyond those acknowledged", stored / AT_ONCE - acknowledged in (0, 1), True)
            if phase in ("import", "migration"):
                _store(keep)
            keep.flush()
            if phase != "erasure":
                expect(phase, remembered(keep), self.extracted)
            elif remembered(keep) != self.unerased:
                expect("An erasure is whole or not at all", remembered(keep), self.erased)
                files = [] if "://" in location else Path(location).parent.iterdir()
                expect("Files with erased words", [file for file in files if b"Zanzibar" in file.read_bytes()], [])


@contextmanager
def _empty_database(cluster: Cluster | None) -> Iterator[str]:
    if cluster:
        name = cluster.create()
        yield cluster.url(name)
        cluster.drop(name)
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield str(Path(folder, "keep.db"))


def kills(cluster: Cluster | None, wanted: int, seed: int, phases: Sequence[str] = PHASES) -> Counter[str]:
    """How many kills each phase took, on SQLite if there is no cluster. One that comes too late does not count."""
    chance, landed = random.Random(seed), Counter[str]()
    with _empty_database(cluster) as location:
        stages = _Stages(location)
    lasts: dict[str, float] = {}
    while landed.total() < wanted:
        phase = phases[landed.total() % len(phases)]
        with _empty_database(cluster) as location:
            stages.prepare(phase, location)
            said, lived = _interrupt(phase, location, chance.uniform(0, lasts[phase]) if phase in lasts else None)
            if None in said:
                lasts[phase] = lived
            else:
                stages.check(phase, location, said)
                landed[phase] += 1
    return landed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", choices=["load", "kills", "ratios"])
    parser.add_argument("--faults", type=int, default=12)
    parser.add_argument("--count", type=int, default=200, help="half on each kind of database")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with Cluster(fsync=options.run == "ratios") as cluster, tempfile.TemporaryDirectory() as folder:
        if options.run == "load":
            print(dict(mixed_load(cluster, Path(folder), options.faults, options.seed)))
        elif options.run == "kills":
            print("SQLite", dict(kills(None, options.count // 2, options.seed)))
            print("PostgreSQL", dict(kills(cluster, options.count // 2, options.seed)))
        else:
            scaling.ratios(cluster, Path(folder))


if __name__ == "__main__":
    main()
