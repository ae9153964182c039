from datetime import timedelta
from typing import get_args

import numpy as np
import pytest

from threadkeep.language.encoder import Encoders
from threadkeep.language.vectors import pack
from threadkeep.model.recall import Strategy
from threadkeep.model.rows import EPISODE, FACT, FORESIGHT, to_micros
from threadkeep.settings import Settings

STRATEGIES = get_args(Strategy)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_finds_a_plain_match(chat, strategy):
    ranked = chat.search("pottery class", strategy=strategy, k=3).ranked
    assert "pottery" in chat.texts[ranked[0].id]
    scores = [hit.score for hit in ranked]
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("query", ["?", " ", "the", "Ben", "word " * 3999, "on 1 January 0001 or 31 December 9999"])
def test_odd_queries_are_answered(chat, strategy, query):
    assert all(0 <= hit.score <= 1 for hit in chat.search(query, strategy=strategy, explain=True).ranked)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_one_memory_without_terms_is_enough_to_search(memories, strategy):
    assert memories.recall("anything", strategy=strategy) == []
    memories.add("?!")
    assert memories.recall("anything", strategy=strategy) == ([] if strategy == "keyword" else ["?!"])


def test_meaning_is_found_without_a_shared_word(chat):
    assert chat.recall("Who has a dog?", strategy="keyword") == []
    assert "greyhound" in chat.recall("Who has a dog?")[0]


def test_a_name_points_to_its_speaker(chat):
    assert "badminton" in chat.recall("What sport does Ben do?")[0]
    assert "swimming" in chat.recall("What sport does Ada do?")[0]


def test_relative_dates_resolve_against_now(chat):
    assert "grandmother" in chat.recall("What did Ben do last week?")[0]
    assert "greyhound" in chat.recall("What did Ben do last week?", now=chat.now - timedelta(days=55))[0]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_message_is_found_before_it_has_a_vector(chat, strategy):
    chat.add("The spare key is under the flowerpot.", encoded=False)
    assert "The spare key is under the flowerpot." in chat.recall("Where is the spare key?", strategy=strategy, k=2)


def test_vectors_of_a_former_encoder_are_left_aside(chat):
    row = chat.row("The spare key is under the flowerpot.")
    chat.block.apply([row._replace(encoder=7, vectors=pack(np.ones(16, np.float32)))], [])
    assert "flowerpot" in chat.recall("spare key")[0]
    assert "greyhound" in chat.recall("Who has a dog?")[0]


def test_without_the_encoder_keywords_answer_with_a_warning(memories, tmp_path):
    row = memories.row("I started a pottery class.")
    memories.encoders = Encoders(Settings(encoder=str(tmp_path), cache=tmp_path / "cache"))
    memories.block.apply([row._replace(encoder=memories.encoders.english_id)], [])
    found = memories.search("pottery")
    assert [hit.id for hit in found.ranked] == [row.id]
    assert "THREADKEEP_ENCODER" in found.warnings[0]


def test_spaces_in_other_languages_are_searched_together(chat):
    chat.encoder = chat.encoders.multilingual_id
    for text in ("我每个周末都去西湖边跑步", "明天的会议改到下午三点", "这家店的咖啡太苦了"):
        chat.add(text, space=2)
    for text in ("Mi hermana trabaja de enfermera en Sevilla.", "Mañana va a llover.", "Se me rompió la lavadora."):
        chat.add(text, space=3)
    assert "跑步" in chat.recall("跑步")[0]
    assert any("跑步" in text for text in chat.recall("他平时做什么运动", k=3))
    assert "enfermera" in chat.recall("What is my sister's job?")[0]
    assert "pottery" in chat.recall("pottery class")[0]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_as_of_gives_the_answer_that_was_given_then(chat, strategy):
    then = chat.search("Does Ben play badminton or tennis?", strategy=strategy)
    chat.add("I quit badminton for tennis.", days_ago=-0.05, speaker=2)
    chat.add("Tennis is great, Ben.", days_ago=-3, speaker=3)
    later = chat.now + timedelta(days=9)
    assert chat.search("Does Ben play badminton or tennis?", strategy=strategy, now=later, as_of=chat.now) == then


def test_a_bare_reply_comes_with_its_question(chat):
    hits = {chat.texts[hit.id]: chat.texts.get(hit.companion) for hit in chat.search("conference", k=20).ranked}
    assert hits["Lisbon."] == "Sorry to hear. Which city is the conference in?"
    assert hits["Sorry to hear. Which city is the conference in?"] == "Lisbon."
    assert hits["I repainted the kitchen and fixed the fence."] is None


