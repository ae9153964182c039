"""Every other operation, from one table of cases: at two sizes, on both databases, through the class and HTTP."""

import statistics
from itertools import count, islice

from benchmarks.speed import seeding
from benchmarks.speed.harness import chats, contents, latency, milliseconds, questions, report, seconds, serving
from threadkeep import Threadkeep
from threadkeep.engine import notes
from threadkeep.language.sentences import sentences
from threadkeep.model.notes import NewNote

SIZES = (1000, 10_000)  # notes of one person, and messages in their group
USER = {"user_id": "ada"}
TEAM = {"group_id": "team"}


def _cases(size, fresh, asked, forgettable):
    """Name, repeats, method of the class, HTTP method and path, and what makes the arguments."""
    return [
        ("add a note", 60, "add_note", "POST /v1/notes", lambda: USER | {"text": next(fresh)}),
        ("recall notes", 60, "recall", "POST /v1/recall", lambda: USER | {"query": next(asked), "kinds": ["note"]}),
        ("profile", 60, "profile", "GET /v1/profile", lambda: USER),
        ("list conflicts", 10, "conflicts", "GET /v1/conflicts", lambda: USER | {"limit": 20}),
        ("list at a deep offset", 10, "memories", "GET /v1/memories", lambda: TEAM | {"offset": size, "limit": 20}),
        ("list groups", 10, "groups", "GET /v1/groups", dict),
        ("forget a note", 10, "forget", "POST /v1/forget", lambda: USER | {"memory_ids": [forgettable.pop()]}),
        ("export a person", 1, "export_user", "GET /v1/export", lambda: USER),
        ("erase a person, dry run", 1, "erase", "POST /v1/erase", lambda: USER | {"dry_run": True}),
    ]


def operations(data, new_db, postgres=None):
    folder = data / "recall" / "realtalk"
    cells = seeding.templates(new_db(), chats(folder)[:1])
    for name, make in [("SQLite", new_db), *([("PostgreSQL", postgres)] if postgres else [])]:
        for size in SIZES:
            asked = (query for _ in count() for _, query in questions(folder))
            _measure(f"{name}, {size:,}", make(), size, cells, _statements(data), asked)


def _statements(data):
    """Distinct sentences of a note's length."""
    documents = [each for name in ("locomo", "realtalk", "prefeval") for each in chats(data / "recall" / name)]
    found = (text[start:end] for text in contents(documents) for start, end in sentences(text))
    return iter(dict.fromkeys(each for each in found if 25 <= len(each) <= 160 and not each.endswith("?")))


def _measure(label, db, size, cells, fresh, asked):
    with Threadkeep(db, background=False) as keep:
        seeding.fill(keep, cells, "team", ["ada", "ben"], size)
        stored = notes.store(keep.engine, [NewNote(**USER, text=text) for text in islice(fresh, size)])
        report(f"{label}: extract notes in bulk", len(stored) / seconds(keep.flush), "a second")
        cases = _cases(size, fresh, asked, [each.record.id for each in stored])
        with serving(db) as server:
            for name, repeats, method, route, arguments in cases:
                verb, path = route.split()

                def over_http(given, verb=verb, path=path):
                    server.send(verb, path, given) if verb == "POST" else server.send(verb, path, **given)

                embedded, served = (
                    statistics.median(milliseconds(call, (arguments() for _ in range(repeats))))
                    for call in (lambda given, method=method: getattr(keep, method)(**given), over_http)
                )
                report(f"{label}: {name}", f"class {embedded:,.1f} ms, HTTP {served:,.1f}", "ms")
            for path, field, inputs in (("/memory/add", "text", fresh), ("/memory/query", "query", asked)):
                times = [1000 * seconds(server.send, "POST", path, {field: each}, "ada") for each in islice(inputs, 60)]
                latency(f"{label}: MemorySync {path}", times)
        report(f"{label}: erase a person", 1000 * seconds(keep.erase, "ada"), "ms")
        left = keep.groups().groups[0].messages
        report(f"{label}: rebuild", left / seconds(keep.rebuild), "messages/s")
