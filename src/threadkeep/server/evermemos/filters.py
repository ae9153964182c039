"""The parameters of get and search, and the engine's requests that they stand for."""

from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from threadkeep.formats.documents import Shape
from threadkeep.model.chats import MAX_ID_LENGTH
from threadkeep.model.fields import MAX_PAGE, Id, LastMoment, Moment
from threadkeep.model.memories import Kind, MemoriesRequest
from threadkeep.model.recall import MAX_QUERY_LENGTH, RecallRequest, Strategy
from threadkeep.model.scope import ScopeRequest

ALL = "__all__"
MOST_HITS = 100
KINDS: dict[str, Kind] = {"episodic_memory": "episode", "event_log": "fact", "foresight": "foresight"}

MemoryType = Literal[
    "episodic_memory", "event_log", "foresight", "profile",
    "base_memory", "preference", "core", "entity", "relation", "behavior_history", "group_profile",  # always empty
]  # fmt: skip

_BEGINNING = datetime(1900, 1, 1, tzinfo=UTC)
_Owner = Annotated[str, Field(max_length=MAX_ID_LENGTH)]


def _at_noon(given: object) -> object:
    """Noon in UTC falls on the same date in nearly every group's zone."""
    return f"{given}T12:00" if isinstance(given, str) and len(given) == len("2025-01-31") and given[4] == "-" else given


class Filters(Shape):
    model_config = ConfigDict(allow_inf_nan=False)

    user_id: _Owner = Field(default=ALL, description="Empty or null: the memories at group level")
    group_id: _Owner = Field(default=ALL, description="Empty or null: what comes from notes")
    group_ids: list[Id] = Field(default=[], max_length=MAX_PAGE)
    start_time: Moment | None = None

    @model_validator(mode="before")
    @classmethod
    def _blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A blank owner is a filter. Any other blank is a parameter that was left out."""
        owners = {name: given[name] for name in ("user_id", "group_id") if name in given}
        others = {name: value for name, value in given.items() if value not in (None, "", [])}
        return others | {name: "" if value is None else value for name, value in owners.items()}

    @property
    def user(self) -> str | None:
        return None if self.user_id in (ALL, "") else self.user_id

    @property
    def groups(self) -> list[str]:
        return [each for each in dict.fromkeys([self.group_id, *self.group_ids]) if each not in (ALL, "")]

    @property
    def notes_only(self) -> bool:
        return self.group_id == "" and not self.groups

    def scope(self) -> dict[str, Any]:
        """The fields of a `ScopeRequest`."""
        return {"user_id": self.user, "group_ids": self.groups, "all_groups": self.user_id == "" and not self.groups}

    def scope_request(self) -> ScopeRequest:
        return ScopeRequest(**self.scope())


class Get(Filters):
    memory_type: MemoryType = "episodic_memory"
    end_time: Moment | None = Field(default=None, description="Not included")
    limit: int = Field(default=10, ge=1, le=MAX_PAGE)
    offset: int = Field(default=0, ge=0, le=10**9)

    def listing(self) -> MemoriesRequest:
        kind = KINDS[self.memory_type]
        request = MemoriesRequest(**self.scope(), subject=self.user, kind=[kind], limit=self.limit, offset=self.offset)
        if kind == "foresight":
            request.first_day, request.last_day = _day(self.start_time), _day(self.end_time)
        else:
            request.since, request.until = self.start_time, self.end_time and self.end_time - timedelta(microseconds=1)
        return request


class GetByPage(Get):
    page: int = Field(default=1, ge=1, le=10**9)
    page_size: int = Field(default=20, ge=1, le=MAX_PAGE)

    @model_validator(mode="after")
    def _paged(self) -> Self:
        if "limit" not in self.model_fields_set or "page_size" in self.model_fields_set:
            self.limit = self.page_size
        self.offset += (self.page - 1) * self.limit
        return self


class Search(Filters):
    query: str | None = Field(default=None, max_length=MAX_QUERY_LENGTH)
    retrieve_method: Strategy = "keyword"
    memory_types: list[MemoryType] = Field(default=["episodic_memory"])
    top_k: int = Field(default=10, ge=1, le=MOST_HITS)
    end_time: LastMoment | None = Field(default=None, description="Included; a bare date means all of that day")
    current_time: Annotated[Moment, BeforeValidator(_at_noon)] | None = Field(
        default=None, description="Of foresight, only what is valid then"
    )
    radius: float | None = Field(default=None, ge=0, le=1, description="The lowest cosine for a hit found by vector")

    @field_validator("memory_types", mode="before")
    @classmethod
    def _known(cls, names: Any, info: ValidationInfo) -> Any:
        if info.context and "memory_types" not in info.context["body"]:
            return [name for name in names if name in get_args(MemoryType)] or cls.model_fields["memory_types"].default
        return names

    @property
    def kinds(self) -> list[Kind]:
        return [kind for name, kind in KINDS.items() if name in self.memory_types]

    def question(self, query: str) -> RecallRequest:
        return RecallRequest(
            **self.scope(),
            subject=self.user,
            query=query,
            strategy=self.retrieve_method,
            kinds=self.kinds,
            k=self.top_k,
            max_tokens=1,
            since=self.start_time or _BEGINNING,  # with a period, recall keeps the foresight that has expired
            until=self.end_time,
            now=self.current_time or datetime.now(UTC),
            current_only=self.current_time is not None,
            min_similarity=self.radius,
        )

    def newest(self, kind: Kind) -> MemoriesRequest:
        request = MemoriesRequest(
            **self.scope(), subject=self.user, kind=[kind], limit=self.top_k, since=self.start_time, until=self.end_time
        )
        if kind == "foresight" and self.current_time:
            request.first_day = request.last_day = self.current_time.date()
            request.now, request.status = self.current_time, ["open", "overdue"]
        return request


class SearchWithProfile(Search):
    memory_types: list[MemoryType] = Field(default=["episodic_memory", "profile"])

    @field_validator("top_k", mode="before")
    @classmethod
    def _all(cls, top_k: object) -> object:
        return MOST_HITS if top_k in (-1, "-1") else top_k


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None
