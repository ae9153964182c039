from datetime import UTC, datetime, timedelta

import pytest
from memorysync import BatchUpdateItem, BulkAddItem, NotFoundError

from tests.support import chat


def test_a_memory_is_added_read_edited_and_exported(either):
    added = either.add("Ada plays the cello.", source="form", tags=["music", "music"], metadata={"page": [1, None]})
    assert (added.text, added.tags, added.importance) == ("Ada plays the cello.", ["music"], 0.5)
    assert (added.source, added.metadata) == ("form", {"page": [1, None]})
    assert either.get(added.id) == added
    assert either.status(added.id)["searchable"]

    edited = either.update(added.id, tags=[], importance=0.9)
    assert (edited.tags, edited.importance, edited.metadata) == ([], 0.9, added.metadata)
    history = either.history(added.id)
    assert [revision.event for revision in history.revisions] == ["created", "updated"]
    assert history.revisions[1].diff["importance"] == {"old": 0.5, "new": 0.9}
    assert either.history(added.id, offset=1).revisions == history.revisions[1:]

    batch = either.batch_update([BatchUpdateItem(999_999, tags=["x"]), BatchUpdateItem(added.id, source="chat")])
    assert [(each.status, each.changed_fields) for each in batch.results] == [
        ("not_found", []),
        ("updated", ["source"]),
    ]
    exported = either.export_all()
    assert exported.user_id > 0
    assert [(memory["id"], memory["source"]) for memory in exported.memories] == [(added.id, "chat")]


def test_repeats_are_skipped_and_a_bad_item_stops_no_other(either):
    first = either.add("Ada plays the cello.", client_ref="r1")
    by_ref, by_text = either.add("Something else.", client_ref="r1"), either.add("Ada plays the cello.")
    assert (by_ref.reason, by_ref.memory_ids) == ("already_ingested", [first.id])
    assert (by_text.reason, by_text.memory_ids) == ("duplicate", [first.id])

    tea = BulkAddItem("Ada drinks tea.")
    bulk = either.bulk_add([tea, BulkAddItem("Ada rows.", importance=7), tea])
    assert (bulk.total, bulk.created, bulk.rejected, bulk.skipped) == (3, 1, 1, 1)
    assert "importance" in bulk.results[1].reason
    assert bulk.results[2].memory_ids == bulk.results[0].memory_ids
    assert either.bulk_add([tea], deduplicate=False).created == 1


def test_fields_that_only_raw_http_sends(raw):
    said = datetime.now(UTC) - timedelta(days=40)
    body = {"content": "Ada is in Oslo.", "occurred_at": said.isoformat(), "ttl_minutes": 5, "tags": None, "rerank": 1}
    response = raw.post("/memory/add", json=body)
    added = response.json()
    assert (response.status_code, added["tier"], datetime.fromisoformat(added["created_at"])) == (201, "warm", said)
    assert timedelta(minutes=4) < datetime.fromisoformat(added["expires_at"]) - datetime.now(UTC) < timedelta(minutes=5)

    raw.patch(f"/memory/{added['id']}", json={"text": "Ada is in Bergen."}).raise_for_status()
    assert "Bergen" in raw.post("/memory/query", json={"query": "Bergen"}).json()["context"]
    bulk = raw.post("/memory/bulk-add", json={"items": [7, {"text": "Ada rows.", "model": 1, "ttl_minutes": 0}, {}]})
    assert (bulk.status_code, bulk.json()["rejected"]) == (207, 3)


def test_someone_elses_id_is_a_missing_id(keep, ms, connect):
    added = ms.add("Ada plays the cello.")
    keep.import_chat(chat("band", "ada: I am allergic to peanuts.", "ben: Noted, thank you."), "group_chat")
    in_group = [memory.id for memory in keep.memories(group_id="band").memories]
    for other in (connect("ben"), connect(project_id="other"), connect(key=keep.create_key(tenant="rival"))):
        for call in (other.get, other.history, other.status, lambda id, other=other: other.update(id, tags=["x"])):
            with pytest.raises(NotFoundError):
                call(added.id)
        assert other.forget([added.id, *in_group]) == []
        assert other.query("cello, peanuts").memories == other.export_all().memories == []
    assert ms.get(added.id) == added


def test_secrets_are_masked_in_text_and_metadata(raw):
    token = "ghp_" + "aB3dE6gH9jK2" * 3
    added = raw.post("/memory/add", json={"text": f"My token is {token}", "metadata": {"seen": [token]}})
    edited = raw.patch(f"/memory/{added.json()['id']}", json={"metadata": {"again": token}})
    assert added.json()["masked"] == 2
    assert token not in added.text + edited.raise_for_status().text
