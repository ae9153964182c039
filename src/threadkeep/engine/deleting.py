"""Removing whatever a few filters pick out, by the kind of removal that fits them."""

from threadkeep.engine import erasure, forgetting, scopes
from threadkeep.engine.core import Engine
from threadkeep.model.privacy import Receipt, Removal, RemoveRequest
from threadkeep.model.rows import KINDS
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import listing, memories, people, spaces
from threadkeep.store.transaction import Transaction


def all_of(engine: Engine, user_id: str | None, group_id: str | None) -> int | None:
    """Erase a person, delete a group, or forget a person's part in one.

    Returns how many memories went, or None if nothing matched.
    """
    if group_id is None:
        return _count(erasure.erase(engine, user_id, Removal())) if user_id else None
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
    """Forget one memory, wherever it is."""
    with engine.read() as db:
        if (record := memories.load(db, [memory_id]).get(memory_id)) is None:
            return False
        if not (user_id or group_id or engine.caller.pinned_user):
            group_id = _group_of(db, record.space_id)
            user_id = None if group_id else people.user_ids(db, record.speaker)[0]
    return _forget(engine, ScopeRequest(user_id=user_id, group_id=group_id), [memory_id]) is not None


def profile(engine: Engine, person: int, space_id: int, user_id: str | None, group_id: str | None) -> bool:
    """Forget the claims that a person's profile is folded from: in one group, or with space 0 everywhere."""
    with engine.read() as db:
        owner_ids, home = people.user_ids(db, person), _group_of(db, space_id)
        if not owner_ids or (space_id and not home) or group_id not in (None, home):
            return False
        request = ScopeRequest(user_id=user_id or engine.caller.pinned_user or owner_ids[0], group_id=home)
        scope = scopes.resolve(db, engine.caller, request)
        claims = listing.own_claims(db, scope.spaces, person) if scope.person == person else []
    return _forget(engine, request, [claim.id for claim in claims]) is not None


def _group_of(db: Transaction, space_id: int) -> str | None:
    return next((space.body.get("group_id") for space in spaces.load(db, [space_id]).values()), None)


def _forget(engine: Engine, request: ScopeRequest, ids: list[int]) -> Receipt | None:
    receipt = forgetting.forget(engine, RemoveRequest(memory_ids=ids, **request.model_dump())) if ids else None
    return receipt if receipt and receipt.memory_ids else None


def _count(receipt: Receipt | None) -> int | None:
    return sum(receipt.removed.get(kind, 0) for kind in KINDS) if receipt and receipt.removed else None
