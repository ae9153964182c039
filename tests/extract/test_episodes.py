from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import MONDAY
from threadkeep.extract.chinese import episodes as chinese
from threadkeep.extract.english import episodes as english
from threadkeep.extract.episodes import write_episode
from threadkeep.extract.saying import Saying
from threadkeep.model.claims import Claim, Room, Speaker, Turn

SPEAKERS = {"ada": Speaker(1, "Ada"), "ben": Speaker(2, "Ben"), "bot": Speaker(3, "Assistant", assistant=True)}


def talk(*lines):
    said = [line.split(": ", 1) for line in lines]
    return [Turn(SPEAKERS[sender], text, MONDAY + timedelta(minutes=n)) for n, (sender, text) in enumerate(said)]


def episode(turns, claims=None):
    room = Room("group_chat", list(dict.fromkeys(turn.speaker for turn in turns)))
    drawn = [(claims or {}).get(index, []) for index in range(len(turns))]
    return write_episode(turns, np.ones((len(turns), 1), np.float32), drawn, room)


def test_an_account_says_who_talked_about_what_and_what_came_of_it():
    turns = talk(
        "ada: Morning! The office lease is up in June.",
        "ben: oh no",
        "ben: The landlord wants a higher rent for a new office lease.",
        "ada: OK, let's move to the harbour building.",
        "ben: Thanks, bye!",
    )
    decision = Claim("fact", (4, 38), "Ada said: “Let's move to the harbour building.”", None, "decision")
    written = episode(turns, {3: [decision]})
    assert written.title == "Decision to move to the harbour building"
    assert written.text.startswith("On 3 March 2025, Ada and Ben talked about the office lease")
    assert "Ada said that the office lease is up in June." in written.text
    assert written.text.endswith("Ada decided to move to the harbour building.")
    assert "Morning" not in written.text


def test_an_assistants_episode_is_named_for_the_task_and_outlines_a_long_reply():
    question, reply = talk(
        "ada: I'm trying to repot my fig tree, but the roots are tangled.",
        "bot: Certainly! Here's how.\n\n1. **Soak the roots**: Use warm water.\n2. **Trim dead ends**: Be gentle.",
    )
    written = episode([question, reply])
    assert written.title == "Repot the fig tree"
    assert written.text.endswith("The assistant's reply covered “Soak the roots” and “Trim dead ends”.")
    assert "Soak" not in episode([question, replace(reply, rejected=((29, 43),))]).text


def test_an_assistant_saying_the_question_back_is_no_answer():
    question = "ada: How do I protect my writing time from meetings?"
    reply = (
        "bot: Protecting your writing time from meetings takes planning. Block the first two hours in your calendar."
    )
    assert episode(talk(question, reply)).text.endswith("replied: “Block the first two hours in your calendar.”")


def test_sentences_that_do_not_stand_alone_are_left_out():
    written = episode(
        talk(
            "ada: I started a pottery course at the town library.",
            "ben: The pottery course sounds like a wonderful creative outlet.",
            "ada: A lot of the clay bowls that people in the course to try",
            "ada: She showed the pottery class a new glaze.",
        )
    )
    assert written.title == "“I started a pottery course at the town library”"
    assert written.text.endswith("Ada said that they started a pottery course at the town library.")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The style guide has been released.", True),
        ("Added two tests to the billing suite", True),
        ("Where are we on the timetable?", True),
        ("I took the bus I had a flat tyre", False),
        ("I left the keys in the", False),
        ("Because the roof leaks", False),
        ("I'll stay positive and keep going", False),
    ],
)
def test_a_sound_sentence_is_finished_and_names_something(sentence, expected):
    assert english.is_sound(sentence) is expected


def test_a_chinese_episode_is_chinese():
    written = episode(talk("ada: 大家早！新店的菜单定稿了。", "ben: 我明天把菜单发给印刷厂。"))
    assert written.title == "新店的菜单定稿了"
    assert written.text.startswith("2025年3月3日，Ada和Ben")
    assert written.text.endswith("Ada说，新店的菜单定稿了。Ben说：“我明天把菜单发给印刷厂。”")


