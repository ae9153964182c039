import json
import threading
import time

import httpx
import pytest

from tests.support import chat, served, texts
from threadkeep import Threadkeep
from threadkeep.errors import Unavailable
from threadkeep.store import enrichments, spaces
from threadkeep.store.enrichments import Task

TRAINING = chat(
    "g",
    "ada: Did 18 km along the canal this morning, and the long run is finally starting to feel easy again.",
    "bot: That is a solid long run! Keep the pace gentle on the canal, and let the distance of each run grow slowly.",
    "ada: The Ghent run will be this Sunday, so that was the last long run before it. Any advice for the final week?",
    "bot: Run less this week, sleep well, and don't try new shoes or new food on the morning of the run.",
)
TRAIT = {
    "messages": [1, 3],
    "quote": "Did 18 km along the canal",
    "subject": 1,
    "kind": "fact",
    "category": "persona",
    "text": "Ada is a distance runner who can cover 18 km, and has a run in Ghent on 9 March 2025.",
    "aspect": "interests",
    "start": None,
    "end": None,
}
GOOD = {
    "title": "The final week before the Ghent run",
    "episode": "Ada did a long run of 18 km along the canal. The advice for the final week was to run less.",
    "claims": [TRAIT],
}


@pytest.fixture
def keep(db, model):
    with Threadkeep(db, background=False, llm_key="sk-private", **model.settings) as keep:
        keep.import_chat(TRAINING, "assistant")
        yield keep


def derived(keep):
    found = keep.memories(group_id="g", kind=["episode", "fact", "foresight"]).memories
    return {(memory.made_by, memory.text) for memory in found}


def test_one_call_improves_a_cell_and_each_memory_says_what_made_it(keep, model):
    model.reply = lambda _: GOOD
    built_in = derived(keep)
    assert (model.requests, keep.estimate_enrichment().calls) == ([], 1)

    result = keep.enrich()

    [request] = model.requests
    assert (request["model"], request["authorization"]) == ("stand-in", "Bearer sk-private")
    assert request["response_format"]["json_schema"]["strict"]
    assert derived(keep) - built_in == {("stand-in", GOOD["episode"]), ("stand-in", TRAIT["text"])}
    assert len(built_in - derived(keep)) == 1  # the episode's earlier text
    assert [entry.message_ids for entry in keep.profile("ada").entries if "runner" in entry.text] == [["m0", "m2"]]
    assert (result.waiting, result.today.calls, result.today.prompt_tokens, result.today.kept) == (0, 1, 70, 2)
    assert (keep.enrich().today.calls, keep.estimate_enrichment().calls) == (1, 0)

    [last] = [each for each in keep.memories(group_id="g", kind="message").memories if "Ghent" in each.text]
    keep.forget([last.id], group_id="g")
    assert "Ghent" not in keep.export_user("ada").model_dump_json()


def test_what_the_cited_messages_do_not_bear_out_is_dropped_and_counted(keep, model):
    faults = [
        {"messages": [9]},
        {"messages": []},
        {"messages": [1]},  # neither Ghent nor the day is in it
        {"quote": "words that nobody said"},
        {"subject": 7},
        {"subject": 2, "messages": [2], "quote": "a solid long run", "text": "Bot likes running."},
        {"text": "Ada can cover 42 km."},
        {"text": "Ada runs with Dmitri."},
        {"text": "Ada has a run on 20 April 2025."},
        {"kind": "foresight", "end": "2025-12-31"},
        {"kind": "foresight", "end": "soon"},
    ]
    invented = GOOD["episode"].replace("Ada", "Dmitri")
    model.reply = lambda _: GOOD | {"episode": invented, "claims": [TRAIT | fault for fault in faults]}
    built_in = derived(keep)

    assert keep.enrich().today.dropped == len(faults) + 1
    assert derived(keep) == built_in


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Sure! Here is a summary.", "not the JSON"),
        (json.dumps(GOOD)[:-9], "not the JSON"),
        ({"title": "No more"}, "not the JSON"),
        (401, "THREADKEEP_LLM_KEY"),
        (429, "429"),
        (500, "500"),
        ("silence", "did not answer"),
    ],
)
def test_a_failure_is_visible_and_the_built_in_memories_stand_until_a_retry(sqlite_file, model, caplog, reply, cause):
    ended = threading.Event()
    model.reply = lambda _: ended.wait(30) if reply == "silence" else reply
    seconds = 0.05 if reply == "silence" else 30
    with Threadkeep(sqlite_file, background=False, llm_seconds=seconds, **model.settings) as keep:
        keep.import_chat(TRAINING, "assistant")
        built_in = derived(keep)

        keep.enrich()
        ended.set()

        status = keep.status().enrichment
        assert derived(keep) == built_in
        assert (status.waiting, status.today.failures, cause in "".join(status.errors)) == (1, 1, True)
        assert "canal" not in caplog.text + status.model_dump_json()
    model.reply = lambda _: GOOD
    with Threadkeep(sqlite_file, background=False, **model.settings) as keep:
        assert keep.enrich().today.kept == 2


