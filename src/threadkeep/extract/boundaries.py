"""Where one topic ends and the next begins.

Whether a turn opens a MemCell depends only on the turns from the last cut to `LOOKAHEAD` after it. So cutting can start
again at any cut, and a chat that is posted message by message is cut like one that is imported whole.
"""

import math
from collections.abc import Sequence
from datetime import timedelta

from threadkeep.extract import shifts
from threadkeep.language.vectors import Vectors
from threadkeep.language.words import count_tokens
from threadkeep.model.claims import Turn

LOOKAHEAD = shifts.AHEAD
MAX_CELL = 50
MAX_TOKENS = 8192

PAUSE = timedelta(minutes=10)  # a wait this long doubles the odds of a new topic
SILENCE = timedelta(hours=4)  # ends a topic, unless an answer or thanks comes late
LATEST_ANSWER = timedelta(hours=24)
LONG_CELL = 12  # turns; from here on ever weaker signs will do, so that few cells are cut merely for being full
THRESHOLD = -0.2  # log odds
ANNOUNCED = 2  # log odds added for "by the way" and its like, which the labelled dialogues seldom say


def cut(turns: Sequence[Turn], vectors: Vectors, encoder_name: str) -> list[int]:
    """The indexes that open a new MemCell, apart from 0."""
    return cut_with(shifts.scorer(encoder_name), turns, vectors)


def cut_with(scorer: shifts.Scorer, turns: Sequence[Turn], vectors: Vectors) -> list[int]:
    talk = _Talk(scorer, turns, vectors)
    cuts, first, tokens = [], 0, 0
    for index, turn in enumerate(turns):
        tokens += (size := count_tokens(turn.text))
        is_full = index - first >= MAX_CELL or (tokens > MAX_TOKENS and not talk.answers(index))
        if index > first and (is_full or talk.moves_on(first, index)):
            cuts.append(index)
            first, tokens = index, size
    return cuts


class _Talk:
    def __init__(self, scorer: shifts.Scorer, turns: Sequence[Turn], vectors: Vectors) -> None:
        self._scorer, self._turns = scorer, turns
        self._gists = [shifts.gist(turn.text) for turn in turns]
        self._vectors = vectors.astype(float)

    def answers(self, index: int) -> bool:
        """An assistant's reply belongs with what it replies to."""
        return self._turns[index].speaker.assistant and not self._turns[index - 1].speaker.assistant

    def moves_on(self, first: int, index: int) -> bool:
        if self._turns[index].time - self._turns[index - 1].time > LATEST_ANSWER:
            return True
        if self.answers(index) or self._gists[index].acknowledges or self._replies(first, index, index + 1):
            return False
        # Late thanks do not hide the silence before them.
        last = next((n for n in range(index - 1, first, -1) if not self._gists[n].acknowledges), first)
        wait = self._turns[index].time - self._turns[last].time
        if wait > SILENCE:
            return True
        only_greeted = all(gist.greets or gist.acknowledges for gist in self._gists[first:index])
        if only_greeted or self._replies(first, index, index + LOOKAHEAD + 1):
            return False
        odds = self._scorer.log_odds(shifts.signals(self._gists, self._vectors, first, index))
        odds += math.log1p(max(wait / PAUSE, 0)) + ANNOUNCED * self._gists[index].announces
        return odds + 2 * math.log(max((index - first) / LONG_CELL, 1)) > THRESHOLD

    def _replies(self, first: int, start: int, stop: int) -> bool:
        """Whether a turn from `start` on replies to the cell before it, or to a thread that the cell replies to."""
        wanted = {id for turn in self._turns[start:stop] for id in turn.replies_to}
        return bool(wanted) and any(
            turn.message_id in wanted or not wanted.isdisjoint(turn.replies_to) for turn in self._turns[first:start]
        )
