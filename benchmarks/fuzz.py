"""Sends generated and hostile requests to every route of a real server on loopback, and counts the answers.

    python -m benchmarks.fuzz [--examples 50] [--seed 1] [--postgres]

Schemathesis generates valid and invalid requests from the server's own OpenAPI document. Then each field of each route
gets each hostile value in turn. It fails if any answer is a 5xx, or if extraction fails on anything that was stored.
"""

import argparse
import json
import random
import sys
from collections import Counter
from contextlib import ExitStack, suppress
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode

import httpx
import hypothesis
import requests
import schemathesis
from hypothesis import strategies
from schemathesis import GenerationMode

from benchmarks.cluster import Cluster
from tests.support import chat, served
from threadkeep import Threadkeep

TEXTS = ["", " ", "a\0b", "\ud800", "\u202eשלום عالم", "a/b", "../..", "a b", "a\nb", "%s%", "__all__", "-1", "NaN"]
TEXTS += ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "9999-12-31", "9" * 30, "𐍈" * 512]
HUGE_WORD = "x" * 1_000_000
JSON = [json.dumps(text) for text in (*TEXTS, HUGE_WORD)] + ["NaN", "1e308", "-1", "0", str(2**53 - 1), str(2**64)]
JSON += [f"[{each}]" for each in JSON] + [f'{{"k": {each}}}' for each in JSON] + ['{"\\ud800\\u0000": 1}', "null"]
JSON += ['{"k":' * levels + "1" + "}" * levels for levels in (60, 185, 250, 900, 100_000)]
HOLE = "\0hole"  # stands in a body for JSON that Python itself can't write

DOCUMENT = chat("g", "ada: I love ramen.", "bot: Noted.", "ada: I'll fly to Ghent on Friday.")
VALUES = {
    **dict.fromkeys(("user_id", "end_user_id", "external_id", "sender", "X-End-User-ID"), "ada"),
    **dict.fromkeys(("create_time", "created_at"), "2025-03-04T09:00:00Z"),
    **{"value": {}, "scene_desc": {}},
    **{"group_id": "g", "tenant_id": "default", "into": "ben", "scene": "assistant", "namespace": ["n"]},
    "turns": [{"role": "user", "content": "I keep bees.", "seq": 1, "occurred_at": None, "payload": None}],
    "custom_profile_data": {"initial_profile": ["Keeps bees"]},
}


