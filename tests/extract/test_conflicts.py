from datetime import UTC, datetime, timedelta

import pytest

from threadkeep.extract.claims import read_turns
from threadkeep.extract.conflicts import Judge
from threadkeep.language.vectors import pack
from threadkeep.model.claims import Room, Speaker, Statement, Turn

ANA, BEN, CY = Speaker(1, "Ana"), Speaker(2, "Ben"), Speaker(3, "Cy")
NOTES, CHAT = Room(None, [ANA]), Room("assistant", [ANA, Speaker(9, "Assistant", assistant=True)])
TEAM = Room("group_chat", [ANA, BEN, CY])
START = datetime(2026, 10, 5, tzinfo=UTC)


@pytest.fixture(scope="module")
def judge(encoders):
    return Judge(encoders)


@pytest.fixture
def statements(encoders):
    def read(texts, room, encoder):
        turns = [Turn(ANA, text, START + timedelta(days=day)) for day, text in enumerate(texts)]
        readings = list(read_turns(turns, room, encoders.get(encoder)))
        assert all(reading.claims for reading in readings)
        return [
            [Statement(0, claim, day, turn.text, turn.time, room is NOTES, pack(row)) for claim, row in reading.claims]
            for day, (turn, reading) in enumerate(zip(turns, readings, strict=True))
        ]

    return read


@pytest.fixture
def contradicted(encoders, judge, statements):
    """The words of the earlier texts that the last one contradicts."""

    def check(*texts, room=NOTES):
        encoder = encoders.english_id if "".join(texts).isascii() else encoders.multilingual_id
        *earlier, last = statements(texts, room, encoder)
        others = [claim for claims in earlier for claim in claims]
        verdicts = [judge.contradicted(claim, others, encoder) for claim in last]
        return [found.quote for verdict in verdicts for found in verdict.contradicted]

    return check


@pytest.mark.parametrize("room", [NOTES, CHAT], ids=["notes", "chat"])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("My name is Noor", "My name is Nora"),
        ("I love ramen", "I hate ramen"),
        ("I prefer dark mode", "I prefer light mode"),
        ("I prefer light mode", "I prefer dark mode"),
        ("I live in Antwerp", "I moved to Tbilisi last month"),
        ("我喜欢吃拉面", "我讨厌吃拉面"),
    ],
)
def test_two_values_that_cannot_both_be_current(contradicted, room, earlier, later):
    assert contradicted(earlier, later, room=room) == [earlier]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Dana heads design", "Dana also runs our code hosting"),
        ("I'm allergic to walnuts", "I'm allergic to codeine"),
        ("I love ramen", "I hate turnips"),
        ("I love ramen", "My brother hates ramen"),
        ("I live in Antwerp", "I'm in Tbilisi for a wedding this week"),
        ("I live in Antwerp", "What if I moved to Tbilisi?"),
        ("I use dark mode at night", "I use light mode during the day"),
        ("I live in Antwerp", "My home is in Antwerp"),
        ("我对核桃过敏", "我对鸡蛋过敏"),
        ("我住在无锡", "我姐姐住在兰州"),
    ],
)
def test_statements_that_hold_together(contradicted, earlier, later):
    assert contradicted(earlier, later) == []


@pytest.mark.parametrize("padding", ["", " and loves long walks by the river" * 8])
def test_only_the_contradicted_clause_is_returned(contradicted, padding):
    found = contradicted(f"User prefers concise replies and uses dark mode{padding}.", "User switched to light mode.")
    assert [quote[:14] for quote in found] == ["uses dark mode"]


def test_the_one_rival_is_found_among_many_notes(contradicted):
    others = [
        "I love hiking",
        "I work in a lab",
        "I have a cat",
        "My aunt lives in Bari",
        "I visited Riga in May",
    ]
    assert contradicted("I live in Antwerp", *others, "I moved to Tbilisi") == ["I live in Antwerp"]


def test_a_move_leaves_a_birthplace_alone(contradicted):
    assert contradicted("I was born in Graz", "I moved to Tbilisi") == []
    assert contradicted("I live in Leeds", "I grew up in Lagos") == []
    assert contradicted("我出生在无锡", "我上个月搬到兰州了") == []


def test_a_move_in_chinese_notes(contradicted):
    assert contradicted("我住在无锡", "我上个月搬到兰州了") == ["我住在无锡"]


def test_a_group_changes_one_of_its_decisions(contradicted):
    decisions = ["OK, let's go with Twilio.", "We decided to hire a designer."]
    found = contradicted(*decisions, "We're dropping Twilio and switching to Vonage.", room=TEAM)
    assert found == ["let's go with Twilio"]


def test_a_claim_that_arrives_late_is_still_the_earlier_one(encoders, judge, statements):
    [lived], [moved] = statements(["I live in Antwerp", "I moved to Tbilisi"], NOTES, encoders.english_id)
    assert judge.contradicted(lived, [moved], encoders.english_id) == ([moved], [])


def test_a_language_that_no_adapter_knows_opens_nothing(contradicted):
    assert contradicted("Я живу в Антверпене", "Я живу в Тбилиси") == []
