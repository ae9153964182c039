"""One memory of a person: their notes, beside the claims about them from chats. A note speaks for its own claims."""

from typing import Any

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.engine.recall import recall as recall_in_scope
from threadkeep.errors import NotFound
from threadkeep.model.fields import checked
from threadkeep.model.memories import Memory, MemoryPage
from threadkeep.model.personal import Labels, PersonalRequest
from threadkeep.model.recall import Hit, Recall, RecallRequest
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import people, personal


def id_of(memory: Memory) -> int:
    """A note's claim goes by the id of its note."""
    return memory.id if memory.group_id else memory.source_ids[0]


def memories(engine: Engine, request: PersonalRequest) -> MemoryPage:
    page = slice(request.offset, None if request.limit is None else request.offset + request.limit)
    labelled = request.labels != Labels()  # the store can't choose by these, since it keeps them out of its indexes
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, ScopeRequest(user_id=request.user_id))
        ids = personal.newest_first(db, scope.spaces.values(), scope.person or scopes.NOBODY, request)
        records = views.visible(db, scope, ids if labelled else ids[page]).values()
        view = views.View(db, scope, records)
    found = [Memory(**view.fields(record)) for record in records]
    if request.current_only:
        for memory, record in zip(found, records, strict=True):
            memory.text = view.recalled_text(record)
    if not labelled:
        return MemoryPage(memories=found, total=len(ids))
    found = [memory for memory in found if request.labels.hold_for(memory)]
    return MemoryPage(memories=found[page], total=len(found))


def memory(engine: Engine, user_id: str, memory_id: int) -> Memory:
    if found := memories(engine, PersonalRequest(user_id=user_id, ids=[memory_id])).memories:
        return found[0]
    raise NotFound(f"This end user has no memory {memory_id}.")


def number(engine: Engine, user_id: str) -> int:
    """Stands for them inside the project; 0 if they are unknown."""
    with engine.read() as db:
        return people.find_one(db, user_id) or 0


def recall(engine: Engine, user_id: str, **options: Any) -> Recall:
    """The options are those of `RecallRequest`."""
    about = {"user_id": user_id, "subject": user_id, "kinds": ["note", "fact", "foresight"]}
    found = recall_in_scope(engine, checked(RecallRequest, **about | options))
    notes = {hit.id for hit in found.hits if hit.kind == "note"}
    hits: dict[int, Hit] = {}
    for hit in found.hits:
        if hit.kind == "note" or notes.isdisjoint(hit.source_ids):
            hits.setdefault(id_of(hit), hit)
    found.hits = list(hits.values())
    return found
