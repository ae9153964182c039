"""An end user's profile, kept until something in its scope changes."""

from datetime import UTC, datetime

from threadkeep.engine import scopes, views
from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput
from threadkeep.extract.profiles import build_profile
from threadkeep.model.profiles import Profile, ProfileRequest
from threadkeep.store import jobs, listing, people
from threadkeep.store.records import Record


def profile(engine: Engine, request: ProfileRequest) -> Profile:
    user_id = request.user_id or engine.caller.pinned_user
    if user_id is None:
        raise InvalidInput("Name whose profile to read with user_id.")
    now = request.now or datetime.now(UTC)
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, request)
        # Days end at a different moment in each group's zone, but always on a quarter of an hour.
        key = (db.project, user_id, *scope.spaces.values(), request.max_tokens, now.timestamp() // 900, now.date())
        with engine.profiles_lock:
            cached, expires = engine.profiles.get(key, (None, 0))
        if cached and db.now < expires:
            return cached
        person = scope.person or scopes.NOBODY
        own = [
            claim for claim in listing.own_claims(db, scope.spaces, person) if (claim.expires or jobs.NEVER) > db.now
        ]
        current: dict[int | None, Record] = {}
        for claim in sorted(own, key=lambda claim: claim.id):
            if not (claim.retired and claim.retired_by in scope.spaces):
                current.setdefault(claim.gist, claim)
        claims = views.show(db, scope, current.values(), now)
        titles = [member.participant.title for member in people.in_spaces(db, scope.spaces, [person])]
    built = build_profile(user_id, claims, list(filter(None, dict.fromkeys(titles))), now.date(), request.max_tokens)
    with engine.profiles_lock:
        engine.profiles[key] = built, min((claim.expires for claim in own if claim.expires), default=jobs.NEVER)
    return built
