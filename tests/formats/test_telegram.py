import json


def said(number, user, text, **fields):
    time = {"date": f"2026-03-01T12:00:0{number}", "date_unixtime": str(1_772_359_200 + number)}
    return {
        "id": number,
        "type": "message",
        **time,
        "from": f"P{user}",
        "from_id": f"user{user}",
        "text": text,
    } | fields


def chat(*messages, kind="personal_chat"):
    return {"name": "P2", "type": kind, "id": 2, "messages": messages}


def test_one_chat(imported):
    export = chat(
        said(1, 1, ["See ", {"type": "text_link", "text": "this", "href": "https://example.com"}]),
        said(2, 2, "I quit\ntoday", forwarded_from="Cy", reply_to_message_id=1),
        said(3, 2, "Elsewhere", reply_to_message_id=1, reply_to_peer_id="channel9"),
        said(4, 2, "", photo="a.jpg"),
        {"id": 5, "type": "service", "actor": "P1", "text": ""},
        said(6, 2, None, rich_message={"blocks": []}),
    )
    result = imported(export, user="ana")
    assert result.texts == ["See this (https://example.com)", "> Forwarded from Cy:\n> I quit\n> today", "Elsewhere"]
    assert result.senders == ["ana", "telegram:user2", "telegram:user2"]
    assert [message.replies_to for message in result.messages] == [(), ("1",), ()]
    assert result.times[0] == "2026-03-01T12:00:01+02:00"
    assert result.left_out == {"notices": 1, "messages without text": 1, "Telegram articles (rich messages)": 1}
    assert imported(json.dumps(export, sort_keys=True), user="ana").chats == result.chats


def test_an_account(imported):
    export = {
        "personal_information": {"user_id": 1},
        "contacts": {"list": [{"first_name": "Cy"}]},
        "chats": {"about": "", "list": [chat(said(1, 1, "Weather?"), said(2, 2, "Rain"), kind="bot_chat")]},
        "left_chats": {"list": [chat(said(1, 1, "Bye"), kind="private_supergroup")]},
    }
    result = imported(export, user="ana")
    assert [(each.group_id, each.scene) for each in result.chats] == [
        ("telegram:ana:2", "assistant"),
        ("telegram:2", "group_chat"),
    ]
    assert result.senders == ["ana", "telegram:user2", "ana"]
    assert result.people["telegram:user2"].assistant


def test_two_peoples_chats_with_one_peer_stay_apart(imported):
    assert imported(chat(said(1, 1, "Hi"))).groups != imported(chat(said(1, 3, "Hi"))).groups


def test_an_old_export(imported):
    result = imported(chat(said(1, 1, "Hi", date_unixtime=None, from_id=1)), timezone="Asia/Tokyo")
    assert (result.senders, result.times) == (["telegram:user1"], ["2026-03-01T12:00:01+09:00"])
