from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from memorysync import ForgetFilters, ValidationError

from tests.support import bytes_on_disk

USER = "zelda/quux@example.com"
on_both = pytest.mark.parametrize("db", ["sqlite_file", "postgres_url"], indirect=True)


@on_both
def test_forget_by_id_and_by_filter(either):
    both = either.add("Ada rows.", tags=["sport", "water"], source="form")
    one = either.add("Ada runs.", tags=["sport"], source="form")
    last = either.add("Ada reads.")
    assert either.forget(filters=ForgetFilters(source="form"), dry_run=True) == [both.id, one.id]
    assert either.forget(filters={"tags": ["sport", "water"]}) == [both.id]
    assert either.forget([both.id, one.id]) == [one.id]
    assert either.forget(filters={"tier": "cold"}) == either.forget(filters={"after": "2100-01-01"}) == []
    assert either.forget(filters={"before": datetime.now(UTC).isoformat()}) == [last.id]
    assert either.export_all().memories == []


def test_a_forget_that_could_be_wider_than_meant_is_refused(ms, raw):
    note = ms.add("Ada rows.")
    bodies = [{}, {"memory_ids": []}, {"filters": {"tags": []}}, {"filters": {"source": None}}]
    bodies += [{"filters": {"tier": "hot", "tag": "x"}}, {"memory_ids": [note.id], "filters": {"tier": "hot"}}]
    assert [raw.request("DELETE", "/memory/forget", json=body).status_code for body in bodies] == [422] * len(bodies)
    assert raw.request("DELETE", "/memory/forget", json={"memory_ids": [note.id], "dry_run": True}).json() == [note.id]
    assert ms.get(note.id) == note


def test_pii_expires_keeps_no_old_text_and_needs_a_reason(keep, ms, raw):
    plain, pii = ms.add("Ada rows."), ms.add("Ada's passport is X1234567.", tags=["pii"])
    expiries = [raw.get(f"/memory/{note.id}").json()["expires_at"] for note in (plain, pii)]
    assert expiries[0] is None
    assert datetime.fromisoformat(expiries[1]) == datetime.fromisoformat(pii.created_at) + timedelta(days=365)
    raw.patch(f"/memory/{pii.id}", json={"text": "Ada's passport is Y7654321."}).raise_for_status()
    assert "X1234567" not in raw.get(f"/memory/{pii.id}/history").text

    with pytest.raises(ValidationError) as refused:
        ms.forget([plain.id, pii.id])
    assert (refused.value.status_code, refused.value.response["error"]["code"]) == (400, "REASON_REQUIRED")
    assert ms.forget(filters={"tags": ["pii"]}, dry_run=True) == [pii.id]
    assert ms.forget([plain.id, pii.id], reason="Ticket 12") == [plain.id, pii.id]
    [receipt] = keep.audit().receipts
    assert receipt.reason == "Ticket 12"
    assert "passport" not in receipt.model_dump_json()


@on_both
def test_how_far_an_erase_reaches(keep, raw, connect):
    clients = {project: connect(USER, project_id=project) for project in ("a", "b", "c", "d")}
    rival = connect(USER, keep.create_key(tenant="rival"), project_id="a")
    for client in (*clients.values(), rival):
        client.add("Zelda rows.")

    def erase(headers, **body):
        return raw.post(f"/v1/users/{quote(USER, safe='')}/erase", headers=headers, json=body or None)

    def left():
        return "".join(project for project, client in clients.items() if client.export_all().memories)

    assert erase({}).status_code == 403  # the header names someone else
    del raw.headers["X-End-User-ID"]
    preview = erase({}, dry_run=True).json()
    assert (preview["status"], preview["deleted"]["memories"], left()) == ("dry_run", 4, "abcd")
    assert (erase({"X-Project-ID": "a"}).json()["also_in_projects"], left()) == (["b", "c", "d"], "bcd")
    pinned = {"X-API-Key": keep.create_key(project="b")}
    assert (erase(pinned).json()["deleted"]["memories"], left()) == (1, "cd")
    assert erase(pinned | {"X-Project-ID": "b"}).json()["also_in_projects"] == []
    assert (erase({}, reason="Asked").json()["deleted"]["memories"], left()) == (2, "")
    assert set(erase({}).json()["deleted"].values()) == {0}
    assert len(rival.export_all().memories) == 1


def fill(client):
    """Something in every place where a framework may keep an end user's data. Returns the words used."""
    turn = {"role": "user", "content": "I am allergic to quokkaberries.", "payload": {"said": "wombatload"}, "seq": 0}
    for tenant in ("default", "narwhaltenant"):
        for user in (USER, f"{USER}::agents::axolotlsession"):
            owner = {"tenant_id": tenant, "user_id": user, "source": "dugongsource"}
            client.append_history(**owner, session_id="axolotlsession", turns=[turn | {"idempotency_key": "okapiref"}])
            client.add_turn(**owner, text="I live in Pangolinville.", speaker="user@tapirspeaker")
            for value in ("lemurbefore", "lemurafter"):
                client.put_state(**owner, namespace=["ibexspace"], key="geckokey", value={"pet": value})
    return [b"quux", b"quokka", b"wombat", b"axolotl", b"dugong", b"pangolin", b"lemur", b"ibex", b"gecko"]


@on_both
def test_the_export_holds_transcripts_and_state_from_everywhere(keep, connect, raw):
    fill(connect(None))
    raw.headers["X-End-User-ID"] = USER
    exported = raw.get("/v1/export", params={"user_id": USER}).json()
    places = [exported, *exported["related"]]
    assert [place["user_id"] for place in places] == [USER, f"{USER}::agents::axolotlsession"] * 2
    for place in places:
        assert [turn["payload"] for turn in place["transcripts"]] == [{"said": "wombatload"}]
        assert [item["value"] for item in place["state"]] == [{"pet": "lemurafter"}]
        assert any("Pangolinville" in memory["text"] for memory in place["memories"])


@pytest.mark.parametrize("way", ["dialect", "native", "project"])
def test_no_byte_is_left(keep, db, raw, connect, way):
    client = connect(None)
    words = fill(client)
    neighbour = {"tenant_id": "narwhaltenant", "user_id": "zelda/::agents::s", "namespace": ["n"], "key": "k"}
    client.put_state(**neighbour, value={})
    assert all(word in bytes_on_disk(db) for word in words)

    if way == "dialect":
        deleted = raw.post(f"/v1/users/{USER}/erase", headers={"X-End-User-ID": USER}).json()["deleted"]
        assert deleted == {"memories": 8, "decisions": 0, "history_turns": 4, "state_items": 4}
    elif way == "native":
        assert keep.erase(USER, reason=f"{USER} asked").removed["turn"] == 4
    else:
        assert keep.delete_project().removed["state"] == 5
    assert [word for word in [*words, b"okapi", b"tapir", b"narwhal"] if word in bytes_on_disk(db)] == []
    assert bool(client.get_state(**neighbour)["item"]) == (way != "project")


def test_deleted_turns_and_items_leave_no_byte(db, ms):
    owner = {"tenant_id": "default", "user_id": "ada"}
    ms.append_history(**owner, session_id="s", turns=[{"role": "user", "content": "I live in Pangolinville."}])
    ms.put_state(**owner, namespace=["n"], key="k", value={"pet": "lemur"})
    ms.delete_history(**owner, session_id="s", delete_derived_facts=True)
    ms.delete_state(**owner, namespace=["n"])
    assert [word for word in (b"pangolin", b"lemur") if word in bytes_on_disk(db)] == []
