"""Clocks, a real server, and the inputs that the sections share."""

import http.client
import json
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

THREADKEEP = [sys.executable, "-m", "threadkeep"]


def report(what, figure, unit=""):
    shown = f"{figure:,.{1 if figure < 100 else 0}f}" if isinstance(figure, int | float) else figure
    print(f"| {what} | {shown} {unit} |", flush=True)


def seconds(action, *arguments, **options):
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started


def milliseconds(action, inputs):
    return [1000 * seconds(action, each) for each in inputs]


def latency(what, times):
    p50, p95 = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    report(what, f"p50 {p50:,.1f} ms, p95 {p95:,.1f}", "ms")
    return p50


def chats(folder):
    return [json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))]


def questions(folder):
    """Each question of a recall set, with the id of its chat."""
    return [
        (chat["conversation_meta"]["group_id"], json.loads(line)["question"])
        for chat, path in zip(chats(folder), sorted(folder.glob("*.questions.jsonl")), strict=True)
        for line in path.read_bytes().splitlines()
    ]


def contents(documents):
    return [message["content"] for document in documents for message in document["conversation_list"]]


def command(*arguments):
    subprocess.run([*THREADKEEP, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


class Connection:
    """One kept-alive connection, on the standard library, so that the client's own time is small."""

    def __init__(self, port):
        self._http = http.client.HTTPConnection("127.0.0.1", port, timeout=900)

    def send(self, method, path, body=None, user=None, **query):
        headers = {"Content-Type": "application/json"} | ({"X-End-User-ID": user} if user else {})
        target = f"{quote(path)}?{urlencode(query, doseq=True)}"
        self._http.request(method, target, None if body is None else json.dumps(body).encode(), headers)
        response = self._http.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise SystemExit(f"{method} {path} answered {response.status}: {answer}")
        return json.loads(answer or "null")

    def recall(self, query, **options):
        return self.send("POST", "/v1/recall", {"query": query, **options})

    def import_chat(self, document, wait=True):
        return self.send("POST", "/v1/chats", document, scene=document["conversation_meta"]["scene"], wait=wait)


class Server(Connection):
    def __init__(self, port, pid):
        super().__init__(port)
        self.port, self.url, self._pid = port, f"http://127.0.0.1:{port}", pid

    def megabytes(self, field="VmHWM"):
        """Its peak resident memory, or with VmRSS the present one. Linux only."""
        return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self._pid}/status").read_text())[1]) / 1024


@contextmanager
def serving(db, *options):
    arguments = [*THREADKEEP, "serve", "--port", "0", "--db", db, *options]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = next(int(found[1]) for line in process.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
            threading.Thread(target=deque, args=(process.stderr, 0), daemon=True).start()  # a full pipe would stall it
            yield Server(port, process.pid)
        finally:
            process.terminate()
