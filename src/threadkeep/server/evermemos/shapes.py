"""Memories, messages and profiles in EverMemOS's spelling."""

from collections.abc import Sequence

from threadkeep.model.cells import Cited, Portrait, Said
from threadkeep.model.memories import Memory
from threadkeep.model.profiles import ProfileEntry
from threadkeep.server.evermemos.filters import KINDS, Filters, Search
from threadkeep.server.evermemos.wire import Json, Version, profile_id, spelled

_TYPES = {kind: name for name, kind in KINDS.items()}
_SUMMARY_LENGTH = 200

# The lists of a work profile, and the headings of ours that fill each.
_WORK = {
    "hard_skills": ("hard_skills",),
    "work_responsibility": ("role", "occupation", "work_responsibility"),
    "working_habit_preference": ("working_habit_preference",),
    "user_goal": ("user_goal",),
    "interests": ("interests", "preference", "habit"),
}
_NEVER_INFERRED = (
    "soft_skills", "personality", "way_of_decision_making", "tendency", "motivation_system", "fear_system",
    "value_system", "humor_use", "colloquialism", "output_reasoning", "group_importance_evidence",
)  # fmt: skip


def metadata(version: Version, filters: Filters, source: str, types: Sequence[str], limit: int) -> Json:
    common = {"source": source, "user_id": filters.user or ""}
    if version == "v0":
        return common | {"memory_types": types, "group_ids": filters.groups or None}
    return common | {"memory_type": types[0], "group_id": next(iter(filters.groups), None), "limit": limit}


def item(version: Version, cited: Cited, filters: Filters, described: Json) -> Json:
    """A memory in the answer to a get."""
    memory = cited.memory
    own: Json = {"created_at": memory.created_at, "updated_at": memory.updated_at, "metadata": described}
    if memory.kind == "episode":
        own |= {"episode_id": spelled(memory.id), "title": memory.title, "key_events": cited.claims, "location": ""}
        own |= {"start_time": memory.first_time, "end_time": memory.time}
    elif memory.kind == "fact":
        own |= {"event_type": memory.event_type or memory.category}
    else:
        own |= {"content": cited.text}
    return _common(cited, filters) | own | ({"original_data": original_data(cited)} if version == "v0" else {})


def hit(version: Version, cited: Cited, search: Search) -> Json:
    memory, common = cited.memory, _common(cited, search)
    common["extend"] |= {name: common[name] for name in ("parent_type", "parent_id")}
    common["extend"]["_search_source"] = "keyword" if search.retrieve_method == "keyword" else "vector"
    own: Json = {"memory_type": _TYPES[memory.kind], "type": "Conversation" if cited.messages else None}
    own |= {"ori_event_id_list": [spelled(memory.id)], "keywords": None, "linked_entities": None}
    if memory.kind == "fact":
        own |= {"time": memory.time, "fact_embeddings": None}
    if version == "v0":
        own |= {"score": cited.score or 0.0, "original_data": original_data(cited)}
    return common | own


def _common(cited: Cited, filters: Filters) -> Json:
    memory = cited.memory
    owner = "" if filters.user_id == "" else filters.user or memory.subject or ""
    people = [said.sender.id for said in cited.messages if not said.sender.assistant]
    names = {said.sender.id: said.sender.name for said in cited.messages}
    parent = spelled(memory.episode_id or memory.source_ids[0])  # until its topic closes, a claim has only its source
    return _own(cited) | {
        "id": spelled(memory.id),
        "user_id": owner,
        "user_name": names.get(owner),
        "group_id": memory.group_id,
        "group_name": next((said.group_name for said in cited.messages if said.group_id == memory.group_id), None),
        "participants": list(dict.fromkeys(filter(None, [*people, memory.subject]))),
        "timestamp": memory.time,
        "parent_type": "memcell",
        "parent_id": parent,
        "memcell_event_id_list": [parent],
        "vector": None,
        "vector_model": None,
        "extend": {"message_ids": memory.message_ids, "status": memory.status, "conflict_ids": memory.conflict_ids},
    }


