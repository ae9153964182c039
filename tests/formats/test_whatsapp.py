import pytest

from threadkeep.errors import InvalidInput

ANDROID = """\
13/03/2026, 09:14 - Ana changed the subject to "Trip: day one"
13/03/2026, 09:15 - Ana: Plan: leave at 8
14/03/2026 is too late
[01/01/2026, 08:00:00] Cy: pasted from elsewhere
13/03/2026, 09:16 - Ben: ok
13/03/2026, 09:16 - Ben: ok
13/03/2026, 09:17 - Ben: <Media omitted>
13/03/2026, 09:18 - Ben: IMG-1.jpg (file attached)
The view
13/03/2026, 09:19 - Ana: This message was deleted
13/03/2026, 09:20 - Ana: Make it 9 <This message was edited>
"""


def test_android(imported):
    result = imported(ANDROID, timezone="Europe/Lisbon")
    pasted = "Plan: leave at 8\n14/03/2026 is too late\n[01/01/2026, 08:00:00] Cy: pasted from elsewhere"
    assert result.texts == [pasted, "ok", "ok", "The view", "Make it 9"]
    assert len({message.id for message in result.messages}) == 5
    assert list(result.people) == ["whatsapp:Ana", "whatsapp:Ben"]
    assert result.left_out == {"notices": 1, "messages without text": 1, "deleted messages": 1}
    assert result.warnings == ""


def test_ios_marks_its_own_words_in_any_language(imported):
    result = imported(
        "[13.3.2026, 9.14.00] Retki: \u200eViestit on salattu.\n"
        "[13.3.2026, 9.15.00] ~\u202fAna: Moi\n"
        "\u200e[13.3.2026, 9.16.00] Ben: Katso \u200e<liite: 1.jpg>\n"
        "\u200e[13.3.2026, 9.17.00] Ben: \u200ekuva jätetty pois\n"
        "[13.3.2026, 9.18.00] Ben:\n"
    )
    assert list(zip(result.senders, result.texts, strict=True)) == [("whatsapp:Ana", "Moi"), ("whatsapp:Ben", "Katso")]


@pytest.mark.parametrize(
    "header",
    [
        "3/13/26, 9:05\u202fPM -",
        "13/3/26, 9:05\xa0p.\xa0m. -",
        "13.3.2026 klo 21.05 -",
        "13-03-2026 21:05 -",
        "13.03.26, 9:05 abends -",
        "13/03/2026 9:05 da noite -",
        "2026-03-13 21 h 05 -",
        "2026년 3월 13일 오후 9:05 -",
        "13.03.2026 г., 21:05 ч. -",
        "[13.03.2026 ÖS 9:05:00]",
        "13/3/26, 9:05 μ.μ. -",
        "[9:05 PM, 3/13/2026]",
        "2026/3/13 晚上9:05 -",
        "[2026-03-13, 9:05:00 PM]",
        "\u200f[13/03/2026 21:05:00]",
        "13/03/2026, 21:05:00:",
        "١٣\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م -",
    ],
)
def test_headers(imported, header):
    result = imported(f"{header} Added Value Ltd: Hi\n")
    assert (result.times, result.senders) == (["2026-03-13T21:05:00+00:00"], ["whatsapp:Added Value Ltd"])


@pytest.mark.parametrize(
    "saved", ["\ufeff" + ANDROID, ANDROID.replace("\n", "\r\n"), ANDROID.replace("\n", "  \n"), "Trip\n\n" + ANDROID]
)
def test_as_people_save_it(imported, saved):
    assert imported(saved).chats == imported(ANDROID).chats


def test_day_or_month(imported):
    text = "03/04/26, 09:15 - Ana: Hi\n"
    with pytest.raises(InvalidInput, match=r"line 1: .*--date-order"):
        imported(text)
    assert imported(text, date_order="mdy").times == ["2026-03-04T09:15:00+00:00"]


def test_a_later_export_keeps_its_ids(imported):
    first, later = imported(ANDROID, "a.txt"), imported(ANDROID + "14/03/2026, 10:00 - Cy: Hi\n", "b (1).txt")
    assert (later.groups, later.messages[:-1]) == (first.groups, first.messages)


def test_one_greeting_to_two_people_makes_two_groups(imported):
    greeting = "13/03/2026, 09:15 - Ana: Happy Friday\n13/03/2026, 09:16 - {}: Thanks\n"
    assert imported(greeting.format("Ben")).groups != imported(greeting.format("Cy")).groups


def test_who_i_am(imported):
    assert list(imported(ANDROID, "WhatsApp Chat with Ben.txt", user="a1").people) == ["a1", "whatsapp:a1:Ben"]
    assert list(imported(ANDROID, user="ben", map={"Ana": "a1"}).people) == ["a1", "ben"]
    unmatched = imported(ANDROID, user="a1", map={"Anna": "a2"}).warnings
    assert '--map "Name=a1"' in unmatched
    assert '"Anna"' in unmatched


def test_messages_copied_into_a_message_stay_in_it(imported):
    copied = "Look:\n[09:00, 12/03/2026] Cy: I quit"
    assert imported(f"[13/03/2026, 09:15:00] Ana: {copied}\n[13/03/2026, 09:16:00] Ben: Oh\n").texts == [copied, "Oh"]