def test_min_similarity_limits_only_what_is_found_by_vector(chat):
    assert chat.recall("ZX4417 dog", strategy="vector", min_similarity=0.9) == []
    assert chat.recall("ZX4417 dog", min_similarity=0.9) == ["Mine too, the invoice number is ZX4417 by the way."]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_claims_and_episodes_are_found_through_their_sources(memories, strategy):
    hello = memories.add("Hello there.", episode=50)
    said = memories.add("I keep bees. I fly to Oslo on Friday.", episode=50)
    memories.add("The printer is jammed.", episode=51, days_ago=-1)
    bees = memories.add("Ada keeps bees.", kind=FACT, source=said.id)
    oslo = memories.add("Ada flies to Oslo on 20 June.", kind=FORESIGHT, source=said.id)
    episodes = [("Bees and a trip", 50, hello.id), ("Printer trouble", 51, said.id + 1)]
    memories.block.apply([memories.row(text, kind=EPISODE, source=at)._replace(id=id) for text, id, at in episodes], [])

    def first(query, *kinds):
        return memories.search(query, kinds=list(kinds), strategy=strategy).ranked[0]

    assert first("Who keeps bees?", "fact", "foresight").id == bees.id
    assert first("flight to Oslo", "fact", "foresight").id == oslo.id
    episode = first("Who keeps bees?", "episode")
    assert (episode.id, episode.sources) == (50, [said.id, hello.id])


def test_an_episode_that_ends_after_as_of_is_hidden(memories):
    first = memories.add("I keep bees.", episode=50, days_ago=2)
    memories.add("The bees swarmed.", episode=50)
    memories.block.apply([memories.row("Bees", kind=EPISODE, source=first.id, days_ago=2)._replace(id=50)], [])
    assert memories.search("bees", kinds=["episode"]).ranked
    assert not memories.search("bees", kinds=["episode"], as_of=memories.now - timedelta(days=1)).ranked


def test_a_repeated_claim_is_one_hit(memories):
    for days_ago in range(30):
        said = memories.add("I love ramen.", days_ago=days_ago)
        memories.add("Ada loves ramen.", kind=FACT, source=said.id, gist=7, days_ago=days_ago)
    memories.add("Ada hates celery.", kind=FACT, source=memories.add("I hate celery.").id, gist=8)
    assert memories.recall("ramen", kinds=["fact"], k=2) == ["Ada loves ramen.", "Ada hates celery."]


def test_a_note_stands_for_its_own_claims(memories):
    note = memories.note("I am allergic to peanuts.")
    memories.add("Ada is allergic to peanuts.", kind=FACT, source=note.id, space=9)
    assert memories.recall("allergy", kinds=["note", "fact"]) == ["I am allergic to peanuts."]
    assert memories.recall("allergy", kinds=["fact"]) == ["Ada is allergic to peanuts."]


def test_what_lost_a_conflict_is_history(memories):
    retired = to_micros(memories.now - timedelta(days=2))
    said = memories.add("I use dark mode.", days_ago=9, retired=retired)
    memories.add("Ada uses dark mode.", kind=FACT, source=said.id, days_ago=9, retired=retired)
    memories.note("Prefers dark mode.", days_ago=9, retired=retired)

    def recall(query, **options):
        return set(memories.recall(query, kinds=["message", "note", "fact"], **options))

    assert recall("Which mode does Ada use?") == {"I use dark mode."}
    assert recall("Which mode did Ada use before?") == {"I use dark mode.", "Ada uses dark mode."}
    assert len(recall("Which mode does Ada use?", as_of=memories.now - timedelta(days=3))) == 3


def test_foresight_lapses_but_a_promise_is_still_owed(memories):
    today = memories.now.toordinal()
    said = memories.add("Some plans.", days_ago=60)
    for text, first, last in [("over", -60, -50), ("owed", -60, -50), ("running", -5, 0), ("coming", 3, 4)]:
        days = {"first_day": today + first, "last_day": today + last}
        memories.add(text, kind=FORESIGHT, source=said.id, promise=text == "owed", **days)

    def recall(query, **options):
        return set(memories.recall(query, kinds=["foresight"], **options))

    assert recall("What are the plans?") == {"owed", "running", "coming"}
    assert recall("What were the plans?") == {"over", "owed", "running", "coming"}
    assert recall("What were the plans?", current_only=True) == {"running"}
