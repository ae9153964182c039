"""Messages and notes in the order in which they were said. A *place* is a position in that order."""

from functools import cached_property
from typing import Any

import numpy as np

from threadkeep.model.rows import MESSAGE
from threadkeep.recall.arrays import Array, Indexes, Mask, changes, group_max
from threadkeep.recall.tables import Table
from threadkeep.recall.terms import Traits

SECOND = 1_000_000
DAY = 86_400 * SECOND
SESSION_GAP = 4 * 3600 * SECOND
NEIGHBOURS = (-2, -1, 1, 2)
_EPOCH_DAY = 719_163  # the ordinal of 1 January 1970


class Rows:
    """The visible rows of a table, in a chosen order. Statistics are taken over these alone."""

    def __init__(self, table: Table, slots: Indexes) -> None:
        self.table = table
        self.slots = slots
        self._columns: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, name: str) -> Array:
        """A column, by place."""
        if name not in self._columns:
            self._columns[name] = self.table[name].take(self.slots, axis=0)
        return self._columns[name]

    def at(self, name: str, places: Indexes | int) -> Any:
        """A few values of a column, without putting all of it in order."""
        return self.table[name].take(self.slots[places], axis=0)

    @cached_property
    def places(self) -> Indexes:
        """By slot, or -1 for a row that is not visible."""
        places = np.full(self.table.slots, -1)
        places[self.slots] = np.arange(len(self))
        return places

    @cached_property
    def _by_id(self) -> tuple[Indexes, Array]:
        order = self["id"].argsort(kind="stable")
        return order, self["id"][order]

    def places_of(self, ids: Array) -> Indexes:
        """-1 for an id that is not here."""
        if not len(self):
            return np.full(len(ids), -1)
        order, known = self._by_id
        at = known[:-1].searchsorted(ids)
        return np.where(known[at] == ids, order[at], -1)

    @cached_property
    def mean_length(self) -> float:
        return max(float(self["length"].mean()), 1)

    @cached_property
    def speakers(self) -> set[int]:
        speakers = np.sort(self["speaker"])
        return set(speakers[changes(speakers)].tolist())

    @cached_property
    def days(self) -> Array:
        """The local day on which each was said, as an ordinal."""
        return day_of(self["time"] + self["utc_offset"].astype(np.int64) * SECOND)


class Timeline(Rows):
    def __init__(self, table: Table, visible: Mask) -> None:
        slots = np.flatnonzero(visible)
        super().__init__(table, slots[np.lexsort([table[name][slots] for name in ("id", "time", "space")])])

    @cached_property
    def follows(self) -> Mask:
        """Whether each is the next message of the same conversation. Notes stand alone."""
        follows: Mask = self["kind"] == MESSAGE
        follows[1:] &= self["space"][1:] == self["space"][:-1]
        follows[:1] = False
        return follows

    @cached_property
    def threads(self) -> Indexes:
        """The number of each one's conversation."""
        return np.cumsum(~self.follows, dtype=np.intp) - 1

    @cached_property
    def session_starts(self) -> Indexes:
        """Where each session begins, and then where the last one ends."""
        starts = np.ones(len(self) + 1, np.bool_)
        starts[1:-1] = ~self.follows[1:] | (np.diff(self["time"]) > SESSION_GAP)
        return np.flatnonzero(starts)

    @cached_property
    def sessions(self) -> Indexes:
        """The number of each one's session."""
        return np.arange(len(self.session_starts) - 1).repeat(np.diff(self.session_starts))

    @cached_property
    def by_assistant(self) -> Mask:
        return np.asarray((self["subject"] == 0) & (self["kind"] == MESSAGE))

    @cached_property
    def answers(self) -> Mask:
        """Whether each comes just after a question."""
        return self.beside(Traits(*self["traits"].T).questions > 0, -1)

    @cached_property
    def manner(self) -> list[Array]:
        """What makes each more or less likely to matter, whatever the question."""
        traits = Traits(*self["traits"].T)
        counts = (self["length"], traits.first_person, traits.time_words)
        return [np.log1p(each, dtype=np.float32) for each in counts]

    def beside(self, values: Array, offset: int) -> Array:
        """For each, the value of the message this many places on in the same conversation, or zero."""
        reach, moved = abs(offset), np.zeros_like(values)
        here, there = (slice(-reach), slice(reach, None))[:: 1 if offset > 0 else -1]
        np.multiply(values[there], self._linked[reach], out=moved[here])
        return moved

    def session_max(self, values: Array) -> Array:
        return group_max(values, self.sessions, len(self.session_starts), empty=-np.inf).take(self.sessions)

    @cached_property
    def _linked(self) -> dict[int, Mask]:
        return {reach: self.threads[reach:] == self.threads[:-reach] for reach in NEIGHBOURS if reach > 0}


def day_of(micros: Array) -> Array:
    return np.asarray(micros // DAY + _EPOCH_DAY)
