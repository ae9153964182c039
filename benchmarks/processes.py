"""Threadkeep's processes, started quickly and killed at will, and chats to give them."""

import json
import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy import update

from threadkeep.cli import app
from threadkeep.store.database import Database
from threadkeep.store.schema import jobs

SAMPLE = Path(__file__).parents[1] / "data" / "group_chat_en.json"

Document = dict[str, Any]

# Each process is forked from one that has done the imports, which otherwise take longer than the work.
forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(
    [__name__, "threadkeep.engine.keep", "threadkeep.server.serving", "threadkeep.store.postgres", "alembic.command"]
)


def start(function: Callable[..., object], *arguments: object) -> BaseProcess:
    process = forks.Process(target=function, args=arguments, daemon=True)
    process.start()
    return process


def command(arguments: Sequence[str], log: Path, core: int | None = None) -> None:
    """What `threadkeep ARGUMENTS 2>>LOG` does, on one core if one is given."""
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), 2)
    if core is not None:
        os.sched_setaffinity(0, {core})
    app(list(arguments))


def kill(process: BaseProcess) -> None:
    process.kill()
    process.join()


def wait_until(condition: Callable[[], object], seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds in vain.")
        time.sleep(0.05)


def is_healthy(port: int) -> bool:
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", timeout=60, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def expire_leases(database: Database) -> None:
    """Skip the wait for a dead worker's lease to run out."""
    with database.connect(write=True) as connection:
        connection.execute(update(jobs).where(jobs.c.lease.is_not(None)).values(due=0))


def sample_chat(copy: int, first: int = 0, stop: int | None = None, source: Path = SAMPLE) -> Document:
    """Some of a chat's messages, as if a different group of people had written them."""
    document = json.loads(source.read_bytes())
    meta = document["conversation_meta"]
    people = {f"{id}-{copy}": details for id, details in meta["user_details"].items()}
    messages = [each | {"sender": f"{each['sender']}-{copy}"} for each in document["conversation_list"][first:stop]]
    meta |= {"group_id": f"group-{copy}", "user_details": people}
    return {"conversation_meta": meta, "conversation_list": messages}
