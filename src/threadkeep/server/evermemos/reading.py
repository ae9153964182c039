"""Get and search. The two versions ask the same of the engine, and lay out the answer differently."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from threadkeep.engine import citing, portraits, profiles
from threadkeep.engine.core import Engine
from threadkeep.model.cells import Cited
from threadkeep.model.profiles import ProfileRequest
from threadkeep.server.dialects import Acting
from threadkeep.server.evermemos import shapes
from threadkeep.server.evermemos.filters import KINDS, Get, GetByPage, Search, SearchWithProfile
from threadkeep.server.evermemos.wire import Json, Version, documented, merged, ok

router = APIRouter()

_ECHOED = {"query", "retrieve_method", "top_k", "radius", "start_time", "end_time", "current_time"}


@router.get("/v1/memories", openapi_extra=documented(Get))
def get_by_offset(engine: Acting, request: Annotated[Get, Depends(merged(Get))]) -> Response:
    """One type of memory, newest first."""
    found = _get(engine, "v1", request)
    if request.memory_type != "profile":
        return _retrieved(found | {"has_more": request.offset + len(found["memories"]) < found["total_count"]})
    wrapper = {"user_id": request.user or "", "group_id": next(iter(request.groups), ""), "profiles": found["memories"]}
    wrapper["global_profile"] = _global_profile(engine, request)
    has_more = request.offset + len(found["memories"]) < found["total_count"]
    return _retrieved(found | {"memories": [wrapper], "total_count": 1, "has_more": has_more})


@router.get("/v0/memories", openapi_extra=documented(GetByPage))
def get_by_page(engine: Acting, request: Annotated[GetByPage, Depends(merged(GetByPage))]) -> Response:
    """One type of memory, newest first."""
    found = _get(engine, "v0", request)
    whole = _global_profile(engine, request) if request.memory_type == "profile" else None
    if whole and whole["custom_profile_data"]:  # it follows those of the groups
        found["memories"] += [whole] if 0 <= found["total_count"] - request.offset < request.limit else []
        found["total_count"] += 1
    return _retrieved(found | {"count": len(found["memories"])})


@router.get("/v1/memories/search", openapi_extra=documented(Search))
def search_by_group(engine: Acting, request: Annotated[Search, Depends(merged(Search))]) -> Response:
    """The best memories for a query, group by group, and the messages that are in no episode yet."""
    found, result = _search(engine, "v1", request)
    groups: dict[str, list[Cited]] = defaultdict(list)
    for cited in found:
        groups[cited.memory.group_id or ""].append(cited)
    for hits in groups.values():
        hits.sort(key=lambda cited: (cited.memory.time, cited.memory.id))
    result |= {
        "memories": [{id: [shapes.hit("v1", each, request) for each in hits]} for id, hits in groups.items()],
        "scores": [{id: [each.score or 0.0 for each in hits]} for id, hits in groups.items()],
        "importance_scores": [0.0] * len(groups),
        "original_data": [{id: _episode_sources(hits)} for id, hits in groups.items()],
        "has_more": False,
        "query_metadata": result["metadata"],
    }
    return ok(f"Memory search successful, retrieved {len(groups)} groups", result)


@router.get("/v0/memories/search", openapi_extra=documented(SearchWithProfile))
def search_flat(engine: Acting, request: Annotated[SearchWithProfile, Depends(merged(SearchWithProfile))]) -> Response:
    """The best memories for a query, best first, with the person's profile and the messages in no episode yet."""
    found, result = _search(engine, "v0", request)
    wants_profile = "profile" in request.memory_types and request.user and not request.notes_only
    entries = profiles.profile(engine, ProfileRequest(**request.scope())).entries if wants_profile else []
    result |= {
        "memories": [shapes.hit("v0", cited, request) for cited in found],
        "profiles": [{"item_type": "explicit_info"} | shapes.profile_item(entry) for entry in entries],
        "query_metadata": result["metadata"] | request.model_dump(include=_ECHOED),
    }
    return ok(f"Memory search successful, retrieved {len(found)} memories", result)


def _get(engine: Engine, version: Version, request: Get) -> Json:
    described = shapes.metadata(version, request, request.memory_type, [request.memory_type], request.limit)
    if request.memory_type in KINDS:
        found, total = citing.page(engine, request.listing(), notes_only=request.notes_only)
        items = [shapes.item(version, cited, request, described) for cited in found]
    else:
        limit = request.limit if request.memory_type == "profile" and not request.notes_only else 0
        people, total = portraits.by_group(engine, request.scope_request(), limit, request.offset)
        items, total = [shapes.profile(portrait) for portrait in people], total if limit else 0
    return {"memories": items, "total_count": total, "metadata": described}


def _retrieved(result: Json) -> Response:
    return ok(f"Memory retrieval successful, retrieved {len(result['memories'])} memories", result)


def _global_profile(engine: Engine, request: Get) -> Json | None:
    """It draws on a person's notes and all their groups, so a request that names a group does not get it."""
    if request.user is None or request.groups:
        return None
    whole, stated = portraits.whole(engine, request.user), portraits.stated(engine, request.user)
    if not whole.entries and not stated:
        return None
    return shapes.profile(whole) | {"custom_profile_data": {"initial_profile": stated} if stated else None}


def _search(engine: Engine, version: Version, request: Search) -> tuple[list[Cited], Json]:
    waiting = citing.pending(engine, request.scope_request())
    found = []
    if request.query and request.kinds:
        found = citing.search(engine, request.question(request.query), notes_only=request.notes_only)
    elif request.retrieve_method == "keyword":
        for kind in request.kinds:
            found += citing.page(engine, request.newest(kind), notes_only=request.notes_only)[0]
        found = sorted(found, key=lambda cited: cited.memory.time, reverse=True)[: request.top_k]
    return found, {
        "total_count": len(found),
        "metadata": shapes.metadata(version, request, request.retrieve_method, request.memory_types, request.top_k),
        "pending_messages": [] if request.notes_only else [shapes.pending(said) for said in waiting],
    }


def _episode_sources(hits: Sequence[Cited]) -> list[Json]:
    return [source for cited in hits if cited.memory.kind == "episode" for source in shapes.original_data(cited)]
