import pytest

from threadkeep.errors import InvalidInput

CLEAN = 'sender,time,text\nZoë,2026-03-04 09:15,"Hi, all"\nBen,2026-03-15 14:16,"Two\nlines"\n'


def test_a_clean_table(imported):
    result = imported(CLEAN, scene="group_chat")
    assert (result.senders, result.texts) == (["csv:Zoë", "csv:Ben"], ["Hi, all", "Two\nlines"])
    assert result.times == ["2026-03-04T09:15:00+00:00", "2026-03-15T14:16:00+00:00"]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("ë", "e\u0308"),
        "Our chat\n\n" + CLEAN + ",,\n\n",
        'sep=;\nFrom;Sent At;MESSAGE\nZoë;04.03.2026 09:15;Hi, all\nBen;15.03.2026 14:16;"Two\nlines"\n',
        'Date\tTime\tAuthor\tBody\n3/4/26\t9:15 AM\tZoë\tHi, all\n3/15/26\t2:16 PM\tBen\t"Two\nlines"\n',
        'text,sender,time\n"Two\nlines",Ben,15 Mar 2026 14:16\n"Hi, all",Zoë,4 Mar 2026 09:15\n',
    ],
)
def test_as_people_save_it(imported, saved):
    result, clean = imported(saved, scene="group_chat"), imported(CLEAN, scene="group_chat")
    assert (result.groups, result.messages) == (clean.groups, clean.messages)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Ben,2026-03-16 10:00,Yes, please\n", "line 5: has more cells"),
        (CLEAN + 'Ben,2026-03-16 10:00,"Open\n', "line 5: a quoted cell"),
        (CLEAN + ",2026-03-16 10:00,Who\n", "line 5: expected a sender"),
        (CLEAN + "Ben,46054.5,When\n", "line 5: expected a date"),
        ("sender,time,text\nBen,03/04/2026 10:00,Hi\n", "line 2: .*--date-order"),
        ("sender,text\nBen,Hi\n", "column named time"),
        ("sender,time\nBen,2026-03-16\n", "no column named text"),
        (CLEAN.encode("cp1252"), "expected UTF-8"),
        ("", "is empty"),
    ],
)
def test_refusals(imported, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        imported(text, "a.csv", scene="group_chat")


def test_only_an_assistant_settles_the_scene(imported):
    with pytest.raises(InvalidInput, match="--scene"):
        imported(CLEAN)
    result = imported(CLEAN.replace("Zoë", "user").replace("Ben", "assistant"), user="zoe")
    assert (result.chats[0].scene, result.senders) == ("assistant", ["zoe", "csv:assistant"])


def test_a_column_of_conversations(imported):
    text = "channel,sender,time,text\na,Ben,2026-03-04,One\nb,Ben,2026-03-04,One\n"
    assert len(set(imported(text, scene="group_chat").groups)) == 2
    with pytest.raises(InvalidInput, match="--group"):
        imported(text, scene="group_chat", group_id="g")
