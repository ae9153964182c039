"""Gathering the claims that are about the same person and the same matter."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.language.vectors import unpack
from threadkeep.model.clusters import Cluster, ClusterPage, ClustersRequest
from threadkeep.model.memories import Memory
from threadkeep.model.rows import CATEGORIES, FACT, FORESIGHT
from threadkeep.store import links, listing, memories
from threadkeep.store.records import Record

SAME_MATTER = 0.5  # the cosine to a cluster's newest claim from which another joins it
MOST_COMPARED = 500  # clusters under one heading, which keeps the time in step with the number of claims


def clusters(engine: Engine, request: ClustersRequest) -> ClusterPage:
    """Claims share a cluster if they have one subject and heading and are close in meaning, or if they clash."""
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        current = {
            claim.gist: claim.id
            for claim in listing.of_kinds(db, scope.spaces, FACT, FORESIGHT)
            if (not scope.personal or claim.subject == scope.person)
            and not (claim.retired and claim.retired_by in scope.spaces)
            and (claim.expires is None or claim.expires > db.now)
        }
        claims = memories.load(db, current.values(), vectors=True)
        disputed = [link for link in links.within(db, scope.spaces) if link.is_open]

    by_heading = defaultdict(list)
    for claim in sorted(claims.values(), key=lambda claim: claim.position, reverse=True):
        by_heading[claim.subject or -claim.space_id, _attribute(claim), claim.encoder].append(claim)
    home = {claim.id: found for alike in by_heading.values() for found in _by_meaning(alike) for claim in found}
    for link in disputed:
        first, second = home.get(link.claim_id), home.get(link.other_id)
        if first and second and first is not second:
            first += second
            home |= {claim.id: first for claim in second}
    challenged = {link.claim_id for link in disputed}
    found = [
        sorted(each, key=lambda c: c.position, reverse=True) for each in {id(c): c for c in home.values()}.values()
    ]
    found.sort(key=lambda each: (any(c.id in challenged for c in each), len(each), each[0].position), reverse=True)

    with engine.read() as db:
        page = found[request.offset :][: request.limit]
        records = views.visible(db, scope, [claim.id for each in page for claim in each])
        shown = {memory.id: memory for memory in views.show(db, scope, records.values())}
    kept = [([shown[claim.id] for claim in each if claim.id in shown], _attribute(each[0])) for each in page]
    return ClusterPage(clusters=[_cluster(*each) for each in kept if each[0]], total=len(found))


def _attribute(claim: Record) -> str:
    return str(claim.body["aspect"] or CATEGORIES[claim.category])


def _by_meaning(claims: Sequence[Record]) -> list[list[Record]]:
    rows = np.vstack([unpack(claim.vectors or b"")[0] for claim in claims])
    leaders = np.empty_like(rows)
    found: list[list[Record]] = []
    for claim, vector in zip(claims, rows, strict=True):
        start = max(0, len(found) - MOST_COMPARED)
        cosines = leaders[start : len(found)] @ vector
        if found and cosines.max() >= SAME_MATTER:
            found[start + int(cosines.argmax())].append(claim)
        else:
            leaders[len(found)] = vector
            found.append([claim])
    return found


def _cluster(claims: list[Memory], attribute: str) -> Cluster:
    conflict_ids = sorted({id for claim in claims for id in claim.conflict_ids})
    return Cluster(subject=claims[0].subject, attribute=attribute, claims=claims, conflict_ids=conflict_ids)
