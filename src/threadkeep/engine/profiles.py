"""An end user's profile, kept until a claim in its scope changes."""

import heapq
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.engine.scopes import Scope
from threadkeep.errors import InvalidInput
from threadkeep.extract.profiles import PROTECTED, build_profile
from threadkeep.model.profiles import Profile, ProfileRequest
from threadkeep.model.rows import FORESIGHT
from threadkeep.store import jobs, links, listing, memories, people
from threadkeep.store.records import Position, Record
from threadkeep.store.transaction import Transaction

SHORTLIST = 40  # claims of each sort; several times what a heading shows


def profile(engine: Engine, request: ProfileRequest) -> Profile:
    user_id = request.user_id or engine.caller.pinned_user
    if user_id is None:
        raise InvalidInput("Name whose profile to read with user_id.")
    now = request.now or datetime.now(UTC)
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        versions = [(space.id, space.claims_version, space.roster_version) for space in scope.spaces.values()]
        # Days end at a different moment in each group's zone, but always on a quarter of an hour.
        key = (db.project, user_id, request.max_tokens, now.timestamp() // 900, now.date(), *versions)
        with engine.profiles_lock:
            cached, expires = engine.profiles.get(key, (None, 0))
        if cached and db.now < expires:
            return cached
        person = scope.person or scopes.NOBODY
        records = _shortlist(db, scope, person, now)
        claims = views.show(db, scope, records, now)
        titles = [member.participant.title for member in people.in_spaces(db, scope.spaces, [person])]
    built = build_profile(user_id, claims, list(filter(None, titles)), now.date(), request.max_tokens)
    with engine.profiles_lock:
        engine.profiles[key] = built, min((claim.expires for claim in records if claim.expires), default=jobs.NEVER)
    return built


def _shortlist(db: Transaction, scope: Scope, person: int, now: datetime) -> list[Record]:
    """The person's standing claims that could make the profile, each under the first id of its repeats."""
    found = links.within(db, scope.spaces)
    disputed = {link.claim_id for link in found if link.is_open}
    updated = {link.claim_id for link in found if link.change}
    own = listing.own_claims(db, scope.spaces, person) + list(memories.load(db, disputed).values())
    repeats: dict[int | None, dict[int, Record]] = defaultdict(dict)
    for claim in own:
        stands = not (claim.retired and claim.retired_by in scope.spaces) and (claim.expires or jobs.NEVER) > db.now
        if stands and claim.subject == claim.speaker == person:
            repeats[claim.gist][claim.id] = claim
    chosen, sorts = [], defaultdict(list)
    for same in repeats.values():
        first = same[min(same)]
        if first.body["aspect"] in PROTECTED or not disputed.isdisjoint(same):
            chosen.append(first)
        else:
            past = first.kind == FORESIGHT and 0 < first.last_day < now.toordinal() - 1
            sort = (first.kind, first.category, first.body["aspect"], first.promise, past, updated.isdisjoint(same))
            sorts[sort].append((_weight(same.values()), first))
    return chosen + [claim for sort in sorts.values() for _, claim in heapq.nlargest(SHORTLIST, sort)]


def _weight(same: Collection[Record]) -> tuple[float, int, Position]:
    return max(claim.importance for claim in same), len(same), max(claim.position for claim in same)
