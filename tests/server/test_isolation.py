"""Every route in the OpenAPI document, called with someone else's credentials and the victim's ids."""

import json
from itertools import count, product

import pytest

from tests.support import chat
from threadkeep import Threadkeep

SECRET = "marzipan"  # in everything that the victim stored, and in no request
PEOPLE = {"user_id", "end_user_id", "external_id", "sender", "X-End-User-ID"}
# Sent wherever a route takes them, required or not.
AIMS = {"group_id", "memory_id", "memory_ids", "decision_id", "winner_id", "winning_memory_id", "session_id"}
AIMS |= {"query", "text", "request_id", "description", "conflict_policy"}


class Victim:
    projects = count()

    def __init__(self, db, http):
        self.project = f"app {next(self.projects)}"
        self.keep = keep = Threadkeep(db, tenant="acme", project=self.project, background=False)
        self._http, self.headers = http, {"X-API-Key": keep.create_key(), "X-Project-ID": self.project}
        document = chat("hers", f"vera: I love {SECRET}.", f"vera: I'll buy {SECRET} on Friday.")
        document["conversation_meta"]["name"] = SECRET
        keep.import_chat(document, "assistant")
        for user in ("olga", "ivan"):
            keep.add_note("I live in Ghent.", user_id=user)
        note, _ = (keep.add_note(f"I {verb} ramen.", user_id="vera", tags=[SECRET]).memory for verb in ("love", "hate"))
        [conflict] = keep.conflicts(user_id="vera").conflicts
        fact = keep.memories(user_id="vera", group_id="hers", kind="fact").memories[0]
        self.own = {"tenant_id": "acme", "user_id": "vera", "session_id": "s", "namespace": ["n"], "key": "k"}
        self.post("/v1/state/put", value={"likes": SECRET})
        self.post("/v1/history/append", turns=[{"role": "user", "content": SECRET}], extract=False)
        self.values = self.own | {
            **dict.fromkeys(("memory_id", "note_id", "winner_id", "winning_memory_id"), note.id),
            "memory_ids": [fact.id],
            "conflict_id": conflict.id,
            "decision_id": f"dec_{conflict.id}",
            "group_id": "hers",
            "into": "olga",
            "scene": "assistant",
            "conflict_policy": "newest_wins",
            "items": [{"memory_id": note.id, "text": "probe", "importance": 1, "end_user_id": "vera"}],
            "turns": [{"role": "user", "content": "probe"}],
            "custom_profile_data": {"initial_profile": ["probe"]},
            **dict.fromkeys(("create_time", "created_at"), "2025-03-04T09:00:00Z"),
            **dict.fromkeys(("query", "prompt", "prompt_template"), "What do I love?"),
            "value": {},
            "scene_desc": {},
        }
        self.claim = fact.id

    def post(self, path, **fields):
        return self._http.post(path, json=self.own | fields, headers=self.headers).raise_for_status().json()

    def everything(self):
        exported = self.keep.export_user("vera").model_dump(exclude={"generated_at"})
        return exported, self.keep.configure(), self.post("/v1/state/list"), self.post("/v1/history/list")


def requests(document, path, method, victim):
    """The call about the victim; about the intruder but with the victim's ids; and about nobody."""
    operation = document["paths"][path][method]
    content = operation.get("requestBody", {}).get("content", {})
    schema = content.get("application/json", {}).get("schema", {})
    name = schema.get("anyOf", [schema])[0].get("$ref", "").rpartition("/")[2]
    body = document["components"]["schemas"].get(name, schema)
    fields = [(each["name"], each["in"], each.get("required")) for each in operation.get("parameters", [])]
    fields += [(name, "body", name in body.get("required", ())) for name in body.get("properties", ())]
    for user, left_out in product(("vera", "ivan", None), ("group_id", "memory_id")):
        values = victim.values | dict.fromkeys(PEOPLE, user)
        values |= {"memory_id": victim.claim} if path.endswith("/correct") else {}
        parts = {"path": {}, "query": {}, "header": {}, "body": {}}
        for name, place, required in fields:
            if required or (name in AIMS | PEOPLE and name != left_out and values.get(name, "probe")):
                parts[place][name] = values.get(name, "probe")
        sent = {"json": parts["body"]} if content else {}
        if content and "properties" not in body:  # an import
            sent = {"content": json.dumps(chat("hers", f"{user}: probe", first_id=9))}
            parts["query"] = {"scene": "assistant"}
        yield path.format(**parts["path"]), parts["header"], {"params": parts["query"], **sent}


@pytest.fixture
def keep(db, model):
    """With an LLM that repeats whatever it is shown."""
    model.reply = lambda data: {"answer": json.dumps(data), "citations": [1]}
    with Threadkeep(db, background=False, **model.settings) as keep:
        yield keep


def test_no_route_reads_or_changes_what_belongs_to_another(db, http, keep):
    document = http.get("/openapi.json").json()
    operations = [(path, method) for path, methods in document["paths"].items() for method in methods]
    victim, shown_to_owner = None, 0
    for path, method in operations:
        if victim is None:
            victim = Victim(db, http)
            before, here = victim.everything(), {"X-Project-ID": victim.project}
            other_project = {"X-API-Key": keep.create_key(tenant="acme", project="elsewhere")}
            intruders = [
                {"X-API-Key": keep.create_key(tenant="rival")} | here,
                {"X-API-Key": keep.create_key(tenant="acme", project=victim.project, user_id="ivan")},
                victim.headers | {"X-End-User-ID": "ivan"},
                other_project | here,
                other_project,
                here,
            ]
        calls = list({repr(call): call for call in requests(document, path, method, victim)}.values())
        for url, headers, parts in calls:
            for intruder in intruders:
                response = http.request(method, url, headers=headers | intruder, **parts)
                assert response.status_code < 500, (method, url, response.text)
                assert SECRET not in response.text, (method, url, intruder, parts)
        assert victim.everything() == before, (method, path)

        # The same calls work for the owner, so they failed above for the right reason.
        answers = [http.request(method, url, headers=own | victim.headers, **parts) for url, own, parts in calls[:2]]
        assert any(answer.is_success for answer in answers), (method, path, answers[0].text)
        shown_to_owner += any(SECRET in answer.text for answer in answers)
        # An intruder who has erased themselves has lost their key, and would prove nothing more.
        revoked = any(key.revoked_at for key in keep.keys()[-4:])
        if revoked or victim.everything() != before:
            victim.keep.close()
            victim = None
    assert shown_to_owner > 20
