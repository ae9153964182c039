from datetime import UTC, datetime, timedelta

import pytest

from threadkeep.errors import InvalidInput

MEMORY = {
    "id": "m1",
    "memory": "Prefers window seats",
    "user_id": "ana",
    "agent_id": "travel",
    "categories": ["travel"],
    "metadata": {"trip": 4},
    "created_at": "2026-03-01T10:00:00-08:00",
    "updated_at": None,
}


@pytest.mark.parametrize("export", [{"count": 1, "results": [MEMORY]}, [MEMORY], [{"results": [MEMORY]}]])
def test_a_memory_becomes_a_note(imported, export):
    [note] = imported(export).notes
    assert (note.user_id, note.text, note.tags) == ("ana", "Prefers window seats", ["travel"])
    assert (note.source, note.client_ref) == ("mem0", "mem0:m1")
    assert note.occurred_at.isoformat() == MEMORY["created_at"]
    assert note.metadata == {"trip": 4, "agent_id": "travel", "created_at": MEMORY["created_at"]}


def test_owners(imported):
    export = [MEMORY, {**MEMORY, "user_id": None}]
    assert sum(imported(export).left_out.values()) == 1
    assert [note.user_id for note in imported(export, user="ben", map={"ana": "a1"}).notes] == ["a1", "ben"]


def test_expiry(imported):
    soon = (datetime.now(UTC) + timedelta(days=2)).date().isoformat()
    result = imported([{**MEMORY, "expiration_date": day} for day in ("2020-01-01", soon)])
    assert result.left_out == {"expired memories": 1}
    assert 47 * 60 < result.notes[0].ttl_minutes <= 72 * 60


def test_a_fault_is_placed(imported):
    with pytest.raises(InvalidInput, match=r"results\[1\]: expected a date"):
        imported({"results": [MEMORY, {**MEMORY, "created_at": "yesterday"}]})


def test_the_first_user_may_have_no_memories(imported):
    pages = [{"results": []}, {"results": [{"memory": "Rows", "user_id": "ana"}]}]
    assert [note.text for note in imported(pages).notes] == ["Rows"]
