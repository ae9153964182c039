"""Recall in large stores."""

import random
import statistics

from benchmarks.speed import seeding
from benchmarks.speed.harness import chats, latency, milliseconds, questions, report, seconds, serving
from threadkeep import Threadkeep


def large(data, new_db):
    cells, asked = _inputs(data, new_db)
    with Threadkeep(db := new_db(), background=False) as keep:
        seeding.fill(keep, cells, "large", ["ada", "ben"], 100_000)
        for number in range(1000):
            seeding.fill(keep, cells, f"chat {number}", ["cy"], 45)
    with serving(db) as server:
        alone = _recall(server, "100,000 messages in one space", asked, group_id="large")
        sent = [{"group_id": "large", "sender": "ada", "content": query} for query in asked]
        sent = [
            each | {"message_id": str(n), "create_time": f"2026-01-01T00:00:00.{n:06}Z"} for n, each in enumerate(sent)
        ]

        def add(message):
            server.send("POST", "/api/v1/memories", message)

        def both(message):
            add(message)
            server.recall(message["content"], group_id="large")

        apart = alone + statistics.median(milliseconds(add, sent[: len(sent) // 2]))
        together = statistics.median(milliseconds(both, sent[len(sent) // 2 :]))
        report("Add a message, then recall, at 100,000", together, f"ms ({together / apart:.2f} times the two apart)")
        _recall(server, "one person in 1,000 conversations, 50,000 messages", asked, user_id="cy")


def million(data, new_db):
    cells, asked = _inputs(data, new_db)
    with Threadkeep(db := new_db(), background=False) as keep:
        for number in range(10_000):
            seeding.fill(keep, cells, f"chat {number}", [f"user{number}"], 95)
    with serving(db) as server:
        users = random.Random(1).sample(range(10_000), 5000)
        times = milliseconds(lambda n: server.recall(asked[n % len(asked)], user_id=f"user{n}"), users)
        latency("Recall, a million messages over 10,000 people, each person's first", times)
        report("Peak resident memory after 5,000 of them", server.megabytes(), "MB")
    with Threadkeep(db := new_db(), background=False) as keep:
        seeding.fill(keep, cells, "huge", ["ada", "ben"], 1_000_000)
    with serving(db) as server:
        _recall(server, "a million messages in one space", asked[:60], group_id="huge")
        report("Peak resident memory with it", server.megabytes(), "MB")


def _inputs(data, new_db):
    folder = data / "recall" / "realtalk"
    return seeding.templates(new_db(), chats(folder)), [query for _, query in questions(folder)][:200]


def _recall(server, what, asked, **scope):
    report(f"First recall, {what}", seconds(server.recall, "warm up", **scope), "s")
    return latency(f"Recall, {what}", milliseconds(lambda query: server.recall(query, **scope), asked))