def test_a_long_retry_after_is_honoured(keep, model):
    model.reply, model.headers = lambda _: 429, {"Retry-After": "3600"}

    keep.enrich()

    assert len(model.requests) == 1
    assert keep.engine.llm.resumes / 1e6 > time.time() + 3000


def test_the_daily_budget_stops_the_calls(sqlite_file, model):
    with Threadkeep(sqlite_file, background=False, llm_daily_tokens=100, **model.settings) as keep:
        keep.import_chat(TRAINING, "assistant")

        assert "THREADKEEP_LLM_DAILY_TOKENS" in "".join(keep.enrich().errors)
        assert model.requests == []


def test_an_answer_that_arrives_after_an_erasure_is_discarded(keep, model):
    model.reply = lambda _: keep.erase("ada") and GOOD

    assert keep.enrich().today.kept == 0
    assert keep.status().memories["fact"] == keep.status().memories["episode"] == 0


def test_an_import_does_not_wait_and_the_worker_enriches_afterwards(sqlite_file, model):
    imported = threading.Event()
    model.reply = lambda _: imported.wait(60) and GOOD
    with Threadkeep(sqlite_file, **model.settings) as keep:
        keep.import_chat(TRAINING, "assistant")
        assert keep.recall("canal", user_id="ada").hits
        assert {made_by for made_by, _ in derived(keep)} == {"rules"}

        imported.set()
        while keep.status().enrichment.waiting:
            time.sleep(0.05)
        assert GOOD["episode"] in texts(keep.memories(group_id="g"))
    assert model.requests[0]["authorization"] == "Bearer none"


def test_doubtful_pairs_are_judged_many_to_a_call_and_pii_is_not_sent(keep, model):
    notes = ["I love jazz.", "I love tea.", "I love chess.", "I live in Porto."]
    for text in notes:
        keep.add_note(text, user_id="ben", tags=["pii"] if "Porto" in text else [])
    first, *others = keep.memories(user_id="ben", kind="fact", order="oldest").memories
    with keep.engine.write() as db:
        [space] = [space for space in spaces.everything(db) if not space.scene][-1:]
        enrichments.want(db, [Task(space.id, other.id, first.id) for other in others])
    model.reply = lambda data: GOOD if "people" in data else {"pairs": [int(n) for n in data if "tea" in data[n][1]]}

    keep.enrich()

    assert len(model.requests) == 2
    assert "Porto" not in json.dumps(model.requests)
    [conflict] = keep.conflicts(user_id="ben").conflicts
    assert [side.quote.rstrip(".") for side in conflict.sides] == ["I love tea", "I love jazz"]


def test_a_question_is_answered_with_citations_or_not_at_all(keep, model):
    keep.add_note("Ada's running injury is at the Ghent clinic.", user_id="ada", tags=["pii"])

    def cite(data):
        return {"answer": "18 km", "citations": [int(n) for n, line in data["memories"].items() if "18 km" in line]}

    with served(keep) as url:
        model.reply = cite
        found = httpx.post(f"{url}/v1/answer", json={"query": "How far did Ada run?", "user_id": "ada"}).json()
        assert (found["answer"], [hit["message_ids"] for hit in found["citations"]]) == ("18 km", [["m0"]])
        assert 'threadkeep_llm_today{what="calls"} 1.0' in httpx.get(f"{url}/metrics").text
    for citations in ([], [99]):
        model.reply = lambda _, citations=citations: {"answer": "Blue", "citations": citations}
        assert keep.answer("What colour is her car?", user_id="ada").answer is None
    assert "clinic" not in json.dumps(model.requests)


def test_without_an_llm_nothing_is_queued_and_asking_says_what_to_set(sqlite_file):
    with Threadkeep(sqlite_file) as keep:
        keep.import_chat(TRAINING, "assistant")

        assert keep.status().enrichment.waiting == 0
        with pytest.raises(Unavailable, match="THREADKEEP_LLM_URL"):
            keep.answer("How far?", user_id="ada")
