"""Claims and episodes are scored through the messages and notes that they come from, and by their own match."""

import numpy as np

from threadkeep.model.recall import LEARNED, Strategy
from threadkeep.model.rows import EPISODE, NOTE
from threadkeep.recall.arrays import Array, Mask, group_max
from threadkeep.recall.matching import Matches
from threadkeep.recall.timeline import Timeline

OWN_SHARE = 0.25
# The ranker's chances are mostly small. With any more, every claim would pass the notes that it is ranked beside.
OWN_SHARE_BESIDE_A_CHANCE = 0.001


class Derived:
    def __init__(self, matches: Matches, wanted: Mask, timeline: Timeline, wanted_sources: Mask) -> None:
        rows = matches.rows
        self._matches, self._timeline = matches, timeline
        self._episodes = rows["kind"] == EPISODE
        self._sources = timeline.places_of(rows["source"])
        # A note that may be a hit speaks for its own claims.
        spoken_for = (wanted_sources & (timeline["kind"] == NOTE))[self._sources]
        self.wanted = wanted & (self._sources >= 0) & ~spoken_for
        self._members = self._homes = np.zeros(0, np.intp)
        if (self.wanted & self._episodes).any():
            homes = rows.places_of(timeline["episode"])
            self._members = np.flatnonzero((homes >= 0) & self.wanted[homes])
            self._homes = homes[self._members]

    def sources(self) -> Mask:
        """Which places of the timeline need a score."""
        needed = np.zeros(len(self._timeline), np.bool_)
        needed[self._sources[self.wanted]] = needed[self._members] = True
        return needed

    def relevance(self, strategy: Strategy, of_sources: Array) -> Array:
        own = self._own_match(strategy) * self.wanted
        # A message may hold several claims. The one that matches best takes its score, and the others a part of it.
        claims = own * ~self._episodes
        share = claims / group_max(claims, self._sources, len(self._timeline), empty=1e-9)[self._sources]
        through_messages = group_max(of_sources[self._members], self._homes, len(own))
        inherited = np.where(self._episodes, through_messages, of_sources[self._sources] * share)
        own_share = OWN_SHARE_BESIDE_A_CHANCE if strategy in LEARNED else OWN_SHARE
        return np.asarray((1 - own_share) * inherited + own_share * own)

    def messages_of(self, place: int, of_sources: Array) -> list[int]:
        """The ids of an episode's messages, most relevant first."""
        members = self._members[self._homes == place]
        ids: list[int] = self._timeline["id"][members[(-of_sources[members]).argsort(kind="stable")]].tolist()
        return ids

    def _own_match(self, strategy: Strategy) -> Array:
        matches = self._matches
        if strategy == "keyword":
            return matches.by_keyword
        meaning = np.where(matches.encoded, matches.by_vector + 1e-3, matches.by_keyword)
        # Squared, a middling match is worth about as little as it is to the ranker.
        return meaning if strategy == "vector" else np.square((meaning + matches.by_keyword) / 2)
