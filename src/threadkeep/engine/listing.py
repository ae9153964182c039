"""Complete lists: memories, groups and what changed."""

from collections.abc import Sequence

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.errors import NotFound
from threadkeep.model.claims import Change
from threadkeep.model.conflicts import ChangePage, ChangesRequest, Revised
from threadkeep.model.groups import Group, GroupPage, GroupsRequest
from threadkeep.model.memories import AroundRequest, MemoriesRequest, Memory, MemoryPage
from threadkeep.model.rows import MESSAGE, from_micros, to_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import jobs, links, listing, people, spaces, timeline
from threadkeep.store import memories as stored
from threadkeep.store.records import Record, Stage
from threadkeep.store.transaction import Transaction


def memories(engine: Engine, request: MemoriesRequest) -> MemoryPage:
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        subject = scopes.person_for(db, request.subject) if request.subject else None
        ids, total = listing.page(db, scope.spaces, request, subject, whole=bool(request.status))
        found = views.show(db, scope, views.visible(db, scope, ids).values(), request.now)
    if not request.status:
        return MemoryPage(memories=found, total=total)
    # A status depends on the reader and the day, so the store can't choose by it.
    found = [memory for memory in found if memory.status in request.status]
    return MemoryPage(memories=found[request.offset :][: request.limit], total=len(found))


def memory(engine: Engine, memory_id: int, request: ScopeRequest) -> Memory:
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        found = views.show(db, scope, views.visible(db, scope, [memory_id]).values())
    if not found:
        raise _missing(memory_id)
    return found[0]


def around(engine: Engine, memory_id: int, request: AroundRequest) -> list[Memory]:
    """The message that a memory comes from, or an episode's messages, among their neighbours. A note has none."""
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        if not (record := views.visible(db, scope, [memory_id]).get(memory_id)):
            raise _missing(memory_id)
        cited = record.body.get("source_ids", [record.source_id or record.id])
        found = [first := stored.load(db, cited[:1])[cited[0]]]
        if first.kind == MESSAGE:
            found = timeline.before(db, first.space_id, first.position, request.reach)
            found += timeline.between(db, first.space_id, first.position, timeline.END, len(cited) + request.reach)
        return views.show(db, scope, found)


def _missing(memory_id: int) -> NotFound:
    return NotFound(f"There is no memory {memory_id} in this scope.")


def groups(engine: Engine, request: GroupsRequest) -> GroupPage:
    with engine.read() as db:
        headers = scopes.or_project(db, engine.caller, request).spaces.values()
        ids = sorted(space.id for space in headers if space.scene)
        if request.search:
            named = {id: space.body for id, space in spaces.load(db, ids).items()}
            ids = [id for id in ids if mentions(request.search, named[id]["group_id"], named[id]["name"])]
        found = describe_groups(db, ids[request.offset :][: request.limit])
        if request.group_id and len(found) == len(ids) == 1:
            found[0].participants = [member.participant for member in people.in_spaces(db, ids)]
    return GroupPage(groups=found, total=len(ids))


def mentions(search: str, *labels: str | None) -> bool:
    return any(search.casefold() in label.casefold() for label in labels if label)


def describe_groups(db: Transaction, ids: Sequence[int]) -> list[Group]:
    loaded, counts = spaces.load(db, ids), stored.counts(db, ids)
    pending = timeline.backlog(db, ids, Stage.READ, Stage.CUT)
    errors = {job.space_id: job.error for job in jobs.states(db, ids)}
    return [
        Group(
            **space.body,
            scene=space.scene,
            messages=counts[space.id]["message"],
            pending=pending[space.id],
            error=errors.get(space.id),
            created_at=from_micros(space.created),
            updated_at=from_micros(space.updated),
        )
        for space in map(loaded.__getitem__, ids)
        if space.scene
    ]


def changes(engine: Engine, request: ChangesRequest) -> ChangePage:
    """Each foresight that was moved, cancelled or done, and each claim that a later one contradicted. Newest first."""
    since = to_micros(request.since) if request.since else -timeline.END[0]
    until = to_micros(request.until) if request.until else timeline.END[0]
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        subject = scopes.person_for(db, request.subject) if request.subject else None
        found = [link for link in links.within(db, scope.spaces) if since <= link.time <= until]
        claims = views.visible(db, scope, {id for link in found for id in link[:2]})
        pairs: dict[object, tuple[Change | None, Record, Record]] = {}
        for link in sorted(found, key=lambda link: (link.time, link.other_id), reverse=True):
            before, after = claims.get(link.claim_id), claims.get(link.other_id)
            if not before or not after or after.position < before.position:
                continue
            if subject in (None, before.subject or before.speaker, after.subject or after.speaker):
                pairs.setdefault((before.gist, after.gist), (link.change, before, after))
        page = list(pairs.values())[request.offset :][: request.limit]
        view = views.View(db, scope, [claim for _, *both in page for claim in both])
    revised = [
        Revised(
            change=change or "contradicted", before=Memory(**view.fields(before)), after=Memory(**view.fields(after))
        )
        for change, before, after in page
    ]
    return ChangePage(changes=revised, total=len(pairs))
