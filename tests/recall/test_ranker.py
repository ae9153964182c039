import pytest

from threadkeep.model.recall import LEARNED
from threadkeep.model.rows import FACT, FORESIGHT

learned = pytest.mark.parametrize("strategy", LEARNED)
NOTES = ["I am allergic to peanuts.", "Prefers dark mode.", "Works as a nurse in Leeds.", "Has two daughters."]


@learned
def test_a_reply_is_found_through_its_question(chat, strategy):
    assert "Lisbon." in chat.recall("Where is the conference?", strategy=strategy, k=2)


@learned
@pytest.mark.parametrize("count", [1, len(NOTES)])
def test_one_threshold_tells_an_answer_from_none(memories, strategy, count):
    for text in NOTES[:count]:
        memories.note(text)
    options = {"strategy": strategy, "min_score": 0.2}
    assert memories.recall("Do I have any allergies?", **options) == [NOTES[0]]
    assert memories.recall("How do I reverse a linked list?", **options) == []


def test_a_message_is_found_by_the_day_that_it_is_about(chat):
    for text, days_on in [("I see the dentist on the 19th.", 1), ("I see the vet on the 27th.", 9)]:
        said, day = chat.add(text, days_ago=12 + days_on), chat.now.toordinal() + days_on
        chat.add(text, kind=FORESIGHT, source=said.id, first_day=day, last_day=day)
    for query, right, wrong in [
        ("What do I have tomorrow?", "dentist", "vet"),
        ("What's on next week?", "vet", "dentist"),
    ]:
        found = " ".join(chat.recall(query, k=2))
        assert (right in found, wrong in found) == (True, False)


def test_a_name_may_be_spelt_another_way_unless_it_is_someone_elses(chat):
    chat.block.set_names({1: "Muhammad", 2: "Nicolas"})

    def by_speaker(name):
        hits = chat.search(f"What sport does {name} do?", explain=True).ranked
        return chat.texts[hits[0].id], hits[0].explanation["by_speaker"]

    assert "swimming" in by_speaker("Mohammed")[0]
    text, before = by_speaker("Nikolas")
    assert "badminton" in text
    chat.add("My cousin Nikolas is coming over.", days_ago=3)
    assert by_speaker("Nikolas")[1] < before / 2


def test_an_explanation_names_what_told(chat):
    def leading(query):
        [hit] = chat.search(query, k=1, explain=True).ranked
        return {name for name, effect in hit.explanation.items() if name.startswith("by_") and effect > 0.3}

    assert {"by_speaker", "by_words"} & leading("What sport does Ben do?") == {"by_speaker"}
    assert {"by_speaker", "by_words"} & leading("invoice ZX4417") == {"by_words"}


def test_claims_from_chats_rank_as_their_messages_do_beside_notes(memories):
    for text in NOTES:
        memories.note(text)
    for text in ("I like to eat out on Fridays.", "I collect stamps.", "I cycle to work."):
        memories.add(text, kind=FACT, source=memories.add(text, days_ago=len(text)).id, days_ago=len(text))
    query = "What should I not eat?"
    assert memories.recall(query, kinds=["note", "fact"]) == memories.recall(query, kinds=["note", "message"])


def test_agentic_follows_what_the_first_hits_name(memories):
    memories.note("The boiler was serviced by Oyelaran.")
    memories.note(clue := "Oyelaran moved to Ghana.")
    things = ["oven", "roof", "car", "fence", "tap", "radiator", "bike", "laptop", "window", "drain", "lamp", "lock"]
    for state in [
        "broke",
        "leaks",
        "is new",
        "was fixed",
        "is noisy",
        "rusted",
        "was cleaned",
        "is old",
        "works",
        "sold",
    ]:
        for thing in things:
            memories.note(f"The {thing} {state}.")
    for topic in ["poetry", "chess", "jazz", "whales", "Rome", "tennis", "sonnets", "algebra", "owls", "opera"]:
        for verb in ["Loves", "Studied", "Dreams of", "Blogs on", "Dislikes"]:
            memories.note(f"{verb} {topic}.")
    assert clue not in memories.recall("Who serviced the boiler?", k=100)
    assert clue in memories.recall("Who serviced the boiler?", strategy="agentic", k=100)