def test_another_language_is_quoted():
    written = episode(talk("ada: Mañana voy a la playa con mi hermana.", "ben: Yo tengo que trabajar en el puerto."))
    assert written.title == "Mañana voy a la playa con mi hermana."
    assert written.text.startswith("Ada said: “Mañana voy a la playa con mi hermana.”")


def test_a_greeting_is_never_a_title():
    assert episode(talk("ada: Hi!", "ben: Hello, how are you?")).title == (
        "A short exchange between Ada and Ben on 3 March 2025"
    )


def test_rejected_words_and_code_stay_out():
    (turn,) = talk("ada: My salary is 90,000 euros. The build server is down.\n```\nexport token=hunter\n```")
    written = episode([replace(turn, rejected=((3, 9),))])
    assert "build server" in written.text
    assert not any(word in written.title + written.text for word in ("salary", "90,000", "hunter"))


def test_only_a_date_that_needs_no_guess_is_resolved():
    text = episode(talk("ada: The roof repair starts tomorrow and the market opens on the 12th.")).text
    assert "starts on 4 March 2025 and the market opens on the 12th" in text


def test_a_claim_stands_for_its_sentence():
    claim = Claim("fact", (0, 24), "Ada moved to Porto in February 2025.", 1, "event", start=date(2025, 2, 1))
    written = episode(talk("ada: Moved to Porto last month"), {0: [claim]})
    assert written.text.endswith(claim.text)
    assert written.title == claim.text.rstrip(".")


def saying(words, manner="says"):
    return Saying("Ada", words, "Ben", manner, by_assistant=False)


@pytest.mark.parametrize(
    ("words", "manner", "expected"),
    [
        (
            "I can't come to the gig because I was ill.",
            "says",
            "Ada said that they cannot come to the gig because they were ill.",
        ),
        ("Can you wake me at 6 am?", "asks", "Ada asked Ben to wake them at 6 am."),
        ("We sell in the US.", "says", None),
        ("I liked your draft.", "replies", None),
        ("Can you send me the invoice?", "asks", "Ada asked Ben to send them the invoice."),
        ("Let's hire a van.", "decides", "Ada decided to hire a van."),
        ("I told them that they were late.", "says", None),
        ("I think you are wrong.", "says", None),
        ('The note says "I quit" in red.', "says", None),
        ("Carla and I chose the scenes.", "says", None),
        ("A rebound is normal, don't worry.", "says", None),
        ("tight but ok", "says", None),
        ("The van is late, I will call the depot.", "says", None),
    ],
)
def test_speech_is_reported_only_where_its_sense_is_safe(words, manner, expected):
    assert english.report(saying(words, manner)) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("报价已经发了", "Ada说，报价已经发了。"),
        ("我把你的书还了", None),
        ("他说“我不去”", None),
    ],
)
def test_chinese_speech_is_reported_only_if_no_word_must_change(words, expected):
    assert chinese.report(saying(words)) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("So the ferry booking app is happening", ["the ferry booking app"]),
        ("I want to see the crew use the scanner", []),
        ("We had a great time in New York", ["New York"]),
        ("The log panel contains phone numbers", []),
        ("That is really lovely", []),
    ],
)
def test_topics_are_noun_phrases(sentence, expected):
    assert list(english.topics(sentence)) == expected


PIECES = """
    I we you your am was let's please can help me trying to how do the New booking app using so not but lol decision:
    tomorrow ** ` # 1. , . ? ! : " “ ” … 🎉 我 你 请 就 定 吧 菜单 ， 。
""".split()  # noqa: SIM905
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from([*PIECES, "\n"]), max_size=9).map(" ".join))


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.sampled_from(list(SPEAKERS)), TEXTS).map(": ".join), min_size=1, max_size=3))
def test_any_messages_have_a_title_and_an_account(lines):
    written = episode(talk(*lines))
    assert written.title.strip()
    assert written.text.strip()


def test_a_huge_message_gives_a_short_episode():
    written = episode(talk("ada: " + "the ferry " * 100_000))
    assert len(written.title) < 100
    assert len(written.text) < 400
