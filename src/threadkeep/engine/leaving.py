"""Taking an erased person out of a group that others keep."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import dropwhile, takewhile

from threadkeep.engine import sources, tombstones
from threadkeep.engine.masking import described_without, without
from threadkeep.model.chats import Participant
from threadkeep.model.rows import EPISODE, FACT, FORESIGHT, MESSAGE
from threadkeep.store import links, listing, memories, people, spaces
from threadkeep.store.corrections import Correction
from threadkeep.store.people import Member
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction


def leave(db: Transaction, member: Member, user_ids: Collection[str]) -> Counter[str]:
    """Other people's messages stay as they are. Nothing else that the group holds names the person."""
    space, person = [member.space_id], member.person_id
    others = [each for each in people.in_spaces(db, space) if each.person_id != person]
    aliases = [member.participant, *map(Participant, user_ids)]
    names = {name for each in aliases for name in tombstones.names_of(each, [other.participant for other in others])}
    echoes = _echoes(listing.of_kinds(db, space, MESSAGE), person, others)
    tombstones.bury_records(db, echoes)
    removed = sources.remove(db, echoes) + remove_member(db, member)

    about = [Correction(claim.source_id or 0, *claim.span) for claim in listing.involving(db, space, person)]
    removed += sources.reject(db, about + tombstones.mentions(listing.of_kinds(db, space, MESSAGE), names))
    # A name can also reach a claim or an episode from the list of members, with no message that holds it.
    derived = listing.of_kinds(db, space, EPISODE, FACT, FORESIGHT)
    naming = memories.load(db, {each.source_id for each in tombstones.mentions(derived, names)}).values()
    removed += sources.remove_episodes(db, {record.id for record in naming if record.kind == EPISODE})
    removed += sources.reject(db, [Correction(each.source_id or 0, *each.span) for each in naming if each.is_claim])
    _mask_description(db, member.space_id, others, names)
    _mask_conflicts(db, [record.id for record in derived], names)
    return removed


def remove_member(db: Transaction, member: Member) -> Counter[str]:
    """Remove a member, with what they said."""
    said = [each for each in listing.involving(db, [member.space_id], member.person_id) if each.kind == MESSAGE]
    tombstones.bury_records(db, [record for record in said if record.time > db.now])
    people.set_members(db, member.space_id, {}, leaving=[member.person_id])
    return sources.remove(db, said)


def _echoes(messages: Sequence[Record], person: int, others: Sequence[Member]) -> list[Record]:
    """What assistants answered the person before anyone else spoke: until then it was a private chat."""
    assistants = {each.person_id for each in others if each.participant.assistant}
    since_the_first_human = dropwhile(lambda message: message.speaker in assistants, messages)
    alone = takewhile(lambda message: message.speaker == person or message.speaker in assistants, since_the_first_human)
    return [message for message in alone if message.speaker != person]


def _mask_description(db: Transaction, space_id: int, members: Sequence[Member], names: Collection[str]) -> None:
    space = spaces.load(db, [space_id])[space_id]
    if (body := without(space.body, names)) != space.body:
        spaces.describe(db, space, space.scene, body)
    masked = ((member, described_without(member.participant, names)) for member in members)
    people.set_members(db, space_id, {member.person_id: new for member, new in masked if new != member.participant})


def _mask_conflicts(db: Transaction, claim_ids: Collection[int], names: Collection[str]) -> None:
    for conflict in links.load_conflicts(db, {link.conflict_id for link in links.of_claims(db, claim_ids)}).values():
        if (body := without(conflict.body, names)) != conflict.body:
            links.settle(db, conflict, conflict.resolved, conflict.winner_id, body)
