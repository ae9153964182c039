"""Describing a group apart from its messages, and the default description from which new groups start."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from threadkeep.engine import rosters, scopes, tombstones
from threadkeep.engine.core import Engine
from threadkeep.engine.masking import described_without, without
from threadkeep.errors import NotFound
from threadkeep.model.chats import Chat, Participant
from threadkeep.model.live import Described, Description
from threadkeep.model.rows import from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import people, spaces
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction


def find(engine: Engine, group_id: str | None) -> Described:
    """A group's own description, or else the default."""
    with engine.read() as db:
        found = (_of_group(engine, db, group_id) if group_id else None) or default(db)
    if found is None:
        raise NotFound("There is no description of this group, and no default.")
    if found.description.group_id is None:
        seen = [each for each in found.description.participants or () if may_see(engine, each)]
        return found._replace(description=replace(found.description, participants=seen))
    return found


def may_see(engine: Engine, listed: Participant) -> bool:
    """The default lists people who share no group, so an end user is shown no other."""
    return listed.assistant or engine.caller.pinned_user in (None, listed.id)


def overwrite(engine: Engine, description: Description) -> Described:
    with engine.write() as db:
        described = _store(engine, db, replace(description, participants=description.participants or []))
    engine.wake.set()
    return described


def amend(engine: Engine, change: Description) -> Described:
    """Each field and detail that is given replaces the stored one. The scene stays."""
    with engine.write() as db:
        described = _of_group(engine, db, change.group_id) if change.group_id else default(db)
        if described is None:
            raise NotFound("There is no description to change. Create one first.")
        stored = described.description
        amended = replace(
            stored,
            name=stored.name if change.name is None else change.name,
            timezone=change.timezone or stored.timezone,
            details={**stored.details, **change.details},
            participants=change.participants,
        )
        described = _store(engine, db, amended)
    engine.wake.set()
    return described


def default(db: Transaction, user_ids: Collection[str] | None = None) -> Described | None:
    """With `user_ids`, only these of the people in it."""
    if (space := spaces.find(db, db.key("default"))) is None:
        return None
    return _described(space, _unfiled(db, space, None if user_ids is None else people.find(db, user_ids).values()))


def _of_group(engine: Engine, db: Transaction, group_id: str) -> Described | None:
    """A group that only ever had messages has no description."""
    for space in spaces.load(db, scopes.resolve(db, engine.caller, ScopeRequest(group_id=group_id)).spaces).values():
        listed = _listed(db, space)
        if listed or space.body["details"]:
            return _described(space, listed)
    return None


def _listed(db: Transaction, space: Space) -> list[Participant]:
    return [member.participant for member in people.in_spaces(db, [space.id]) if member.participant.details]


def _described(space: Space, participants: Sequence[Participant]) -> Described:
    description = Description(**{"scene": space.scene, **space.body}, participants=participants)
    return Described(space.id, description, from_micros(space.created), from_micros(space.updated))


def _store(engine: Engine, db: Transaction, given: Description) -> Described:
    """Where `participants` is None, the members stay as they are."""
    given = _without_the_erased(db, given) if given.participants else given
    listed = None if given.participants is None else {each.id: each for each in given.participants}
    if given.group_id is None:
        engine.refuse_pinned("change the default description")
        return _store_default(db, given, listed)
    chat = Chat(given.group_id, scene=given.scene, name=given.name, timezone=given.timezone, details=given.details)
    space = rosters.redescribe(db, chat, listed, engine.caller.pinned_user)
    return _described(space, _listed(db, space))


def _store_default(db: Transaction, given: Description, listed: Mapping[str, Participant] | None) -> Described:
    """It is a space with members, so that erasing a person reaches what it says of them."""
    space = spaces.find(db, db.key("default")) or spaces.add(db, db.key("default"), None, {})
    body = {name: getattr(given, name) for name in ("group_id", "scene", "name", "timezone", "details")}
    spaces.describe(db, space, None, body)
    if listed is not None:
        numbers = people.find_or_add(db, listed)
        # Everyone is filed as an assistant, which keeps this space out of every scope.
        filed = {
            numbers[id]: replace(each, assistant=True, details={"assistant": each.assistant, "details": each.details})
            for id, each in listed.items()
        }
        people.set_members(db, space.id, filed, [member.person_id for member in people.in_spaces(db, [space.id])])
    return _described(space._replace(body=body, updated=db.now), _unfiled(db, space))


def _unfiled(db: Transaction, space: Space, only: Collection[int] | None = None) -> list[Participant]:
    return [replace(each, **each.details) for _, _, each in people.in_spaces(db, [space.id], only)]


def _without_the_erased(db: Transaction, given: Description) -> Description:
    """Sending an old description again must not bring back someone who was erased and has not spoken since."""
    listed = {each.id: each for each in given.participants or ()}
    graves = tombstones.Graves(db, Chat(given.group_id or ""), [], listed, ignore=False)
    present = graves.living.keys() | people.find(db, listed).keys()
    kept = [each for each in listed.values() if each.id in present]
    if len(kept) < len(listed) and given.group_id and all(each.assistant for each in kept):
        # The name and details of a private chat are about its one person.
        return Description(given.group_id, given.scene, timezone=given.timezone, participants=kept)
    names = tombstones.names_of_all([each for each in listed.values() if each.id not in present], kept)
    kept = [described_without(each, names) for each in kept]
    return replace(given, name=without(given.name, names), details=without(given.details, names), participants=kept)
