"""Posting a conversation message by message ends with the same memories as importing it whole."""

import random
import time
from contextlib import ExitStack
from datetime import timedelta

import pytest

from tests.support import MONDAY, chat, sample
from threadkeep import Threadkeep
from threadkeep.engine import cutting, live, worker
from threadkeep.extract import boundaries, claims
from threadkeep.model.live import NewMessage
from threadkeep.store import spaces

# So that every run has plans that change and claims that clash, whatever the samples yield.
TWISTS = [
    "My name is Noor.",
    "I will send the budget report by Friday.",
    "I live in Lisbon.",
    "I love ramen.",
    "My name is Nora.",
    "I sent the budget report.",
    "I live in Oslo.",
    "I hate ramen.",
    "I love ramen.",
]


def post(keep, document, entry):
    group_id = document["conversation_meta"]["group_id"]
    said = [entry[name] for name in ("message_id", "create_time", "sender", "content")]
    return live.post(keep.engine, NewMessage(group_id, *said, replies_to=tuple(entry.get("refer_list", ()))))


def work(keep):
    """What the worker would do now, which leaves the last topic open."""
    with keep.engine.read() as db:
        space_ids = [space.id for space in spaces.everything(db)]
    worker.finish(keep.engine, space_ids)


def remembered(keep, group_id):
    """All that was derived, without the ids and times of storing it."""

    def meaning(memory):
        fields = memory.model_dump(include={"kind", "text", "title", "subject", "time", "start", "end", "status"})
        return str([fields, sorted(memory.message_ids), bool(memory.conflict_ids)])

    found = keep.memories(group_id=group_id, kind=["episode", "fact", "foresight"], limit=500).memories
    conflicts = keep.conflicts(group_id=group_id).conflicts
    return sorted(map(meaning, found)), sorted(sorted(map(meaning, conflict.sides)) for conflict in conflicts)


def excerpt(name, chance):
    document = sample(name)
    first = chance.randrange(len(document["conversation_list"]) - 40)
    said = document["conversation_list"] = document["conversation_list"][first : first + 40]
    speaker = next(iter(document["conversation_meta"]["user_details"]))
    for place, text in zip(sorted(chance.sample(range(len(said)), len(TWISTS))), TWISTS, strict=True):
        said[place] |= {"sender": speaker, "content": text}
    return document


def arrivals(said, chance):
    """A fifth come late, and a few come twice."""
    places = [
        (place + (chance.uniform(1, 25) if chance.random() < 0.2 else 0), each) for place, each in enumerate(said)
    ]
    places += [(chance.uniform(0, len(said)), each) for each in chance.sample(said, 3)]
    return [each for _, each in sorted(places, key=lambda pair: pair[0])]


@pytest.mark.parametrize(
    ("seed", "db"), [(0, "sqlite"), (1, "sqlite"), (2, "sqlite"), (3, "postgres")], indirect=["db"]
)
def test_one_by_one_equals_all_at_once(seed, db):
    chance = random.Random(seed)
    document = excerpt(["group_chat_en", "assistant_chat_en", "group_chat_zh"][seed % 3], chance)
    meta = document["conversation_meta"]
    with Threadkeep(db, project="whole", background=False) as keep:
        keep.import_chat(document, meta["scene"])
        expected = remembered(keep, meta["group_id"])

    with ExitStack() as running:
        keep = running.enter_context(Threadkeep(db, background=False))
        keep.import_chat(document | {"conversation_list": []}, meta["scene"])
        for entry in arrivals(document["conversation_list"], chance):
            post(keep, document, entry)
            then = chance.random()
            if then < 0.1:
                running.close()
                keep = running.enter_context(Threadkeep(db, background=False))
            elif then < 0.2:
                keep.flush()
            elif then < 0.6:
                work(keep)
        keep.flush()
        assert remembered(keep, meta["group_id"]) == expected
    assert len(expected[0]) > len(TWISTS)


def test_a_late_message_has_only_its_neighbourhood_extracted_again(db, monkeypatch):
    days = [
        chat("diary", *(f"ada: I bought {n} red apples." for n in range(6)), start=MONDAY + timedelta(days=2 * day))
        for day in range(9)
    ]
    said = [each | {"message_id": f"{day}"} for day, part in enumerate(days) for each in part["conversation_list"]]
    late = said.pop(4 * 6 + 3)
    document = days[0] | {"conversation_list": said}
    with Threadkeep(db, background=False) as keep:
        keep.import_chat(document, "assistant")
        before = keep.memories(group_id="diary", kind=["episode"]).memories
        read, written = spy(monkeypatch, claims, "read_turns"), spy(monkeypatch, cutting, "write_episode")
        posted = post(keep, document, late)
        keep.flush()
        after = keep.memories(group_id="diary", kind=["episode"]).memories

        assert [turn.text for turn in read] == ["I bought 3 red apples.", "I bought 4 red apples."]
        assert {turn.message_id for turn in written} == {"4"}
        assert set(keep.get(keep.get(posted.id, group_id="diary").episode_id, group_id="diary").message_ids) == {"4"}
        assert [each for each in after if "4" not in each.message_ids] == [
            each for each in before if "4" not in each.message_ids
        ]


def spy(monkeypatch, module, name):
    """The turns that a step of extraction is given from now on."""
    seen, step = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda turns, *rest: seen.extend(turns) or step(turns, *rest))
    return seen


def test_one_long_topic_and_then_silence_gives_bounded_cells_to_the_end(sqlite_file):
    document = chat("long", *(f"ada: The ferry timetable needs row {n} checked." for n in range(120)))
    with Threadkeep(sqlite_file, idle_seconds=0.5) as keep:
        for entry in document["conversation_list"]:
            post(keep, document, entry)
        deadline = time.monotonic() + 60
        while keep.groups().groups[0].pending and time.monotonic() < deadline:
            time.sleep(0.1)
        sizes = [len(each.message_ids) for each in keep.memories(group_id="long", kind=["episode"]).memories]
    assert sum(sizes) == 120
    assert max(sizes) <= boundaries.MAX_CELL


def test_a_topic_stays_open_until_it_is_idle_or_flushed(db):
    document = chat("short", "ada: I live in Lisbon.")
    with Threadkeep(db, background=False) as keep:
        posted = post(keep, document, document["conversation_list"][0])
        assert not live.standing(keep.engine, posted.id).read
        work(keep)
        assert live.standing(keep.engine, posted.id).read
        assert keep.groups().groups[0].pending == 1
        keep.flush()
        assert keep.groups().groups[0].pending == 0
