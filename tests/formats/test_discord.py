from threadkeep.formats import conversations

ANA = {"id": "1", "name": "ana_b", "nickname": "Ana"}


def said(number, content, **fields):
    return {"id": str(number), "timestamp": "2026-03-01T10:00:00+01:00", "author": ANA, "content": content, **fields}


def channel(*messages):
    return {"guild": {"id": "5", "name": "Choir"}, "channel": {"id": "7", "name": "altos"}, "messages": messages}


def test_a_channel(imported):
    result = imported(
        channel(
            said(1, "Hi <@!1> <:wave:99>", mentions=[ANA]),
            said(2, "Pinned a message.", type="ChannelPinnedMessage"),
            said(3, "Boosted", type=8),
            said(4, "Noted", type="Reply", reference={"messageId": "1"}, author={"id": "2", "isBot": True}),
            said(5, "", reference={"messageId": "9"}, forwardedMessage={"content": "I quit"}),
        )
    )
    assert result.texts == ["Hi @Ana :wave:", "Noted", "> Forwarded:\n> I quit"]
    assert [message.replies_to for message in result.messages] == [(), ("1",), ()]
    assert (result.groups, result.chats[0].name, result.left_out) == (["discord:7"], "Choir / altos", {"notices": 2})
    assert [(person.name, person.assistant) for person in result.people.values()] == [("Ana", False), (None, True)]


def test_a_repeated_id_never_replaces_another_message(imported):
    result = imported(channel(said(1, "One"), said(1, "One"), said(1, "Two")))
    assert [(message.id, message.text) for message in result.messages] == [("1", "One"), ("1#2", "Two")]


def test_a_long_channel_comes_in_parts(imported, monkeypatch):
    monkeypatch.setattr(conversations, "PART_MESSAGES", 2)
    result = imported(channel(*(said(number, "La") for number in range(5))))
    assert [(chat.group_id, len(chat.messages)) for chat in result.chats] == [("discord:7", n) for n in (2, 2, 1)]


def test_oversized_values_stay_within_the_limits(imported):
    result = imported(channel(said(1, "x" * 1_000_001), said("9" * 600, "Hi", author={"id": "8" * 600})))
    assert (len(result.messages[0].id), len(result.senders[0])) == (512, 512)
    assert result.left_out == {"messages over a million characters": 1}
