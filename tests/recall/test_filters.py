from datetime import UTC, datetime, timedelta

import pytest

from threadkeep.model.rows import EPISODE, FACT, to_micros


@pytest.fixture
def notes(memories):
    memories.note("tea", category="persona", days_ago=9, about={"source": "form", "metadata": {"a": 1, "b": [2]}})
    memories.note("gym", category="event", days_ago=5, about={"tags": ["sport", "health"], "event_type": "visit"})
    memories.note("plan", category="decision", speaker=2, about={"tags": ["billing"], "metadata": {"a": 1}})
    memories.add("hello")
    return memories


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "tea gym plan hello"),
        ({"kinds": ["note"]}, "tea gym plan"),
        ({"person": 2}, "plan"),
        ({"tags": ["health", "billing"]}, "gym plan"),
        ({"tags": ["persona"]}, "tea"),
        ({"tags": ["persona"], "strategy": "keyword"}, "tea"),
        ({"tags": ["form"]}, ""),
        ({"event_types": ["visit", "decision"]}, "gym plan"),
        ({"sources": ["form"]}, "tea"),
        ({"metadata": {"a": 1}}, "tea plan"),
        ({"metadata": {"a": 1, "b": [2]}}, "tea"),
        ({"metadata": {"a": "1"}}, ""),
        ({"tags": ["billing"], "sources": ["form"]}, ""),
        ({"since": "2025-06-13T11:00:00Z"}, "gym plan hello"),
        ({"until": "2025-06-13T11:00:00Z"}, "tea gym"),
    ],
)
def test_filters(notes, options, expected):
    assert set(notes.recall("anything at all", **options)) == set(expected.split())


def test_filters_apply_before_the_best_are_chosen(memories):
    crowd = memories.row("I drink tea.")
    memories.block.apply([crowd._replace(id=id) for id in range(100, 400)], [])
    memories.note("Lives in Ghent.", about={"tags": ["home"]})
    assert memories.recall("tea", tags=["home"]) == ["Lives in Ghent."]


def test_an_expired_note_is_gone_whatever_time_is_named(memories):
    real_now = datetime.now(UTC)
    memories.note("old address", days_ago=9, expires=to_micros(real_now - timedelta(seconds=1)))
    memories.note("new address", days_ago=9, expires=to_micros(real_now + timedelta(days=1)))
    assert memories.recall("What was the address?", as_of=memories.now) == ["new address"]
    assert memories.recall("address", now=real_now + timedelta(days=2)) == []


def test_a_subject_keeps_their_episodes_and_what_they_voiced_for_the_group(memories):
    ada, ben = memories.add("Let's ship in May.", episode=50), memories.add("Ship it.", speaker=2, episode=51)
    memories.add("The group ships in May.", kind=FACT, source=ada.id, subject=0)
    memories.add("Ben wants to ship.", kind=FACT, source=ada.id, subject=2)
    for id, first in ((50, ada), (51, ben)):
        episode = memories.row("Shipping", kind=EPISODE, source=first.id, speaker=0)
        memories.block.apply([episode._replace(id=id)], [])
    assert memories.recall("ship", kinds="fact", person=1) == ["The group ships in May."]
    assert [hit.id for hit in memories.search("ship", kinds="episode", person=2).ranked] == [51]