class Fuzzer:
    def __init__(self, keep, url, seed):
        self._keep, self._url, self._seed = keep, url, seed
        self._http = httpx.Client(base_url=url, timeout=300, trust_env=False)
        self._session = requests.Session()
        self._session.trust_env = False
        self._document = self._http.get("/openapi.json").json()
        self.operations = [(path, method) for path, methods in self._document["paths"].items() for method in methods]
        self.statuses, self.faults, self._values = Counter(), [], {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.close()
        self._session.close()

    def generate(self, operations, examples):
        schema = schemathesis.openapi.from_dict(self._document)
        for path, method in operations:
            self._stock()
            cases = strategies.one_of([schema[path][method].as_strategy(mode) for mode in GenerationMode])
            quietly = {"database": None, "deadline": None, "suppress_health_check": list(hypothesis.HealthCheck)}
            test = hypothesis.given(cases, strategies.booleans())(lambda case, aimed: self._send_case(case, aimed))
            hypothesis.seed(self._seed)(hypothesis.settings(max_examples=examples, **quietly)(test))()

    def spoil(self, share=1.0):
        """Send a share of the requests that are valid but for one hostile value."""
        chance = random.Random(self._seed)
        self._stock()
        for path, method in self.operations:
            fields = self._valid(path, method)[1]
            cases = [(field, value) for field in fields for value in (JSON if field[0] == "body" else TEXTS)]
            if cases := [case for case in cases if chance.random() < share]:
                self._stock()
            parts = self._valid(path, method)[0]
            for (place, *steps), value in cases:
                spoilt = _replaced(parts[place], steps, HOLE if place == "body" else value)
                self._send(method, path, parts | {place: spoilt}, value, steps)

    def finish(self):
        """Raises if extraction fails on anything that was stored."""
        self._keep.flush()
        self._keep.export_user("ada")

    def _stock(self):
        """Give the routes something to find, also after one of them has removed it."""
        keep = self._keep
        self.finish()
        disputed = self._values and keep.conflicts(user_id="ada", memory_id=self._values["note_id"]).total
        if disputed and keep.groups(group_id="g").total and keep.memories(user_id="ada").total < 50:
            return
        keep.delete_project()
        keep.import_chat(DOCUMENT, "assistant")
        keep.add_note("I live in Ghent.", user_id="ben")
        note = keep.add_note("I hate ramen.", user_id="ada").memory
        [conflict] = note.conflict_ids
        self._values = VALUES | dict.fromkeys(("memory_id", "note_id", "winner_id", "winning_memory_id"), note.id)
        self._values |= {"memory_ids": [note.id], "conflict_id": conflict, "decision_id": f"dec_{conflict}"}
        self._values["items"] = [{"memory_id": note.id, "text": "I keep bees.", "importance": 1, "metadata": {}}]

    def _send_case(self, case, aimed):
        """Made-up ids find nothing, so half of the cases get real ones."""
        for part in (case.path_parameters, case.query, case.body) if aimed else ():
            if isinstance(part, dict):
                part.update({name: self._values[name] for name in part.keys() & self._values.keys() if "id" in name})
        with suppress(requests.exceptions.InvalidHeader, UnicodeError):  # HTTP can't carry it
            headers = {"X-End-User-ID": "ada"} if aimed and case.path.startswith("/memory") else None
            response = case.call(self._url, self._session, headers, timeout=300, allow_redirects=False)
            self._count(case.method, case.path, response.status_code, (case.path_parameters, case.query, case.body))

    def _valid(self, path, method):
        """A request that the route accepts, and the places of all its fields."""
        operation = self._document["paths"][path][method]
        content = operation.get("requestBody", {}).get("content", {})
        schema = content.get("application/json", {}).get("schema", {})
        name = schema.get("anyOf", [schema])[0].get("$ref", "").rpartition("/")[2]
        body = self._document["components"]["schemas"].get(name, schema)
        fields = [(each["in"], each["name"], each.get("required")) for each in operation.get("parameters", [])]
        fields += [("body", name, name in body.get("required", ())) for name in body.get("properties", ())]
        parts = {"path": {}, "query": {}, "header": {}, "body": {}}
        for place, name, required in fields:
            if required or name in ("user_id", "X-End-User-ID", "query", "text", "winner_id", "winning_memory_id"):
                parts[place][name] = self._values.get(name, "ramen")
        if content and "properties" not in body:  # an import
            parts |= {"query": {"scene": "assistant"}, "body": chat("new", "cy: I keep bees.")}
        places = [(place, name) for place, name, _ in fields] + list(_places(parts["body"], ("body",)))
        return parts, list(dict.fromkeys([*places, ("header", "X-Project-ID")]))

    def _send(self, method, path, parts, value, steps):
        url = path.format(**{name: quote(_bytes(each), safe="") for name, each in parts["path"].items()})
        url += "?" + urlencode({name: _bytes(each) for name, each in parts["query"].items()})
        headers = {name: _bytes(each) for name, each in parts["header"].items()} | {"Content-Type": "application/json"}
        content = json.dumps(parts["body"]).replace(json.dumps(HOLE), value) if parts["body"] else None
        with suppress(httpx.LocalProtocolError):  # HTTP can't carry it
            response = self._http.request(method, url, headers=headers, content=content)
            self._count(method, path, response.status_code, (steps, value[:80]))

    def _count(self, method, path, status, sent):
        self.statuses[status] += 1
        if status >= 500 and (status, path) != (503, "/v1/answer"):  # there is no LLM
            self.faults.append(f"{status} from {method.upper()} {path} for {sent!a:.400}")
            print(self.faults[-1], flush=True)


def _bytes(value):
    return str(value).encode(errors="surrogatepass")


def _places(value, steps):
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value if type(value) is list else ()):
        yield from [(*steps, step), *_places(inner, (*steps, step))]


def _replaced(value, steps, new):
    copy, (step, *rest) = value.copy(), steps
    copy[step] = _replaced(value[step], rest, new) if rest else new
    return copy


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--examples", type=int, default=50, help="that Schemathesis generates for each route")
    parser.add_argument("--share", type=float, default=1, help="of the hostile requests that are sent")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="on a temporary PostgreSQL server")
    options = parser.parse_args()
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster()) if options.postgres else None
        db = cluster.url(cluster.create()) if cluster else f"{stack.enter_context(TemporaryDirectory())}/fuzz.db"
        keep = stack.enter_context(Threadkeep(db, llm_url=None))
        fuzzer = stack.enter_context(Fuzzer(keep, stack.enter_context(served(keep)), options.seed))
        if options.examples:
            fuzzer.generate(fuzzer.operations, options.examples)
        generated = fuzzer.statuses.total()
        fuzzer.spoil(options.share)
        fuzzer.finish()
    counts = {"routes": len(fuzzer.operations), "generated": generated, "hostile": fuzzer.statuses.total() - generated}
    print(json.dumps(counts | {"faults": len(fuzzer.faults), "statuses": dict(sorted(fuzzer.statuses.items()))}))
    sys.exit(bool(fuzzer.faults))


if __name__ == "__main__":
    main()
