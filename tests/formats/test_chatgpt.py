import json

import pytest

from threadkeep.errors import InvalidInput

START = 1_772_359_200


def node(parent, role, *parts, second=None, kind="text", **fields):
    time = None if second is None else START + second
    content = {"content_type": kind, "parts": parts}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content, **fields}}


CHAT = {
    "id": "c1",
    "title": None,
    "create_time": START,
    "current_node": "kept",
    "mapping": {
        "root": {"message": None},
        "hidden": node("root", "user", "About me", metadata={"is_visually_hidden_from_conversation": True}),
        "ask": node("hidden", "user", {"asset_pointer": "x"}, "What fern is 【this】?", second=5),
        "think": node("ask", "assistant", "Hmm", kind="thoughts"),
        "call": node("think", "assistant", "search()", recipient="web"),
        "kept": node("call", "assistant", "A maidenhair. \ue200cite\ue202turn0\ue201【3†source】", second=4),
        "other": node("ask", "assistant", "A bracken.", second=9),
    },
}


@pytest.mark.parametrize("export", [[CHAT], CHAT, {"conversations": [CHAT]}])
def test_the_visible_chat(imported, export):
    result = imported(export, user="ana")
    assert result.texts == ["What fern is 【this】?", "A maidenhair."]
    assert result.times == ["2026-03-01T10:00:05+00:00"] * 2
    assert [(person.id, person.assistant) for person in result.people.values()] == [
        ("ana", False),
        ("chatgpt:assistant", True),
    ]
    assert (result.chats[0].scene, result.chats[0].real_ids, result.warnings) == ("assistant", True, "")
    assert result.left_out == {"system prompts, tool calls and reasoning": 3, "edited or regenerated versions": 1}


def test_without_a_current_node_the_newest_leaf_wins(imported):
    assert imported([{**CHAT, "current_node": None}]).texts[-1] == "A bracken."


def test_a_loop_of_parents_ends(imported):
    mapping = {"a": node("b", "user", "One"), "b": node("a", "assistant", "Two")}
    assert imported([{**CHAT, "mapping": mapping, "current_node": "b"}]).texts == ["One", "Two"]


def test_speech_and_named_entities_keep_their_words(imported):
    spoken = node(None, "user", {"content_type": "audio_transcription", "text": "Where to?"})
    answer = node("a", "assistant", 'Try \ue200entity\ue202["city","Ghent","Belgium"]\ue201.')
    assert imported([{"mapping": {"a": spoken, "b": answer}}]).texts == ["Where to?", "Try Ghent."]


def test_two_users_never_share_a_group(imported):
    assert imported([CHAT], user="ana").groups + imported([CHAT], user="ben").groups == [
        "chatgpt:ana:c1",
        "chatgpt:ben:c1",
    ]


def test_the_missing_user_is_warned_about(imported):
    assert "Give --user" in imported([CHAT]).warnings


def test_faults_are_placed(imported):
    with pytest.raises(InvalidInput, match=r"export, \[1\]\.mapping: expected an object"):
        imported([CHAT, {"mapping": []}])
    with pytest.raises(InvalidInput, match=r"line 1, column \d+: not valid JSON"):
        imported(json.dumps([CHAT, CHAT])[:-40])
