import httpx
import pytest
from memorysync import AuthError, BulkAddItem, ValidationError

from tests.support import served, texts
from threadkeep import Threadkeep


def test_the_header_beats_the_body_which_beats_a_hint(keep, raw, connect):
    body = {"end_user_id": "ben", "metadata": {"user_id": "cy"}}
    raw.post("/memory/add", json=body | {"text": "One"})
    connect().bulk_add([BulkAddItem("Two", end_user_id="ben")])
    del raw.headers["X-End-User-ID"]
    raw.post("/memory/add", json=body | {"text": "Three"})
    anyone = connect(None)
    anyone.add("Four", metadata={"user_id": "cy"})

    stored = [sorted(texts(keep.memories(user_id=user, kind=["note"]))) for user in ("ada", "ben", "cy")]
    assert stored == [["One", "Two"], ["Three"], ["Four"]]
    assert [memory.text for memory in anyone.query("Four", session_id="cy").memories] == ["Four"]
    with pytest.raises(ValidationError, match="X-End-User-ID"):
        anyone.bulk_add([BulkAddItem("Five", end_user_id="cy"), BulkAddItem("Six")])
    assert keep.memories(user_id="cy", kind=["note"]).total == 1


def test_a_strict_server_takes_no_hints(db):
    with Threadkeep(db, strict_end_user=True) as keep, served(keep) as url:
        added = httpx.post(f"{url}/memory/add", json={"text": "Hi", "metadata": {"user_id": "cy"}})
        asked = httpx.post(f"{url}/memory/query", json={"query": "Hi", "session_id": "cy"})
    assert {(each.status_code, each.json()["error"]["code"]) for each in (added, asked)} == {
        (400, "MISSING_END_USER_ID")
    }


@pytest.mark.parametrize("pinned_by", ["key", "header"])
def test_a_pinned_request_cannot_name_another_end_user(keep, connect, pinned_by):
    pinned = connect(None, keep.create_key(user_id="ada")) if pinned_by == "key" else connect()
    calls = {
        "add_turn": {"text": "I live in Oslo."},
        "recall": {"prompt": "home"},
        "list_memories": {},
        "append_history": {"session_id": "s", "turns": [{"role": "user", "content": "Hi"}]},
        "list_history": {"session_id": "s"},
        "delete_history": {"session_id": "s"},
        "put_state": {"namespace": ["n"], "key": "k", "value": {}},
        "get_state": {"namespace": ["n"], "key": "k"},
        "list_state": {},
        "search_state": {"query": "k"},
        "delete_state": {"namespace": ["n"]},
        "list_state_namespaces": {},
    }
    for name, options in calls.items():
        for tenant, user in [("default", "ben"), ("other", "ben"), ("default", "ben::agents::s"), ("default", "adam")]:
            with pytest.raises(AuthError, match="pinned"):
                getattr(pinned, name)(tenant_id=tenant, user_id=user, **options)
        getattr(pinned, name)(tenant_id="default", user_id="ada::agents::s", **options)
    if pinned_by == "key":
        with pytest.raises(AuthError):
            pinned.bulk_add([BulkAddItem("Hi", end_user_id="ben")])
    pinned.add("Mine", metadata={"user_id": "ben"})
    assert [keep.memories(user_id=user, kind=["note"]).total for user in ("ada", "ben")] == [1, 0]


def test_another_tenant_id_is_only_a_namespace_of_the_key(keep, connect):
    ours, rival = connect(None), connect(None, keep.create_key(tenant="rival"))
    ours.add_turn(tenant_id="default", user_id="ada", text="I am allergic to peanuts.")
    rival.add_turn(tenant_id="default", user_id="ada", text="I am allergic to shellfish.")

    [[mine], [theirs]] = (each.list_memories(tenant_id="default", user_id="ada")["memories"] for each in (ours, rival))
    assert "peanuts" in mine["raw_text"]
    assert "shellfish" in theirs["raw_text"]
    assert [f"m_{memory.id}" for memory in connect().query("allergy").memories] == [mine["memory_id"]]
    assert ours.list_memories(tenant_id="rival", user_id="ada")["total"] == 0
    assert rival.list_memories(tenant_id="rival", user_id="ada")["total"] == 0


def test_projects_are_listed_as_far_as_the_key_reaches(keep, raw, connect):
    connect(project_id="shop").add("Hi")
    connect().put_state(tenant_id="inner", user_id="ada", namespace=["n"], key="k", value={}, index=False)
    del raw.headers["X-End-User-ID"]
    assert raw.get("/org/projects").json() == [
        {"id": "default", "name": "default", "tenant_id": "default", "is_default": True},
        {"id": "shop", "name": "shop", "tenant_id": "default", "is_default": False},
    ]
    pinned = raw.get("/org/projects", headers={"X-API-Key": keep.create_key(project="shop")})
    assert [project["id"] for project in pinned.json()] == ["shop"]
