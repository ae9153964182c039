import json
from pathlib import Path

import orjson
import pytest

from threadkeep.errors import InvalidInput
from threadkeep.formats.groupchat import GroupChatDocument, parse
from threadkeep.model.chats import MAX_ID_LENGTH, MAX_TEXT_LENGTH


def said(number=1, sender="ana", **fields):
    time = f"2026-03-01T10:{number:02}:00+00:00"
    return {"message_id": f"m{number}", "create_time": time, "sender": sender, "content": f"Line {number}", **fields}


def document(*messages, users=None, **meta):
    users = users or {"ana": {"full_name": "Ana", "role": "Baker"}, "ben": {}}
    return {"conversation_meta": {"name": "Bakery", "user_details": users, **meta}, "conversation_list": list(messages)}


def problems(content):
    with pytest.raises(InvalidInput) as caught:
        parse(content, "group_chat")
    return {problem.place: problem.message for problem in caught.value.problems}


def assistants(chat):
    return [person.id for person in chat.participants if person.assistant]


def test_a_document_becomes_a_chat():
    reply = said(2, "ben", sender_name="Ben", refer_list=["m1", {"message_id": "m0", "content": "Earlier"}])
    chat = parse(document(said(), reply, group_id="g", scene="company", tags=["bread"]), "group_chat")
    assert (chat.group_id, chat.scene, chat.details, chat.warnings) == ("g", "group_chat", {"tags": ["bread"]}, [])
    assert [(person.name, person.title) for person in chat.participants] == [("Ana", "Baker"), ("Ben", None)]
    assert chat.participants[0].details == {"full_name": "Ana", "role": "Baker"}
    assert chat.messages[1].replies_to == ("m1", "m0")


def test_every_problem_is_reported_with_its_place_and_without_the_text():
    long = said(3, message_id="x" * (MAX_ID_LENGTH + 1), content="secret" * MAX_TEXT_LENGTH)
    found = problems(document(said(create_time="secret"), said(2, "cy"), long, "secret", default_timezone="Mars"))
    assert list(found) == [
        "conversation_meta.default_timezone",
        "conversation_list[0].create_time",
        "conversation_list[1].sender",
        "conversation_list[2].message_id",
        "conversation_list[2].content",
        "conversation_list[3]",
    ]
    assert "secret" not in str(found)


def test_one_fault_in_many_places_is_folded():
    found = problems(document(*[said(create_time="")] * 50, said(content=None)))
    assert len(found) == 22
    assert {"conversation_list[50].content", "and 30 more"} < found.keys()


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (b'{\n  "version": 1,,', "line 2, column 16"),
        (b'{"a": "\xe9"}', "byte 7"),
        (b"[]", "document"),
        pytest.param(b"[" * 200_000, "document", id="deep"),
    ],
)
def test_broken_json(content, place):
    assert list(problems(content)) == [place]


def test_times_without_an_offset():
    naive = said(create_time="2026-03-01 10:00")
    zoned = parse(document(naive, default_timezone="Asia/Tokyo"), "group_chat")
    assert (zoned.messages[0].time.isoformat(), zoned.warnings) == ("2026-03-01T10:00:00+09:00", [])
    assert "UTC" in parse(document(naive), "group_chat").warnings[0]


@pytest.mark.parametrize(
    ("user", "meta", "message"),
    [
        ({"role": "Assistant"}, {}, {}),
        ({"extra": {"type": "assistant"}}, {}, {}),
        ({}, {"scene_desc": {"bot_ids": ["ava"]}}, {}),
        ({}, {}, {"role": "assistant"}),
    ],
)
def test_ways_to_mark_an_assistant(user, meta, message):
    chat = parse(document(said(), said(2, "ava", **message), users={"ana": {}, "ava": user}, **meta), "assistant")
    assert (assistants(chat), chat.warnings) == (["ava"], [])


def test_an_unmarked_assistant_is_settled_by_name_or_warned_about():
    plain = parse(document(said(), said(2, "bot_1"), users={"ana": {}, "bot_1": {}}), "assistant")
    unclear = parse(document(said(), said(2, "abbot"), users={"ana": {}, "abbot": {}}), "assistant")
    assert (assistants(plain), assistants(unclear)) == (["bot_1"], [])
    assert '"role": "assistant"' in unclear.warnings[0]


def test_both_sides_under_one_id_are_told_apart():
    chat = parse(document(said(role="user"), said(2, role="assistant")), "assistant")
    assert [message.sender for message in chat.messages] == ["ana", "assistant:ana"]
    assert assistants(chat) == ["assistant:ana"]


def test_a_derived_group_id_survives_growth_and_differs_between_chats():
    first, longer, other = (document(said()), document(said(), said(2)), document(said(content="Other")))
    ids = [parse(each, "group_chat").group_id for each in (first, longer, other)]
    assert ids[0] == ids[1] != ids[2]


def test_reused_ids_and_backward_times_are_kept_with_one_warning():
    chat = parse(document(said(5), said(3, message_id="m5"), said(1)), "group_chat")
    assert (len(chat.messages), len(chat.warnings)) == (3, 1)


def test_empty_messages_are_counted():
    chat = parse(document(said(content=" \n"), said(2)), "group_chat")
    assert (len(chat.messages), chat.warnings) == (1, ["Left out 1 empty message."])


def test_what_json_can_spell_but_not_store():
    content = document(said(content="Cut \ud83d"), extra={"\udc00": [float("nan"), 10**30]})
    chat = parse(json.dumps(content).encode("utf-8-sig"), "group_chat")
    assert chat.messages[0].text == "Cut \ufffd"
    assert orjson.loads(orjson.dumps(chat.details)) == {"extra": {"\ufffd": [None, str(10**30)]}}


def test_the_schema_describes_messages():
    schema = GroupChatDocument.model_json_schema()["$defs"]["ConversationMessage"]
    assert schema["required"] == ["message_id", "create_time", "sender", "content"]


def test_the_samples_are_clean_and_share_no_ids():
    paths = (Path(__file__).parents[2] / "data").glob("*.json")
    chats = [parse(path.read_bytes(), "assistant" if "assistant" in path.name else "group_chat") for path in paths]
    assert [(len(chat.messages) >= 100, chat.warnings) for chat in chats] == [(True, [])] * 3
    ids = [chat.group_id for chat in chats] + [person.id for chat in chats for person in chat.participants]
    assert len(ids) == len(set(ids))


def test_import_options_apply(imported):
    result = imported(document(said()), scene="group_chat", map={"Ana": "a1"}, group_id="g2")
    assert (result.groups, result.senders, list(result.people)) == (["g2"], ["a1"], ["a1", "ben"])
    with pytest.raises(InvalidInput, match="--scene"):
        imported(document(said()))
