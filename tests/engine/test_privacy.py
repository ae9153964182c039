import logging
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.support import bytes_on_disk, chat, texts
from threadkeep import Threadkeep
from threadkeep.errors import InvalidInput

TEAM = chat(
    "team",
    "zofia: I keep bees.",
    "ben: Zofia will send the honey on Friday.",
    "ben: I play the oboe.",
    "cy: I own a canoe.",
)
PRIVATE = chat("private", "zofia: I am allergic to quinoa.", "bot: No quinoa for you, then.")


def everything(keep, **scope):
    return keep.memories(**scope, limit=500).model_dump_json().lower()


def fact_about(keep, word, **scope):
    [fact] = [each for each in keep.memories(**scope, kind=["fact"]).memories if word in each.text]
    return fact


def test_a_rejected_claim_stays_away_and_its_words_stay(keep):
    keep.import_chat(TEAM, "group_chat")
    fact = fact_about(keep, "oboe", group_id="team")
    with pytest.raises(InvalidInput):
        keep.reject(fact.source_ids, group_id="team")

    keep.reject([fact.id], group_id="team")
    keep.rebuild()
    keep.import_chat(TEAM, "group_chat")

    assert "oboe" not in everything(keep, group_id="team", kind=["fact", "episode"])
    assert "I play the oboe." in texts(keep.memories(group_id="team"))


def test_correcting_a_claim_rejects_it_and_adds_one_note(keep):
    keep.import_chat(TEAM, "group_chat")

    added = keep.correct(fact_about(keep, "oboe", user_id="ben").id, "I play the bassoon.", user_id="ben")

    assert (added.status, texts(keep.memories(user_id="ben", kind=["note"]))) == ("created", ["I play the bassoon."])
    assert "bassoon" in keep.profile("ben").context
    assert "oboe" not in keep.profile("ben").context


def test_forgetting_a_claim_takes_only_its_words(keep):
    document = chat("g", "ada: I keep bees. I play the oboe.")
    keep.import_chat(document, "assistant")

    keep.forget([fact_about(keep, "bees", user_id="ada").id], user_id="ada")
    keep.rebuild()
    keep.import_chat(document, "assistant")

    assert "bees" not in everything(keep, user_id="ada")
    assert fact_about(keep, "oboe", user_id="ada").quote.startswith("I play the oboe")
    assert keep.memories(user_id="ada", kind=["message"]).total == 1


def test_a_dry_run_counts_exactly_what_then_goes(keep):
    keep.import_chat(TEAM, "group_chat")
    before = everything(keep, group_id="team")

    preview = keep.erase("zofia", dry_run=True)

    assert (everything(keep, group_id="team"), keep.audit().total) == (before, 0)
    assert keep.erase("zofia").removed == preview.removed


def test_erasing_a_person_leaves_others_words_but_nothing_derived_about_them(keep):
    keep.import_chat(TEAM, "group_chat")
    keep.import_chat(PRIVATE, "assistant")
    keep.add_note("Prefers marzipan.", user_id="zofia")
    exported = keep.export_user("zofia").model_dump_json()
    assert all(word in exported for word in ("bees", "quinoa", "marzipan"))
    assert "canoe" not in exported

    keep.erase("zofia", reason="Zofia asked")

    for _ in ("erased", "rebuilt and imported again"):
        assert keep.memories(user_id="zofia").total == 0
        assert [group.group_id for group in keep.groups().groups] == ["team"]
        assert keep.memories(group_id="team", kind=["message"]).total == 3
        derived = everything(keep, group_id="team", kind=["fact", "foresight", "episode"])
        assert "oboe" in derived
        assert "zofia" not in derived + keep.audit().model_dump_json().lower()
        assert "bees" not in derived
        keep.rebuild()
        assert (keep.import_chat(TEAM, "group_chat").erased, keep.import_chat(PRIVATE, "assistant").erased) == (1, 2)

    assert keep.import_chat(chat("new", "zofia: I am back.", start=datetime.now(UTC)), "assistant").added == 1
    assert keep.import_chat(PRIVATE, "assistant", include_erased=True).added == 2


@pytest.mark.parametrize("removed", ["group", "message"])
def test_what_is_deleted_during_its_extraction_yields_nothing(keep, removed):
    lines = [f"ada: I keep {n} hives of bees." for n in range(60)]
    keep.import_chat(chat("g", *lines), "assistant", wait=False)

    if removed == "group":
        keep.delete_group("g")
    else:
        keep.forget([each.id for each in keep.memories(group_id="g", kind=["message"]).memories], group_id="g")
    keep.flush()

    assert keep.memories(user_id="ada").total == 0
    assert not keep.recall("bees", user_id="ada", kinds=["message", "episode", "fact"]).hits
    assert not keep.profile("ada").entries


def test_deleting_a_project_leaves_its_neighbour(sqlite_file):
    with Threadkeep(sqlite_file, project="a") as first, Threadkeep(sqlite_file, project="b") as second:
        first.import_chat(PRIVATE, "assistant")
        second.add_note("Prefers marzipan.", user_id="zofia")
        assert first.recall("quinoa", user_id="zofia").hits

        first.delete_project()

        assert b"quinoa" not in bytes_on_disk(sqlite_file)
        assert not first.recall("quinoa", user_id="zofia").hits
        assert second.recall("marzipan", user_id="zofia").hits
        assert first.import_chat(PRIVATE, "assistant").added == 2


def test_no_byte_remains_among_hundreds_of_users_while_others_read_and_extraction_runs(sqlite_file, caplog):
    caplog.set_level(logging.DEBUG, "threadkeep")
    chance = random.Random(1)

    def word():
        return "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=12))

    def on_disk(words):
        stored = bytes_on_disk(sqlite_file) + caplog.text.lower().encode()
        return [each for each in words if each.encode() in stored]

    with Threadkeep(sqlite_file) as keep:
        secrets, notes = {word(): [] for _ in range(200)}, {}
        for user, own in secrets.items():
            own += [word() for _ in range(5)]
            text = f"I love {own[0]}. {'It is so. ' * chance.choice([0, 0, 0, 30])}"
            notes[user] = keep.add_note(text, user_id=user, tags=[own[1]], metadata={"k": own[2]}).memory.id
        for user, own in secrets.items():
            keep.update_note(notes[user], user_id=user, text=f"I love {own[3]}.")
        chosen = chance.sample(sorted(secrets), 24)
        stop = threading.Event()

        def read():
            while not stop.wait(0.005):
                keep.recall("love", user_id=random.choice(list(secrets)))

        with ThreadPoolExecutor() as pool:
            reader = pool.submit(read)
            try:
                for number, user in enumerate(chosen):
                    own = secrets[user]
                    keep.import_chat(chat(f"chat-{user}", f"{user}: I own a {own[4]}."), "assistant", wait=False)
                    assert on_disk([user, *own]) == [user, *own]
                    if number % 2:
                        keep.erase(user, reason=f"{user} asked")
                        assert on_disk([user, *own]) == []
                    else:
                        keep.forget([notes[user]], user_id=user)
                        assert on_disk(own[:4]) == []
            finally:
                stop.set()
            reader.result()
        keep.flush()
        assert on_disk([each for user in chosen[1::2] for each in (user, *secrets[user])]) == []
