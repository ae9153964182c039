import pytest

HOBBIES = ["chess", "cycling", "jazz", "football", "knitting", "astronomy", "sailing", "poetry", "tennis", "films"]
TRIVIA = ["Read about {}.", "Clicked an advert for {}.", "Shared a post on {}.", "Searched for {}.", "Likes {}."]


def test_fresh_trivia_do_not_bury_an_old_allergy(memories):
    memories.note("I am allergic to peanuts.", days_ago=700, category="persona")
    for text in (template.format(hobby) for template in TRIVIA for hobby in HOBBIES):
        memories.note(text, category="event", importance=0.7)
    assert memories.recall("What snack should I eat?")[0] == "I am allergic to peanuts."


@pytest.mark.parametrize(("category", "fades"), [("event", True), ("persona", False), ("decision", False)])
def test_only_events_fade(memories, category, fades):
    memories.note("Takes the night train.", category=category)
    fresh, old = (
        memories.search("night train", now=memories.now.replace(year=year)).ranked[0].score for year in (2025, 2026)
    )
    assert (old < fresh) == fades


def test_weights_say_what_leads(memories):
    memories.note("Drinks green tea.", days_ago=90, importance=0.1, category="event")
    memories.note("Has a pacemaker.", days_ago=60, importance=1, category="event")
    memories.note("Bought socks.", importance=0.1, category="event")
    first = [memories.recall("tea", weights={name: 3})[0] for name in ("semantic", "importance", "recency")]
    assert first == ["Drinks green tea.", "Has a pacemaker.", "Bought socks."]


def test_the_session_is_preferred_but_is_no_filter(memories):
    for session in "abc":
        memories.note("Asked about refunds.", about={"session_id": session})
    assert [hit.id for hit in memories.search("refunds", session_id="a").ranked] == [1, 3, 2]


def test_an_explanation_adds_up_to_the_score(memories):
    memories.note("Went climbing.", days_ago=40, importance=0.9, category="event", about={"session_id": "a"})
    [hit] = memories.search("climbing", session_id="a", explain=True).ranked
    parts = [hit.explanation[name] for name in ("relevance", "importance", "recency", "session")]
    assert sum(parts) == pytest.approx(hit.score)
    assert [part > 0 for part in parts] == [True, True, False, True]


def test_a_second_relevant_note_survives_a_little_weight_on_recency(memories):
    wanted = ["I am allergic to peanuts.", "Shellfish gives me hives."]
    for text in wanted:
        memories.note(text, days_ago=300, category="event")
    for hobby in HOBBIES:
        memories.note(f"Read about {hobby}.", category="event")
    assert memories.recall("Which allergies do I have?", weights={"semantic": 0.9, "recency": 0.1}, k=2) == wanted
