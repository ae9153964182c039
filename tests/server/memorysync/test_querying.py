import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

import pytest
from memorysync import BulkAddItem

from tests.support import chat

EXAMPLES = Path(__file__).parents[3] / "examples"


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_query_retrieve_and_compose(either):
    assert (either.query("anything").memories, either.query("anything").context) == ([], None)
    assert either.compose("Before {memories}after").composed_prompt == "Before after"
    cello = either.add("Ada plays the cello.")
    either.add("Ada drives a red van.")

    for found in (either.query("Which instrument?", k=0), either.retrieve("Which instrument?", k=1)):
        assert [memory.id for memory in found.memories] == [cello.id]
        assert 0 < found.memories[0].score <= 1
        assert cello.text in found.context
    placed = either.compose("Known:\n{memories}\nSuggest music in {style}.", recall_k=1)
    assert placed.composed_prompt == f"Known:\n{found.context}\nSuggest music in {{style}}."
    assert (placed.memories_used, placed.truncated) == (1, False)
    whole = either.compose("The cello and the van")
    assert whole.composed_prompt.endswith("\n\nThe cello and the van")
    cut = either.compose("The cello and the van", max_tokens=whole.token_count - 5)
    assert (whole.memories_used, cut.memories_used, cut.truncated) == (2, 1, True)
    assert cut.token_count <= whole.token_count - 5
    assert either.compose("{context}").memories_used == 2


def test_filters_weights_and_the_session(raw):
    notes = [
        {"text": "Likes green tea.", "tags": ["persona", "drink"], "source": "form", "importance": 0.1},
        {"text": "Bought black tea.", "tags": ["event"], "source": "shop", "occurred_at": ago(90)},
        {"text": "Opted out of tea offers.", "tags": ["decision"], "metadata": {"list": 7}, "importance": 1},
        {"text": "Bought white tea.", "tags": ["event"], "occurred_at": ago(400), "session_id": "s1"},
    ]
    ids = [raw.post("/memory/add", json=note).json()["id"] for note in notes]

    def found(**body):
        memories = raw.post("/memory/query", json={"query": "tea"} | body).raise_for_status().json()["memories"]
        return [ids.index(memory["id"]) for memory in memories]

    expected = [
        ({"tags": ["drink", "decision"]}, {0, 2}),
        ({"source": "shop"}, {1}),
        ({"sources": ["shop", "form"]}, {0, 1}),
        ({"memory_type": "event"}, {1, 3}),
        ({"tier": "warm"}, {1}),
        ({"tier": "cold", "since": ago(100)}, set()),
        ({"since": ago(100), "until": ago(1)}, {1}),
        ({"metadata": {"list": 7}}, {2}),
        ({}, {0, 1, 2, 3}),
    ]
    assert [(filters, set(found(filters=filters))) for filters, _ in expected] == expected
    assert found(query="quantum physics", k=1, filters={"tags": ["drink"]}) == [0]
    assert found(weights={"importance": 2, "usage": 9})[::3] == [2, 0]
    assert found(weights={"recency": 1})[2:] == [1, 3]
    assert found(weights={"importance": 1}, sessionId="s1") == [2, 3, 1, 0]


def test_fifty_fresh_trivia_do_not_bury_an_old_allergy(ms, raw):
    allergy = raw.post("/memory/add", json={"text": "Ada is allergic to peanuts.", "occurred_at": ago(700)}).json()
    deeds = ["opened", "renamed", "shared", "printed", "archived"]
    things = "invoice calendar report playlist photo ticket map spreadsheet recipe menu".split()  # noqa: SIM905
    assert ms.bulk_add([BulkAddItem(f"Ada {deed} a {thing}.") for deed, thing in product(deeds, things)]).created == 50
    for question in ("Is there any food that I should avoid?", "Suggest a snack for me"):
        assert allergy["id"] in [memory.id for memory in ms.query(question).memories]


def test_claims_from_chats_come_back_beside_notes(keep, ms):
    lines = ["ada: I am allergic to shellfish.", "ben: I am allergic to pollen.", "ada: I live in Lisbon."]
    keep.import_chat(chat("team", *lines), "group_chat")
    note = ms.add("Ada is allergic to peanuts and plays the cello.", tags=["persona"])

    found = ms.query("allergies", k=10, filters={"tags": ["persona"]}).memories
    [claim] = [memory for memory in found if "shellfish" in memory.text]
    assert [memory.id for memory in found if "peanuts" in memory.text or "cello" in memory.text] == [note.id]
    assert not any("pollen" in memory.text for memory in found)
    assert "persona" in ms.get(claim.id).tags
    assert {memory["id"] for memory in ms.export_all().memories} == {memory.id for memory in found}
    assert ms.forget([claim.id]) == [claim.id]
    assert "shellfish" not in keep.recall("shellfish", group_id="team").context


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_typescript_example(url, key):
    ran = subprocess.run(
        ["node", "--input-type=module"],
        input=(EXAMPLES / "memorysync.ts").read_text(),
        cwd=EXAMPLES,
        env=os.environ | {"MS_URL": url, "MS_KEY": key},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ran.returncode == 0, ran.stderr
    persona = ["Noor is allergic to sesame.", "Noor likes short answers and keeps the editor in dark mode."]
    assert sorted(ran.stdout.splitlines()) == persona