def _own(cited: Cited) -> Json:
    """The SDK tells the types apart by these fields, so no type carries another's."""
    memory = cited.memory
    if memory.kind == "episode":
        return {"subject": memory.title, "summary": cited.text[:_SUMMARY_LENGTH], "episode": cited.text}
    if memory.kind == "fact":
        return {"atomic_fact": cited.text}
    return {"foresight": cited.text, "evidence": memory.quote} | _validity(memory)


def _validity(foresight: Memory) -> Json:
    start, end = foresight.start or foresight.time.date(), foresight.end
    return {"start_time": start, "end_time": end, "duration_days": max((end - start).days, 0) if end else None}


def original_data(cited: Cited) -> list[Json]:
    return [{"data_type": "Conversation", "messages": [_source(said)], "meta": None} for said in cited.messages]


def _source(said: Said) -> Json:
    time = said.time.isoformat()
    extend = {
        "speaker_id": said.sender.id,
        "speaker_name": said.sender.name or said.sender.id,
        "timestamp": time,
        "message_id": said.message_id,
        "roomId": said.group_id,
        "createBy": said.sender.id,
        "updateTime": time,
        "msgType": "1",
        "referList": ",".join(said.replies_to),
        "receiverId": "",
        "userIdList": "",
        "orgId": "",
    }
    return {"content": said.text, "files": None, "extend": extend}


def pending(said: Said) -> Json:
    return {
        "id": spelled(said.id),
        "request_id": spelled(said.id),
        "message_id": said.message_id,
        "group_id": said.group_id,
        "group_name": said.group_name,
        "user_id": said.sender.id,
        "sender": said.sender.id,
        "sender_name": said.sender.name or said.sender.id,
        "content": said.text,
        "refer_list": said.replies_to,
        "message_create_time": said.time,
        "created_at": said.stored_at,
        "updated_at": said.stored_at,
    }


def profile(portrait: Portrait) -> Json:
    dated = [entry for entry in portrait.entries if entry.memory_ids]  # a job title has no date
    updated = max((entry.last_seen for entry in dated), default=None)
    data: Json = {
        "explicit_info": [
            profile_item(entry) | {"evidence": _evidence(portrait, entry), "sources": entry.message_ids}
            for entry in portrait.entries
        ],
        "implicit_traits": [],
        "last_updated": updated,
        "processed_episode_ids": [spelled(id) for id in portrait.episodes],
    }
    return {
        "id": profile_id(portrait),
        "user_id": portrait.user_id,
        "group_id": portrait.group_id or "",
        "profile_data": data | (_work(portrait) if portrait.scene == "group_chat" else {}),
        "scenario": portrait.scene or "assistant",
        "confidence": 1.0,  # every entry is the person's own word
        "version": 1,
        "cluster_ids": [],
        "memcell_count": len(portrait.episodes),
        "last_updated_cluster": None,
        "created_at": min((entry.first_seen for entry in dated), default=None),
        "updated_at": updated,
    }


def profile_item(entry: ProfileEntry) -> Json:
    return {"category": entry.aspect, "description": entry.text}


def _work(portrait: Portrait) -> Json:
    lists = {
        name: [
            {"value": entry.text, "evidences": [quote] if (quote := _evidence(portrait, entry)) else []}
            for entry in portrait.entries
            if entry.aspect in aspects
        ]
        for name, aspects in _WORK.items()
    }
    projects = [
        {"project_id": "", "project_name": entry.text, "entry_date": entry.first_seen.date()}
        | dict.fromkeys(("subtasks", "user_objective", "contributions", "user_concerns"))
        for entry in portrait.entries
        if entry.aspect == "projects_participated"
    ]
    name = portrait.name or portrait.user_id
    return {"user_name": name, **lists, "projects_participated": projects, **dict.fromkeys(_NEVER_INFERRED)}


def _evidence(portrait: Portrait, entry: ProfileEntry) -> str:
    return portrait.quotes.get(entry.memory_ids[0], "") if entry.memory_ids else ""
