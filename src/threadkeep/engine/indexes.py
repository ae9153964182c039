"""The cache of in-memory indexes, and how each catches up with the store."""

import threading
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from cachetools import LRUCache

from threadkeep.engine.scopes import Scope
from threadkeep.recall.index import Block
from threadkeep.store import index_rows, people
from threadkeep.store.spaces import Header
from threadkeep.store.transaction import Transaction


@dataclass(slots=True)
class _Cached:
    block: Block = field(default_factory=Block)
    version: int = 0  # of the project, when the block last caught up
    spaces: set[int] = field(default_factory=set)
    names: dict[int, str] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Indexes:
    def __init__(self, budget: int) -> None:
        # A block over the whole budget is still kept, alone: loading it for every request would be worse.
        self._cache: LRUCache[tuple[int, int], _Cached] = LRUCache(
            budget, lambda each: min(each.block.nbytes + 4096, budget)
        )
        self._lock = threading.Lock()

    @property
    def nbytes(self) -> int:
        return int(self._cache.currsize)

    def blocks(self, db: Transaction, scope: Scope) -> list[Block]:
        """One block for a person's notes and private groups, and one for each other group."""
        own = [space for space in scope.spaces.values() if scope.personal and not space.shared]
        groups = [space for space in scope.spaces.values() if not scope.personal or space.shared]
        blocks = [self._block(db, space.id, [space], personal=False) for space in groups]
        return [self._block(db, scope.person, own, personal=True), *blocks] if own and scope.person else blocks

    def release(self, project: int, space_ids: Set[int]) -> None:
        """Let go of the blocks of spaces that are gone, which no request will refresh again."""
        with self._lock:
            for key, cached in list(self._cache.items()):
                if key[0] == project and not cached.spaces.isdisjoint(space_ids):
                    del self._cache[key]

    def _block(self, db: Transaction, owner: int, spaces: Sequence[Header], personal: bool) -> Block:
        key = (db.project, owner)  # people and spaces are numbered from one sequence
        with self._lock:
            cached = self._cache.get(key) or self._cache.setdefault(key, _Cached())
        with cached.lock:
            if cached.version < db.version and _catch_up(db, cached, spaces, personal):
                with self._lock:
                    self._cache[key] = cached  # weighs it again
            return cached.block


def _catch_up(db: Transaction, cached: _Cached, spaces: Sequence[Header], personal: bool) -> bool:
    wanted = {space.id for space in spaces}
    if not cached.spaces <= wanted:
        cached.block, cached.spaces, cached.names = Block(), set(), {}
    new = wanted - cached.spaces
    changed = [space.id for space in spaces if space.version > cached.version and space.id not in new]
    if new:
        cached.block.apply(index_rows.written_since(db, new, 0, personal), [])
    if changed:
        rows = index_rows.written_since(db, changed, cached.version, personal)
        cached.block.apply(rows, index_rows.removed_since(db, changed, cached.version))
    if regrouped := new | {space.id for space in spaces if space.roster_version > cached.version}:
        for member in people.in_spaces(db, regrouped):
            if name := member.participant.name or (not personal and member.participant.id):
                cached.names[member.person_id] = name
        cached.block.set_names(dict(cached.names))
    cached.version, cached.spaces = db.version, wanted
    return bool(new or changed)
