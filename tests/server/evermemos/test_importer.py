"""What EverMemOS's importer sends, request for request."""

import time

import httpx
import pytest

from tests.server.evermemos.calls import get, replay, search
from tests.support import DATA, chat, sample, served
from threadkeep import Threadkeep


@pytest.mark.parametrize(
    ("name", "db"),
    [*((path.stem, "sqlite") for path in sorted(DATA.glob("*_chat_*.json"))), ("group_chat_en", "postgres")],
    indirect=["db"],
)
def test_a_sample_is_accepted_and_extracted_to_its_last_topic(name, db):
    document = sample(name)
    meta, said = document["conversation_meta"], document["conversation_list"]
    with Threadkeep(db, idle_seconds=1) as keep, served(keep) as url, httpx.Client(base_url=url, timeout=60) as http:
        answers = replay(http, document, meta["scene"])
        assert [answer.status_code for answer in answers] == [200] * (len(said) + 1)
        assert all(isinstance(answer.json()["result"]["count"], int) for answer in answers[1:])

        deadline = time.monotonic() + 60
        while keep.groups().groups[0].pending and time.monotonic() < deadline:
            time.sleep(0.2)  # the importer sends no flush
        assert search(http, group_id=meta["group_id"])["pending_messages"] == []
        episodes = get(http, group_id=meta["group_id"], limit=500)["memories"]
        covered = [id for episode in reversed(episodes) for id in episode["extend"]["message_ids"]]
        assert covered == [each["message_id"] for each in said]
        for memory_type in ("event_log", "foresight"):
            assert get(http, group_id=meta["group_id"], memory_type=memory_type)["total_count"]
        # Posted one by one or imported whole, these are the same messages.
        assert keep.import_chat(document, meta["scene"]).added == 0


def test_job_titles_unknown_keys_and_quoted_references_are_accepted(http, keep):
    document = chat("team", "ada: Shall we ship on Monday?", "bob: Yes, Monday works.")
    document["conversation_meta"]["user_details"]["ada"] |= {"role": "Product Manager", "department": "Growth"}
    document["conversation_list"][1]["refer_list"] = [document["conversation_list"][0], "elsewhere"]
    assert {answer.status_code for answer in replay(http, document, "group_chat")} == {200}

    keep.flush()
    assert keep.memories(group_id="team", kind=["message"]).memories[0].replies_to == ["m0", "elsewhere"]
    assert get(http, group_id="team")["memories"][-1]["participants"] == ["ada", "bob"]
    assert "Product Manager" in keep.profile("ada").context


def test_a_file_without_a_group_gives_each_sender_their_own(http, keep):
    document = chat(None, "ada: I live in Lisbon.", "bob: I live in Oslo.")
    assert {answer.status_code for answer in replay(http, document, "group_chat")} == {200}
    [group] = keep.groups(user_id="ada").groups
    assert (group.group_id, group.scene, group.messages) == ("8c8d357b5e872bba_group", "group_chat", 1)
    assert search(http, user_id="ada")["pending_messages"][0]["sender_name"] == "Ada"


def test_the_same_file_twice_leaves_one_copy(http, keep):
    document = chat("team", "ada: I live in Lisbon.", "bob: I will send the budget by Friday.")
    copies = []
    for _ in range(2):
        answers = replay(http, document, "group_chat")
        keep.flush()
        copies.append(([each.json().get("request_id") for each in answers], keep.memories(group_id="team")))
    assert copies[0] == copies[1]


def test_messages_that_share_an_id_or_step_back_in_time_are_kept(http, keep):
    document = chat("team", "ada: First.", "bob: Second.", "ada: Third.")
    said = document["conversation_list"]
    said[1]["message_id"] = said[0]["message_id"]
    said.reverse()
    replay(http, document, "group_chat")
    waiting = search(http, group_id="team")["pending_messages"]
    assert [each["content"] for each in waiting] == ["First.", "Second.", "Third."]
