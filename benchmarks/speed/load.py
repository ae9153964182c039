"""Many clients at once, and reading while writing."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle, takewhile

from benchmarks.speed.harness import (
    Connection,
    chats,
    contents,
    latency,
    milliseconds,
    questions,
    report,
    seconds,
    serving,
)
from threadkeep import Threadkeep

CLIENTS = 32


def load(data, new_db):
    folder = data / "recall" / "locomo"
    documents, asked = chats(folder)[:2], questions(folder)
    with serving(new_db()) as server, ThreadPoolExecutor(CLIENTS) as pool:
        groups = {server.import_chat(document)["group_id"] for document in documents}
        asked = [each for each in asked if each[0] in groups]

        def ask(inputs):
            client = Connection(server.port)
            return milliseconds(lambda each: client.recall(each[1], group_id=each[0]), inputs)

        taken = seconds(lambda: list(pool.map(ask, [asked[::4]] * CLIENTS)))
        report(f"{CLIENTS} clients recalling, with no error", CLIENTS * len(asked[::4]) / taken, "a second")

        importing = pool.submit(
            lambda: list(map(Connection(server.port).import_chat, chats(data / "recall" / "realtalk")))
        )
        latency("Recall during an import", ask(takewhile(lambda _: not importing.done(), cycle(asked))))
        importing.result()

        singles = [each | {"group_id": "live"} for each in chats(folder)[2]["conversation_list"]]
        taken = sum(seconds(server.send, "POST", "/api/v1/memories", each) for each in singles)
        report("One client posting single messages", len(singles) / taken, "a second")

    with Threadkeep(new_db()) as keep:

        def turn(text):
            keep.record(text, user_id="ada")
            keep.context(text, user_id="ada")

        latency("Record a turn and get the next context, class", milliseconds(turn, contents(documents[:1])))


def soak(data, new_db, minutes=10):
    """Each client keeps a person of its own, whom it erases now and then, so that the store does not grow."""
    texts = contents(chats(data / "recall" / "realtalk"))
    deadline = time.monotonic() + 60 * minutes

    def client(seed):
        chance, connection = random.Random(seed), Connection(server.port)
        for sent in takewhile(lambda _: time.monotonic() < deadline, count(1)):
            user, text = f"user {seed}.{sent // 200}", chance.choice(texts)
            method, path, body, query = chance.choice(
                [
                    ("POST", "/v1/turns", {"user_id": user, "text": text}, {}),
                    ("POST", "/v1/notes", {"user_id": user, "text": text}, {}),
                    ("POST", "/v1/recall", {"user_id": user, "query": text}, {}),
                    ("POST", "/v1/context", {"user_id": user, "text": text}, {}),
                    ("GET", "/v1/memories", None, {"user_id": user}),
                    ("GET", "/v1/conflicts", None, {"user_id": user}),
                ]
            )
            connection.send(method, path, body, **query)
            if sent % 200 == 199:
                connection.send("POST", "/v1/erase", {"user_id": user})
        return sent

    with serving(new_db()) as server, ThreadPoolExecutor(CLIENTS) as pool:
        clients, resident = pool.map(client, range(CLIENTS)), []
        for _ in range(5):
            time.sleep(12 * minutes)
            resident.append(f"{server.megabytes('VmRSS'):.0f}")
        report(f"{minutes:g} minutes of mixed load from {CLIENTS} clients, with no error", sum(clients), "requests")
        report("Resident memory after each fifth", ", ".join(resident), "MB")
