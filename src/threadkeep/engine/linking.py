"""The worker's third step: compare new claims with their subject's others, for updates and contradictions."""

from collections.abc import Sequence

import numpy as np

from threadkeep.engine import conflicts, scopes
from threadkeep.engine.core import Engine
from threadkeep.engine.statements import to_claim, to_statements
from threadkeep.extract.conflicts import CANDIDATES, can_conflict
from threadkeep.extract.foresight import find_update
from threadkeep.language import vectors
from threadkeep.model.rows import FACT, FORESIGHT
from threadkeep.recall.index import nearest_claims
from threadkeep.store import enrichments, jobs, links, listing, memories, timeline
from threadkeep.store.enrichments import Task
from threadkeep.store.links import Link
from threadkeep.store.records import Record, Stage
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction

BATCH = 200
HORIZON = 180 * jobs.DAY  # how long after it was said a foresight can still be updated
PLANS = 8  # the most that one update is weighed against


class Batch:
    """The claims that wait in a person's notes space, or a group's own claims in the group's."""

    def __init__(self, engine: Engine, db: Transaction, space: Space) -> None:
        self._judge, self._has_llm = engine.judge, engine.llm.is_configured
        self._scope = scopes.of_subject(db, space)
        self._subject = self._scope.person or 0
        self._queue = space.id
        waiting = [
            each for stage in (Stage.LINK, Stage.RELINK) for each in timeline.waiting(db, space.id, stage, BATCH)
        ]
        self._claims = sorted(waiting, key=lambda claim: claim.position)[:BATCH]
        self._updaters = [claim for claim in self._claims if claim.kind == FORESIGHT or claim.change]

        self._plans: list[Record] = []
        if self._updaters:
            period = (self._updaters[0].time - HORIZON, self._updaters[-1].time)
            self._plans = listing.foresight(db, self._scope.spaces, self._subject, *period)
        updaters = {claim.id for claim in self._updaters}
        standing = links.of_claims(db, [plan.id for plan in self._plans])
        self._closed = {each.claim_id: each.time for each in standing if each.change and each.other_id not in updaters}
        self._candidates = self._nearest(engine, db)
        self._records = memories.load(db, {id for found in self._candidates.values() for id in found}, vectors=True)
        self._records |= {record.id: record for record in (*self._plans, *self._claims)}
        self._statements = to_statements(db, self._records.values())
        self._updates: list[Link] = []
        self._doubts: list[Task] = []
        self._rivals: list[tuple[Record, list[Record]]] = []

    def work(self) -> None:
        plans = {plan.id: vectors.unpack(plan.vectors or b"")[0] for plan in self._plans}
        for claim in self._updaters:
            vector = vectors.unpack(claim.vectors or b"")[0]
            earlier = [plan for plan in self._plans if self._may_update(claim, plan)]
            earlier.sort(key=lambda plan: (-float(np.dot(plans[plan.id], vector)), -plan.time))
            if found := find_update(
                self._statements[claim.id], [self._statements[each.id] for each in earlier[:PLANS]]
            ):
                plan = self._records[found[0].id]
                self._updates.append(Link(plan.id, claim.id, 0, plan.space_id, claim.space_id, found[1], claim.time))
                self._closed[plan.id] = claim.time
        for claim_id, candidates in self._candidates.items():
            claim = self._records[claim_id]
            others = [
                self._statements[id] for id in candidates if id in self._records and self._may_contradict(claim, id)
            ]
            rivals, unsure = self._judge.contradicted(self._statements[claim.id], others, claim.encoder)
            self._doubts += [Task(self._queue, claim.id, other.id) for other in unsure if self._has_llm]
            if rivals:
                self._rivals.append((claim, [self._records[rival.id] for rival in rivals]))

    def save(self, db: Transaction) -> None:
        valid = memories.unchanged(db, self._claims)
        linked = {link.claim_id for link in self._updates} | {each.id for _, rivals in self._rivals for each in rivals}
        present = memories.load(db, linked)
        links.remove_updates_by(db, [claim.id for claim in self._updaters if claim.id in valid])
        links.add(db, [link for link in self._updates if link.other_id in valid and link.claim_id in present])
        enrichments.want(db, self._doubts)
        late = [claim for claim in self._updaters if claim.kind == FORESIGHT and claim.stage == Stage.LINK]
        if late:  # a plan may have arrived after the message that moves it
            later = listing.updaters(db, self._scope.spaces, self._subject, late[0].time + 1, late[-1].time + HORIZON)
            memories.change(db, [(claim, {"queue": self._queue, "stage": Stage.RELINK}) for claim in later])
        memories.change(db, [(each, {"queue": None, "stage": Stage.DONE}) for each in self._claims if each.id in valid])
        for claim, rivals in self._rivals:
            if claim.id in valid:
                conflicts.record(db, self._scope, claim.id, [rival.id for rival in rivals])

    def _nearest(self, engine: Engine, db: Transaction) -> dict[int, Sequence[int]]:
        own_notes = {space.id for space in self._scope.spaces.values() if not space.scene}
        new = [claim for claim in self._claims if claim.stage == Stage.LINK and not claim.retired]
        new = [claim for claim in new if can_conflict(to_claim(claim), claim.space_id in own_notes)]
        blocks = engine.indexes.blocks(db, self._scope) if new else []
        return {
            claim.id: nearest_claims(
                blocks, claim.vectors or b"", claim.encoder, self._subject, [FACT, FORESIGHT], CANDIDATES + 1
            )
            for claim in new
        }

    def _may_update(self, claim: Record, plan: Record) -> bool:
        return (
            (plan.time, plan.source_id) < (claim.time, claim.source_id)
            and claim.time - plan.time <= HORIZON
            and self._closed.get(plan.id, jobs.NEVER) >= claim.time
            and plan.encoder == claim.encoder
            and plan.gist != claim.gist
            and (plan.subject != 0 or plan.space_id == claim.space_id)
        )

    def _may_contradict(self, claim: Record, other_id: int) -> bool:
        other = self._records[other_id]
        # Of two claims that both wait, the later one does the comparing.
        yields = other.stage == Stage.LINK and other.position > claim.position
        return not (yields or other.retired or other.source_id == claim.source_id or other.gist == claim.gist)
