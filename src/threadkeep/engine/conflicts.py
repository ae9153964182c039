"""Opening, listing and resolving conflicts. A reader sees a contradiction only if both claims are in their scope."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from threadkeep.engine import scopes, sources, views
from threadkeep.engine.core import Engine
from threadkeep.engine.scopes import Scope
from threadkeep.errors import Clash, Forbidden, InvalidInput, NotFound
from threadkeep.extract.profiles import PROTECTED
from threadkeep.model.conflicts import Conflict, ConflictPage, ConflictsRequest, ResolveRequest
from threadkeep.model.memories import Memory
from threadkeep.model.projects import ProjectSettings
from threadkeep.model.rows import from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import corrections, links, memories
from threadkeep.store.corrections import Correction
from threadkeep.store.links import Link, StoredConflict
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction


def record(db: Transaction, scope: Scope, claim_id: int, rival_ids: Collection[int]) -> None:
    """Note that a claim contradicts others. It joins their open conflict if they have one."""
    found = memories.load(db, [claim_id, *rival_ids])
    claim = found.pop(claim_id)
    everyone = memories.with_gist(db, {each.gist or 0 for each in (claim, *found.values())})
    current = {each.id: each for each in everyone if each.space_id in scope.spaces and not each.retired}
    known = links.of_claims(db, current)
    repeats = {id for id, each in current.items() if each.gist == claim.gist}
    # Saying again what a person chose to keep beside its rival is nothing new.
    settled = {link.other_id for link in known if link.claim_id in repeats and link.conflict_id and not link.is_open}
    paired = {link.other_id for link in known if link.claim_id == claim.id and link.conflict_id}
    rivals = [each for id, each in current.items() if id not in repeats | settled | paired]
    if claim.retired or not rivals:
        return
    conflict_id = next((link.conflict_id for link in known if link.is_open), 0) or links.open_conflict(
        db, claim.subject
    )
    pairs = [pair for rival in rivals for pair in ((claim, rival), (rival, claim))]
    links.add(db, [Link(a.id, b.id, conflict_id, a.space_id, b.space_id, None, max(a.time, b.time)) for a, b in pairs])
    if ProjectSettings(**db.settings).conflict_policy == "newest_wins":
        _let_the_newest_win(db, conflict_id)


def conflicts(engine: Engine, request: ConflictsRequest) -> ConflictPage:
    with engine.read() as db:
        return in_scope(db, scopes.resolve(db, engine.caller, request), request)


def in_scope(db: Transaction, scope: Scope, request: ConflictsRequest, whole: bool = False) -> ConflictPage:
    found = [link for link in links.within(db, scope.spaces) if link.conflict_id]
    found = [link for link in found if request.status == "all" or link.is_open == (request.status == "open")]
    disputes = _Disputes(db, scope, found)
    ids = sorted(disputes.stored, reverse=True)
    if request.memory_id is not None:
        ids = [id for id in ids if disputes.sides_named(id, request.memory_id)]
    page = ids if whole else ids[request.offset :][: request.limit]
    return ConflictPage(conflicts=disputes.show(db, page), total=len(ids))


def resolve(engine: Engine, conflict_id: int, request: ResolveRequest) -> Conflict:
    """Retire the claims that contradict the winner, or keep all. Repeating the same outcome changes nothing."""
    if request.keep_both == (request.winner_id is not None):
        raise InvalidInput("Give either a winner_id or keep_both.")
    with engine.write() as db:
        disputes = _one(engine, db, conflict_id, request)
        conflict = disputes.stored[conflict_id]
        winners = disputes.sides_named(conflict_id, request.winner_id)
        if request.winner_id is not None and not winners:
            raise InvalidInput(f"Memory {request.winner_id} is not a side of conflict {conflict_id}.")
        if conflict.resolved is None:
            body = {
                "resolution": request.resolution or ("keep_both" if request.keep_both else None),
                "note": request.note,
            }
            _settle(db, conflict, winners, _losers(disputes.links[conflict_id], disputes.claims, winners), body)
        elif (conflict.winner_id or 0) not in ([winner.id for winner in winners] or [0]):
            raise Clash(f"Conflict {conflict_id} was already resolved another way. Reopen it first.")
        return _one(engine, db, conflict_id, request).show(db, [conflict_id])[0]


def reopen(engine: Engine, conflict_id: int, request: ScopeRequest) -> Conflict:
    with engine.write() as db:
        undo(db, _one(engine, db, conflict_id, request).stored[conflict_id])
        return _one(engine, db, conflict_id, request).show(db, [conflict_id])[0]


def undo(db: Transaction, conflict: StoredConflict) -> None:
    links.settle(db, conflict, None, None, None)
    sources.apply_retirements(db, corrections.undo(db, conflict.id), "restored")


def undo_wins(db: Transaction, claim_ids: Collection[int]) -> None:
    """For claims that are to go as if they had never been made: what they beat is current again."""
    for conflict in links.load_conflicts(db, {link.conflict_id for link in links.of_claims(db, claim_ids)}).values():
        if conflict.winner_id in claim_ids:
            undo(db, conflict)


class _Disputes:
    """Conflicts as far as one scope can see them. A person's own scope holds only the conflicts about them."""

    def __init__(self, db: Transaction, scope: Scope, found: Sequence[Link]) -> None:
        self._scope = scope
        self.claims = views.visible(db, scope, {link.claim_id for link in found})
        self.links: dict[int, list[Link]] = defaultdict(list)
        for link in found:
            if link.claim_id in self.claims and link.other_id in self.claims:
                self.links[link.conflict_id].append(link)
        stored = links.load_conflicts(db, self.links).values()
        self.stored = {each.id: each for each in stored if not scope.personal or each.subject == scope.person}

    def sides(self, conflict_id: int) -> list[Record]:
        claims = {link.claim_id: self.claims[link.claim_id] for link in self.links[conflict_id]}
        return sorted(claims.values(), key=lambda claim: claim.position, reverse=True)

    def sides_named(self, conflict_id: int, memory_id: int | None) -> list[Record]:
        return [side for side in self.sides(conflict_id) if memory_id in (side.id, side.source_id)]

    def show(self, db: Transaction, ids: Sequence[int]) -> list[Conflict]:
        view = views.View(db, self._scope, [side for id in ids for side in self.sides(id)])
        partial = {link.conflict_id for link in links.of_conflicts(db, ids) if link.space_id not in self._scope.spaces}
        return [self._conflict(view, self.stored[id], id in partial) for id in ids]

    def _conflict(self, view: views.View, conflict: StoredConflict, partial: bool) -> Conflict:
        records = self.sides(conflict.id)
        sides = [Memory.model_validate(view.fields(side) | {"time": side.local_time}) for side in records]
        winners = [side for side in records if side.id == conflict.winner_id]
        # What was written on resolving may speak of a side that this reader can't see.
        body = {} if partial else conflict.body
        return Conflict(
            id=conflict.id,
            status="open" if conflict.resolved is None else "resolved",
            subject=sides[0].subject,
            sides=sides,
            winner_id=winners[0].id if winners else None,
            retired_ids=[side.id for side in records if conflict.resolved and view.is_retired(side)],
            resolution=body.get("resolution"),
            note=body.get("note"),
            created_at=from_micros(conflict.created),
            resolved_at=from_micros(conflict.resolved) if conflict.resolved else None,
        )


