"""Removing whatever a few filters pick out, by the kind of removal that fits them."""

from threadkeep.engine import erasure, forgetting, scopes, views
from threadkeep.engine.core import Engine
from threadkeep.engine.scopes import Scope
from threadkeep.model.privacy import Receipt, Removal, RemoveRequest
from threadkeep.model.rows import EPISODE, KINDS
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import listing, memories, people, spaces
from threadkeep.store.transaction import Transaction


def all_of(engine: Engine, user_id: str | None, group_id: str | None) -> int:
    """Erase a person, delete a group, or forget a person's part in one group. Returns how many memories went."""
    if group_id is None:
        return _count(erasure.erase(engine, user_id, Removal())) if user_id else 0
    if user_id is None:
        return _count(erasure.delete_group(engine, group_id, Removal()))
    request = ScopeRequest(user_id=user_id, group_id=group_id)
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        theirs = [record.id for record in listing.involving(db, scope.spaces, scope.person or scopes.NOBODY)]
    if any(not space.shared for space in scope.spaces.values()):
        return all_of(engine, None, group_id)
    return _count(_forget(engine, request, theirs))


def memory(engine: Engine, memory_id: int, user_id: str | None, group_id: str | None) -> bool:
    """Forget one memory, wherever it is. A person's view of a shared episode goes with their own messages in it."""
    with engine.read() as db:
        if (record := memories.load(db, [memory_id]).get(memory_id)) is None:
            return False
        request = _narrowed(engine, db, record.space_id, record.subject, user_id, group_id)
        scope = scopes.resolve(db, engine.caller, request)
        ids = [memory_id]
        if record.kind == EPISODE and not scope.may_change(record):
            ids = list(views.visible(db, scope, record.body["source_ids"]))
    return bool((receipt := _forget(engine, request, ids)) and receipt.memory_ids)


def profile(engine: Engine, person: int, space_id: int, user_id: str | None, group_id: str | None) -> bool:
    """Forget the claims that a person's profile is folded from: in one group, or with space 0 everywhere."""
    with engine.read() as db:
        if not people.user_ids(db, person) or (space_id and not spaces.load(db, [space_id])):
            return False
        request = _narrowed(engine, db, space_id, person, user_id, group_id)
        scope = scopes.resolve(db, engine.caller, request)
        claims = listing.own_claims(db, _within(scope, space_id), person) if scope.person in (None, person) else []
    return _forget(engine, request, [claim.id for claim in claims]) is not None


def _narrowed(
    engine: Engine, db: Transaction, space_id: int, owner: int, user_id: str | None, group_id: str | None
) -> ScopeRequest:
    """The filters as a scope. Where they name no group, the thing's own place stands in."""
    if space := spaces.load(db, [space_id]).get(space_id):
        group_id = group_id or space.body.get("group_id")
    if not (user_id or group_id or engine.caller.pinned_user):
        user_id = people.user_ids(db, owner)[0]
    return ScopeRequest(user_id=user_id, group_id=group_id)


def _within(scope: Scope, space_id: int) -> list[int]:
    return [id for id in scope.spaces if space_id in (0, id)]


def _forget(engine: Engine, request: ScopeRequest, ids: list[int]) -> Receipt | None:
    return forgetting.forget(engine, RemoveRequest(memory_ids=ids, **request.model_dump())) if ids else None


def _count(receipt: Receipt | None) -> int:
    return sum(receipt.removed.get(kind, 0) for kind in KINDS) if receipt else 0
