from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest

from tests.support import MONDAY, sample
from threadkeep.extract.boundaries import LOOKAHEAD, MAX_CELL, cut
from threadkeep.language.vectors import centre
from threadkeep.model.claims import Speaker, Turn

SPEAKERS = {"ada": Speaker(1, "Ada"), "ben": Speaker(2, "Ben"), "bot": Speaker(3, "Bot", assistant=True)}
TRAIN = [
    "ada: I need a train to Leeds on Friday morning.",
    "ben: There is one at 9:15 that reaches Leeds at noon. Shall I book the train?",
    "ada: Yes, two tickets please.",
    "ben: Your two train tickets are booked.",
]
BREAD = [
    "ada: Why does my sourdough bread come out so dense?",
    "ben: Dense sourdough usually means a weak starter.",
    "ada: How often should I feed the starter before baking?",
    "ben: Feed the starter twice a day, and let the dough rise longer.",
]
CHINESE = [
    "ada: 我想订一张周五去杭州的火车票。",
    "bot: 周五上午九点有一趟去杭州的高铁，要订吗？",
    "ada: 好，订两张二等座。",
    "bot: 两张去杭州的火车票已经订好了。",
    "ada: 我家的猫最近总是掉毛，怎么办？",
    "bot: 猫换季掉毛很正常，可以每天给猫梳毛。",
    "ada: 需要换猫粮吗？",
    "bot: 可以选含鱼油的猫粮，对猫毛有好处。",
]


def talk(lines, waits=None, replies=None):
    """`waits` and `replies` give, by a turn's index, the time before it and the index that it replies to."""
    turns, time = [], MONDAY
    for index, line in enumerate(lines):
        sender, text = line.split(": ", 1)
        time += (waits or {}).get(index, timedelta(seconds=30))
        replies_to = (str(replies[index]),) if index in (replies or {}) else ()
        turns.append(Turn(SPEAKERS[sender], text, time, str(index), replies_to))
    return turns


def encode(turns, encoder):
    return np.stack([centre(each.passages) for each in encoder.encode([turn.text for turn in turns])])


@pytest.fixture(scope="module")
def english(encoders):
    return encoders.get(encoders.english_id)


@pytest.fixture
def cuts(english):
    return lambda turns: cut(turns, encode(turns, english), english.name)


def test_a_change_of_subject_is_cut_with_no_pause(cuts):
    assert cuts(talk(TRAIN + BREAD)) == [4]


def test_chinese_is_cut_by_the_multilingual_encoder(encoders):
    encoder, turns = encoders.get(encoders.multilingual_id), talk(CHINESE)
    assert cut(turns, encode(turns, encoder), encoder.name) == [4]


def test_an_unknown_encoder_may_have_any_size_and_range_of_cosines(english):
    turns = talk(TRAIN + BREAD)
    crowded = np.hstack([encode(turns, english) * 0.6, np.full((len(turns), 1), 0.8, np.float32)])
    assert cut(turns, crowded, "someone/else") == [4]


def test_greetings_and_thanks_stay_with_their_topic(cuts):
    greetings, thanks = ["ada: Hi Ben!", "ben: Good morning!"], ["ada: Thanks a lot!", "ben: You're welcome."]
    assert cuts(talk(greetings + TRAIN + thanks + BREAD)) == [8]


def test_a_silence_ends_a_topic(cuts):
    assert cuts(talk(BREAD)) == []
    assert cuts(talk(BREAD, waits={2: timedelta(hours=5)})) == [2]


@pytest.mark.parametrize(
    ("line", "replies"), [("ada: Thanks!", {}), ("bot: Try rye flour.", {}), ("ada: Rye flour helps.", {4: 0})]
)
def test_late_thanks_or_a_late_answer_stays_for_a_day(cuts, line, replies):
    assert cuts(talk([*BREAD, line], {4: timedelta(hours=9)}, replies)) == []
    assert cuts(talk([*BREAD, line], {4: timedelta(days=3)}, replies)) == [4]


def test_late_thanks_do_not_hide_a_silence(cuts):
    assert cuts(talk([*BREAD[:2], "ada: Thanks!", *BREAD[2:]], {2: timedelta(hours=9)})) == [3]


def test_no_cut_parts_a_reply_from_its_thread(cuts):
    lines = [*TRAIN, BREAD[0], "ben: The Leeds train leaves from platform 4."]
    assert 4 not in cuts(talk(lines, {4: timedelta(hours=3)}, replies={5: 0}))
    assert 4 in cuts(talk(lines, {4: timedelta(hours=3)}))


def test_a_cell_is_bounded_in_turns_and_in_size(cuts):
    assert cuts(talk(["ada: ok"] * (2 * MAX_CELL + 1))) == [MAX_CELL, 2 * MAX_CELL]
    turns = talk(["ada: Go on", "bot: " + "1234567890" * 900] * 2)
    assert cut(turns, np.ones((4, 1), np.float32), "someone/else") == [2]


@pytest.mark.parametrize("lines", [[], ["ada: "], ["ada: ", "ben: \ud800", "ada: 🎉"]])
def test_next_to_nothing_is_one_cell(lines):
    assert cut(talk(lines), np.ones((len(lines), 1), np.float32), "someone/else") == []


def test_cutting_restarts_from_any_cut_and_reads_no_further_than_its_lookahead(english):
    messages = sample("group_chat_en")["conversation_list"]
    turns = [Turn(SPEAKERS["ada"], each["content"], datetime.fromisoformat(each["create_time"])) for each in messages]
    turns = [replace(turn, time=MONDAY + timedelta(minutes=3 * n)) for n, turn in enumerate(turns)]
    vectors = encode(turns, english)
    whole = cut(turns, vectors, english.name)
    assert len(whole) > 5
    for first, second in pairwise([0, *whole]):
        for stop in range(first + 1, min(second + LOOKAHEAD + 2, len(turns))):
            found = [first + index for index in cut(turns[first:stop], vectors[first:stop], english.name)]
            settled = [index for index in found if index + LOOKAHEAD < stop]
            assert settled == ([second] if second + LOOKAHEAD < stop else [])
