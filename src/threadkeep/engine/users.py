"""Listing a project's end users."""

from threadkeep.engine import scopes
from threadkeep.engine.core import Engine
from threadkeep.engine.listing import mentions
from threadkeep.model.users import User, UserPage, UsersRequest
from threadkeep.store import users as stored


def users(engine: Engine, request: UsersRequest) -> UserPage:
    """A request that is pinned to an end user finds only them."""
    user_id = request.user_id or engine.caller.pinned_user
    if user_id:
        engine.require_user(user_id)
    with engine.read() as db:
        persons = list(stored.describe(db, [scopes.person_for(db, user_id)])) if user_id else stored.everyone(db)
        conflicts = stored.open_conflicts(db)
        if request.disputed:
            persons = [person for person in persons if person in conflicts]
        if request.search:
            named = stored.describe(db, persons)
            persons = [person for person in persons if mentions(request.search, *named[person][:2])]
        page = sorted(stored.describe(db, persons[request.offset :][: request.limit]).items())
    found = [
        User(user_id=id, name=name, groups=groups, conflicts=conflicts.get(person, 0))
        for person, (id, name, groups) in page
    ]
    return UserPage(users=found, total=len(persons))
