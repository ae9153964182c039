"""Import and recall on chats of a usual size, through each interface, and beside the peers."""

import asyncio
import json
import os
import statistics
import subprocess
import time

import mcp

from benchmarks.speed.harness import (
    THREADKEEP,
    chats,
    command,
    contents,
    latency,
    milliseconds,
    questions,
    report,
    seconds,
    serving,
)
from threadkeep import Client, Threadkeep


def imports(data, new_db):
    for name in ("locomo", "memdaily-zh", "beam"):
        documents = chats(data / "recall" / name)[: 1 if name == "beam" else None]
        texts = contents(documents)
        with Threadkeep(db := new_db(), background=False) as keep:
            encoders = keep.engine.encoders
            encoder = encoders.get(encoders.multilingual_id if "zh" in name else encoders.english_id)
            encoder.encode(texts[:50])
            alone = len(texts) / seconds(encoder.encode, texts)
            taken = sum(seconds(keep.import_chat, each, each["conversation_meta"]["scene"]) for each in documents)
            report(f"Import {name}, fully extracted, class", len(texts) / taken, "messages/s")
            report(
                f"Encoding {name} alone", alone, f"messages/s (the import is {len(texts) / taken / alone:.0%} of it)"
            )
        if name == "locomo":
            beyond = os.path.getsize(db) - len("".join(texts).encode())  # noqa: PTH202
            report("Disk beyond the text", beyond / len(texts), "bytes a message")

    folder = data / "recall" / "locomo"
    count = len(contents(chats(folder)))
    taken = seconds(command, "import", "--input", folder, "--scene", "group_chat", "--db", new_db())
    report("Import locomo, CLI, with its start", count / taken, "messages/s")

    [document, *_] = chats(folder)
    many = [message | {"message_id": str(n)} for n, message in enumerate(document["conversation_list"] * 75)]
    many = [each | {"create_time": f"2025-01-01T00:00:00.{n:06}Z"} for n, each in enumerate(many)]
    with Threadkeep(new_db(), background=False) as keep:
        taken = seconds(keep.import_chat, document | {"conversation_list": many}, "group_chat", wait=False)
    report(f"Import {len(many):,} messages until durable and keyword-searchable", len(many) / taken, "messages/s")


def recalls(data, new_db, peers=()):
    folder, db = data / "recall" / "locomo", new_db()
    documents, asked = chats(folder), questions(folder)
    with serving(db) as server:
        rate = len(contents(documents)) / sum(seconds(server.import_chat, each) for each in documents)
        report("Import locomo, HTTP, with loading the models", rate, "messages/s")
        p50 = latency("Recall, HTTP", milliseconds(lambda each: server.recall(each[1], group_id=each[0]), asked))
        for strategy in ("keyword", "vector", "rrf", "agentic"):
            times = [1000 * seconds(server.recall, query, group_id=id, strategy=strategy) for id, query in asked[::3]]
            latency(f"Recall, HTTP, {strategy}", times)
        for method in ("keyword", "hybrid", "agentic"):
            search = {"retrieve_method": method, "memory_types": "episodic_memory,event_log"}
            times = [
                1000 * seconds(server.send, "GET", "/api/v1/memories/search", group_id=id, query=query, **search)
                for id, query in asked[::3]
            ]
            latency(f"EverMemOS search, {method}", times)
        with Client(server.url) as client:
            latency("Recall, Client", milliseconds(lambda each: client.recall(each[1], group_id=each[0]), asked))
        report("Peak resident memory of the server", server.megabytes(), "MB")
        server.import_chat(chats(data / "recall" / "memdaily-zh")[0])
        report("The same with Chinese", server.megabytes(), "MB")

    user = next(iter(documents[0]["conversation_meta"]["user_details"]))
    own = [query for id, query in asked if id == asked[0][0]]
    with Threadkeep(db, background=False) as keep:
        latency("Recall, class", milliseconds(lambda each: keep.recall(each[1], group_id=each[0]), asked))
        latency("Recall for one person, class", milliseconds(lambda query: keep.recall(query, user_id=user, k=8), own))
    latency("Recall for one person, MCP over stdio", asyncio.run(_over_mcp(db, user, own)))
    _starts(db, folder, asked[0])

    for peer in peers:
        theirs = json.loads(subprocess.run(peer, shell=True, check=True, stdout=subprocess.PIPE).stdout)
        name, their_p50, their_rate = theirs["peer"], theirs["query_p50_ms"], theirs["import_messages_per_s"]
        report(f"{name}: recall p50", their_p50, f"ms ({their_p50 / p50:.1f} times ours)")
        report(f"{name}: import", their_rate, f"messages/s (ours is {rate / their_rate:.1f} times that)")
        report(f"{name}: recall@10", f"{theirs['recall_at_10']:.3f}", f"on {theirs['questions']} questions")
        report(f"{name}: peak resident memory", theirs["peak_rss_mb"], "MB")


async def _over_mcp(db, user, queries):
    program, *arguments = *THREADKEEP, "mcp", "--user", user, "--db", db
    times = []
    async with mcp.Client(mcp.StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as client:
        for query in queries:
            started = time.perf_counter()
            await client.call_tool("recall", {"query": query})
            times.append(1000 * (time.perf_counter() - started))
    return times


def _starts(db, folder, question):
    def first_answer():
        started = time.perf_counter()
        with serving(db) as server:
            server.recall(question[1], group_id=question[0])
            return time.perf_counter() - started

    report("Start of the server to its first answer", 1000 * statistics.median(first_answer() for _ in range(3)), "ms")
    for name, arguments in {
        "recall": ("recall", question[1], "--group", question[0], "--db", db),
        "--help": ("--help",),
        "--validate-only": (
            "import",
            "--input",
            min(folder.glob("*.json")),
            "--scene",
            "group_chat",
            "--validate-only",
        ),
    }.items():
        report(f"CLI {name}", 1000 * statistics.median(seconds(command, *arguments) for _ in range(3)), "ms")
