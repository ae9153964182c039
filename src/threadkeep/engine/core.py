"""What every operation needs: the store, the models, the caches, and who is asking."""

import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Self

from cachetools import LRUCache, cached

from threadkeep.engine.indexes import Indexes
from threadkeep.errors import Forbidden
from threadkeep.extract.conflicts import Judge
from threadkeep.language.encoder import Encoders
from threadkeep.llm import Llm
from threadkeep.model.profiles import Profile
from threadkeep.model.scope import Caller
from threadkeep.settings import Settings
from threadkeep.store.database import Database
from threadkeep.store.transaction import Transaction


@cached({}, key=lambda chosen: (chosen.encoder, chosen.multilingual_encoder, chosen.cache), lock=threading.Lock())
def _models(settings: Settings) -> tuple[Encoders, Judge]:
    """A program may open one `Threadkeep` for each of its projects, and needs each model in memory only once."""
    encoders = Encoders(settings)
    return encoders, Judge(encoders)


@dataclass(frozen=True, slots=True)
class Engine:
    settings: Settings
    database: Database
    encoders: Encoders
    judge: Judge
    indexes: Indexes
    llm: Llm
    profiles: LRUCache[object, tuple[Profile, int]] = field(default_factory=lambda: LRUCache(1000))
    profiles_lock: threading.Lock = field(default_factory=threading.Lock)
    wake: threading.Event = field(default_factory=threading.Event)  # tells this process's worker of a new job
    caller: Caller = field(default_factory=Caller)

    @classmethod
    def open(cls, settings: Settings, create: bool = True) -> Self:
        encoders, judge = _models(settings)
        return cls(
            settings,
            Database(settings.db, create),
            encoders,
            judge,
            Indexes(settings.index_megabytes << 20),
            Llm(settings),
        )

    def acting_as(self, caller: Caller) -> Self:
        return replace(self, caller=caller)

    def read(self) -> AbstractContextManager[Transaction]:
        return self.database.read(self.caller.tenant, self.caller.project)

    def write(self, durable: bool = True) -> AbstractContextManager[Transaction]:
        return self.database.write(self.caller.tenant, self.caller.project, durable)

    def refuse_pinned(self, what: str) -> None:
        if self.caller.pinned_user is not None:
            raise Forbidden(f"A request that is pinned to an end user can't {what}.")

    def require_user(self, user_id: str) -> None:
        if self.caller.pinned_user not in (None, user_id):
            raise Forbidden("This request is pinned to another end user, by its key or X-End-User-ID.")
