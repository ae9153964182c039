"""Bringing a group's description and members up to date, as far as the caller may."""

from collections.abc import Mapping
from dataclasses import replace

from threadkeep.engine import tombstones
from threadkeep.engine.masking import described_without, without
from threadkeep.errors import Clash, Forbidden
from threadkeep.model.chats import Chat, Participant
from threadkeep.model.claims import Room, Speaker
from threadkeep.store import cells, jobs, people, spaces, timeline
from threadkeep.store.people import Member
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction

UNNAMED = "User"


def enrol(
    db: Transaction, chat: Chat, listed: Mapping[str, Participant], pinned_user: str | None
) -> tuple[Space, dict[str, Member]]:
    """Create or update the chat's group. Returns it, and the listed people as its members."""
    # Whoever the chat has and `listed` lacks was erased, and an old description must not bring their name back.
    if names := tombstones.names_of_all([each for each in chat.participants if each.id not in listed], listed.values()):
        chat = replace(chat, name=without(chat.name, names), details=without(chat.details, names))
        listed = {id: described_without(each, names) for id, each in listed.items()}
    key = spaces.group_key(db, chat.group_id)
    space = spaces.find(db, key)
    if pinned_user is not None:
        listed = {pinned_user: Participant(pinned_user), **listed}
    numbers = people.find_or_add(db, listed)
    known = (
        {each.person_id: each.participant for each in people.in_spaces(db, [space.id], numbers.values())}
        if space
        else {}
    )
    wanted = dict(known)
    for user_id, person in numbers.items():
        wanted[person] = _merged(wanted.get(person), listed[user_id])
    if pinned_user is not None:
        _check_pinned(chat, space, numbers, numbers[pinned_user], known, wanted)
        if space and space.shared:
            return space, _members(space, numbers, known)

    given = {"group_id": chat.group_id, "name": chat.name, "timezone": chat.timezone}
    if space is None:
        space = spaces.add(db, key, chat.scene or "assistant", given | {"details": dict(chat.details)})
    body = space.body | {name: value for name, value in given.items() if value is not None}
    body["details"] = space.body["details"] | dict(chat.details)
    scene = chat.scene or space.scene
    if (scene, body) != (space.scene, space.body):
        spaces.describe(db, space, scene, body)
    if changed := {person: each for person, each in wanted.items() if each != known.get(person)}:
        people.set_members(db, space.id, changed)
    if scene != space.scene or any(
        _speaker(0, known[each]) != _speaker(0, changed[each]) for each in changed.keys() & known
    ):
        read_again(db, space.id)
    return space._replace(scene=scene, body=body), _members(space, numbers, wanted)


def redescribe(db: Transaction, chat: Chat, listed: Mapping[str, Participant] | None, pinned_user: str | None) -> Space:
    """As `enrol`, but nothing of the old description stays. Without `listed`, the members do."""
    space, members = enrol(db, chat, listed or {}, pinned_user)
    if pinned_user is not None and space.shared:
        raise Forbidden("A request that is pinned to an end user can't describe a shared group.")
    if listed is not None:
        _relist(db, space.id, {members[id].person_id: each for id, each in listed.items()}, pinned_user)
    body = {"group_id": chat.group_id, "name": chat.name, "timezone": chat.timezone, "details": dict(chat.details)}
    spaces.describe(db, spaces.load(db, [space.id])[space.id], space.scene, body)
    return space._replace(body=body, updated=db.now)


def require_own(db: Transaction, group_id: str, user_id: str) -> None:
    """A group whose id is made from a person's could have been created by someone else, who would read all they say."""
    members = people.in_spaces(db, [space.id for space in spaces.named(db, [group_id])])
    humans = {member.person_id for member in members if not member.participant.assistant}
    if humans and people.find_one(db, user_id) not in humans:
        raise Clash("The group that this end user's messages go to is another end user's. Delete it, or name another.")


def read_again(db: Transaction, space_id: int) -> None:
    timeline.read_again(db, space_id)
    jobs.want(db, space_id, db.now)


def notes_space(db: Transaction, person: int) -> Space:
    key = spaces.notes_key(db, person)
    if (space := spaces.find(db, key)) is None:
        space = spaces.add(db, key, None, {})
        people.set_members(db, space.id, {person: Participant("")})
    return space


def room(db: Transaction, space: Space) -> Room:
    members = people.in_spaces(db, [space.id])
    if space.scene:
        return Room(space.scene, [_speaker(member.person_id, member.participant) for member in members])
    return Room(None, [Speaker(member.person_id, UNNAMED) for member in members])


def _speaker(person: int, participant: Participant) -> Speaker:
    return Speaker(person, participant.name or participant.id, participant.assistant, participant.title)


def _members(space: Space, numbers: Mapping[str, int], stored: Mapping[int, Participant]) -> dict[str, Member]:
    return {user_id: Member(space.id, person, stored[person]) for user_id, person in numbers.items()}


def _merged(stored: Participant | None, given: Participant) -> Participant:
    """A description of someone replaces the stored one. A bare name, as on a message, only fills a gap."""
    if stored is None:
        return given
    first, second = (given, stored) if given.details else (stored, given)
    assistant = stored.assistant or given.assistant
    return replace(
        first, id=stored.id, name=first.name or second.name, title=first.title or second.title, assistant=assistant
    )


def _relist(db: Transaction, space_id: int, listed: Mapping[int, Participant], pinned_user: str | None) -> None:
    """Whoever is left out remains only if they have spoken. What messages told of someone outlasts a description."""
    changed, leaving, reads_differently = {}, [], False
    for _, person, stored in people.in_spaces(db, [space_id]):
        given = listed.get(person, Participant(stored.id))
        if person not in listed and stored.id != pinned_user and not cells.has_spoken(db, space_id, person):
            leaving.append(person)
            continue
        is_person = given.details.get("role") == "user" and pinned_user is None  # a pinned request adds no members
        assistant = given.assistant or (stored.assistant and not is_person)
        wanted = replace(given, id=stored.id, name=given.name or stored.name, assistant=assistant)
        if wanted != stored:
            changed[person] = wanted
            reads_differently |= _speaker(person, wanted) != _speaker(person, stored)
    if changed or leaving:
        people.set_members(db, space_id, changed, leaving)
    if reads_differently or leaving:
        read_again(db, space_id)


def _check_pinned(
    chat: Chat,
    space: Space | None,
    numbers: Mapping[str, int],
    me: int,
    known: Mapping[int, Participant],
    wanted: Mapping[int, Participant],
) -> None:
    if space and me not in known:
        raise Forbidden("A request that is pinned to an end user can't join an existing group.")
    senders = {numbers[message.sender] for message in chat.messages}
    if space and space.shared:
        allowed = senders <= {me} and wanted.keys() == known.keys()
    else:
        allowed = all(each.assistant for person, each in wanted.items() if person != me)
    if not allowed or wanted[me].assistant:
        raise Forbidden(
            "A request that is pinned to an end user writes only as them or their assistant, and adds no members."
        )
