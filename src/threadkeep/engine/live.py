"""Taking in one message of a running conversation, without waiting for any model."""

from dataclasses import replace

from threadkeep.engine import descriptions, imports, ingest, projects, rosters, scopes, views
from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput, Problem
from threadkeep.formats.groupchat import UserDetails
from threadkeep.formats.times import Clock
from threadkeep.model.chats import Chat, Message, Participant, assistant_of
from threadkeep.model.groups import FlushRequest, Imported
from threadkeep.model.live import Description, NewMessage, Posted, Standing
from threadkeep.model.rows import MESSAGE, from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import cells, jobs, listing, memories, people, spaces
from threadkeep.store.people import Member
from threadkeep.store.records import Stage
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction


def post(engine: Engine, new: NewMessage, *, flush: bool = False, own_group: bool = False) -> Posted:
    """On return the message is durable and found by keyword. With `flush`, its topic has been extracted too."""
    with engine.write() as db:
        if own_group:
            rosters.require_own(db, new.group_id, new.sender)
        space = spaces.find(db, spaces.group_key(db, new.group_id))
        member = _member(db, space, new.sender)
        if member and engine.caller.pinned_user is None and _passed_for_an_assistant(member.participant, new):
            member = _tell_apart(db, new.group_id, member)
        chat = _as_chat(engine, db, new, space, member)
        closed = cells.closed_since_last_message(db, space.id) if space else []
        added = ingest.store_batch(engine, db, chat, chat.messages, Imported(group_id=new.group_id), flush=False)
        message_id = added[0].id if added else _stored_before(db, new.group_id, chat.messages[0])
        episodes = set(closed if added else ())
        derived = _count_derived(db, episodes)
    if flush and message_id:
        imports.flush(engine, FlushRequest(group_id=new.group_id))
        with engine.read() as db:
            episodes |= {message.episode_id for message in memories.load(db, [message_id]).values()}
            derived = _count_derived(db, episodes)
    return Posted(message_id, derived)


def standing(engine: Engine, message_id: int) -> Standing | None:
    with engine.read() as db:
        message = memories.load(db, [message_id]).get(message_id)
        if message is None or message.kind != MESSAGE:
            return None
        if engine.caller.pinned_user and not views.visible(
            db, scopes.resolve(db, engine.caller, ScopeRequest()), [message_id]
        ):
            return None
        errors = [job.error for job in jobs.states(db, [message.space_id]) if message.queue]
    return Standing(from_micros(message.created), message.stage != Stage.READ, errors[0] if errors else None)


def _member(db: Transaction, space: Space | None, user_id: str) -> Member | None:
    found = people.in_spaces(db, [space.id], people.find(db, [user_id]).values()) if space else []
    return found[0] if found else None


def _as_chat(engine: Engine, db: Transaction, new: NewMessage, space: Space | None, member: Member | None) -> Chat:
    """The default description gives a new group its scene and zone, and a newcomer their name and role."""
    found = None if member else descriptions.default(db, [new.sender])
    default = found.description if found else Description(None)
    listed = (each for each in default.participants or () if descriptions.may_see(engine, each))
    known = member.participant if member else next(listed, Participant(new.sender))
    # The details stay behind: with them, the group would seem to have a description of its own.
    sender = Participant(new.sender, known.name or new.sender_name, known.assistant, known.title)
    if new.role == "assistant" and not known.assistant:
        is_person = new.sender == engine.caller.pinned_user or known.details.get("role") == "user"
        if is_person or (member and cells.has_spoken(db, member.space_id, member.person_id)):
            sender = Participant(assistant_of(new.sender), assistant=True)
        else:
            sender = replace(sender, assistant=True)
    zone = space.body["timezone"] if space else default.timezone
    try:
        time = Clock(zone).read(new.time)
    except ValueError as error:
        raise InvalidInput("The message's time can't be read.", [Problem("time", str(error))]) from None
    return Chat(
        new.group_id,
        [sender],
        [Message(new.id, time, sender.id, new.text, new.replies_to)],
        scene=None if space else default.scene,
        name=None if space and space.body["name"] else new.group_name,
        timezone=zone,
    )


def _passed_for_an_assistant(known: Participant, new: NewMessage) -> bool:
    """Some callers file both sides of a chat under the person's id, and the assistant may have spoken first."""
    return (
        new.role == "user"
        and known.assistant
        and not UserDetails.model_validate(known.details).participant(known.id).assistant
    )


def _tell_apart(db: Transaction, group_id: str, member: Member) -> Member:
    """Give what was said under a person's id so far to an assistant of its own."""
    assistant = Participant(assistant_of(member.participant.id), assistant=True)
    speaker = people.find_or_add(db, [assistant.id])[assistant.id]
    person = replace(member.participant, assistant=False)
    person = person if person.details else replace(person, name=None)  # it came with the assistant's message
    people.set_members(db, member.space_id, {speaker: assistant, member.person_id: person})
    said = [each for each in listing.involving(db, [member.space_id], member.person_id) if each.kind == MESSAGE]
    for each in said:
        digest = ingest.message_digest(db, group_id, Message(each.body["id"], each.local_time, assistant.id, each.text))
        memories.change(db, [(each, {"speaker": speaker, "digest": digest})])
    rosters.read_again(db, member.space_id)
    return member._replace(participant=person)


def _stored_before(db: Transaction, group_id: str, said: Message) -> int | None:
    digest = ingest.message_digest(db, group_id, replace(said, text=projects.masked(db, said.text)[0]))
    same_id = memories.with_ref(db, [ingest.message_ref(db, group_id, said.id)])
    return next((each.id for each in same_id if each.digest == digest), None)


def _count_derived(db: Transaction, episode_ids: set[int]) -> int:
    episodes = memories.load(db, episode_ids).values()
    claims = memories.claims_of(db, [id for episode in episodes for id in episode.body["source_ids"]])
    return len(episodes) + sum(map(len, claims.values()))
