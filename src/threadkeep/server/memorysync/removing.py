"""Forgetting memories, and erasing an end user."""

from collections import Counter
from datetime import UTC, datetime
from typing import Annotated, Self

from fastapi import APIRouter, Header, Response
from pydantic import ConfigDict, Field, model_validator

from threadkeep.engine import erasure, forgetting, owners, personal
from threadkeep.model.fields import Id, Metadata, Moment, Number
from threadkeep.model.notes import Label, Tags
from threadkeep.model.personal import Labels, PersonalRequest
from threadkeep.model.privacy import Removal, RemoveRequest
from threadkeep.server.dialects import Acting
from threadkeep.server.memorysync import wire
from threadkeep.server.memorysync.owners import Asking
from threadkeep.server.memorysync.wire import Body, Tier, reply

router = APIRouter()


class Erasure(Body):
    reason: str | None = Field(default=None, max_length=2000)
    dry_run: bool = False


class ForgetFilters(Body):
    model_config = ConfigDict(extra="forbid")  # ignoring a misspelt filter would widen the delete

    tags: Tags = Field(default=[], description="All of these")
    source: Label | None = None
    event_type: Label | None = None
    metadata: Metadata = Field(default={})
    tier: Tier | None = None
    before: Moment | None = None
    after: Moment | None = None


class Forgetting(Erasure):
    memory_ids: list[Number] = Field(default=[])
    filters: ForgetFilters = ForgetFilters()

    @model_validator(mode="after")
    def _one_selector(self) -> Self:
        if bool(self.memory_ids) == bool(self.filters.model_dump(exclude_defaults=True)):
            raise ValueError("expected either memory_ids or filters, and not empty")
        return self


@router.delete("/memory/forget")
def forget(asking: Asking, body: Forgetting) -> list[int]:
    """Remove memories down to the bytes, and list their ids. One that is tagged `pii` needs a reason."""
    owner, filters = asking.owner(), body.filters
    labels = Labels(**filters.model_dump(include=set(Labels.model_fields)))
    period = wire.period(filters.after, filters.before, filters.tier)
    chosen = PersonalRequest.model_validate(
        {"user_id": owner, "ids": body.memory_ids or None, "labels": labels} | period
    )
    if not (ids := sorted(memory.id for memory in personal.memories(asking.engine, chosen).memories)):
        return []
    request = RemoveRequest(user_id=owner, memory_ids=ids, reason=body.reason, dry_run=body.dry_run)
    return forgetting.forget(asking.engine, request).memory_ids


@router.post("/v1/users/{external_id:path}/erase")
def erase(
    engine: Acting,
    external_id: Id,
    body: Erasure | None = None,
    project: Annotated[str | None, Header(alias="X-Project-ID")] = None,
) -> Response:
    """Erase an end user from the project in X-Project-ID, or without it from every project of the key."""
    request, here = Removal(**(body or Erasure()).model_dump()), engine.caller.project
    others = [name for name in erasure.projects_knowing(engine, external_id) if name != here]
    removed: Counter[str] = Counter()
    for name in [here] if project else [*others, here]:
        removed.update(erasure.erase(owners.in_project(engine, name), external_id, request).removed)
    deleted = {"memories": removed["note"] + removed["message"], "decisions": removed["conflict"]}
    return reply(
        {
            "status": "dry_run" if request.dry_run else "erased",
            "external_id": external_id,
            "deleted": deleted | {"history_turns": removed["turn"], "state_items": removed["state"]},
            "also_in_projects": others if project else [],
            "erased_at": None if request.dry_run else datetime.now(UTC),
        }
    )