def _one(engine: Engine, db: Transaction, conflict_id: int, request: ScopeRequest) -> _Disputes:
    scope = scopes.resolve(db, engine.caller, request)
    found = links.of_conflicts(db, [conflict_id]) if conflict_id else []
    disputes = _Disputes(db, scope, found)
    if conflict_id not in disputes.stored:
        raise NotFound(f"There is no conflict {conflict_id} in this scope.")
    if engine.caller.pinned_user and disputes.stored[conflict_id].subject != scope.person:
        raise Forbidden("A request that is pinned to an end user decides only the conflicts about them.")
    return disputes


def _losers(pairs: Sequence[Link], claims: Mapping[int, Record], winners: Sequence[Record]) -> list[Record]:
    winning = {winner.gist for winner in winners}
    beaten = {claims[link.other_id].gist for link in pairs if claims[link.claim_id].gist in winning} - winning
    return [claims[id] for id in dict.fromkeys(link.claim_id for link in pairs) if claims[id].gist in beaten]


def _settle(
    db: Transaction, conflict: StoredConflict, winners: Sequence[Record], losers: Sequence[Record], body: dict[str, Any]
) -> None:
    links.settle(db, conflict, db.now, winners[0].id if winners else None, body)
    lost = [Correction(each.source_id or 0, *each.span, conflict.id, winners[0].space_id, db.now) for each in losers]
    corrections.add(db, lost)
    sources.apply_retirements(db, {each.source_id for each in lost}, "superseded")


def _let_the_newest_win(db: Transaction, conflict_id: int) -> None:
    pairs = links.of_conflicts(db, [conflict_id])
    claims = memories.load(db, {link.claim_id for link in pairs})
    newest = max(claims.values(), key=lambda claim: claim.position)
    losers = _losers(pairs, claims, [newest])
    hearsay = newest.subject not in (0, newest.speaker)
    if not hearsay and not any(loser.body["aspect"] in PROTECTED for loser in losers):
        _settle(
            db, links.load_conflicts(db, [conflict_id])[conflict_id], [newest], losers, {"resolution": "newest_wins"}
        )
