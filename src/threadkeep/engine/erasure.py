"""Exporting and erasing a person, and deleting a group or a project."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from threadkeep.engine import conflicts, descriptions, leaving, owners, scopes, state, tombstones, transcripts, views
from threadkeep.engine.core import Engine
from threadkeep.engine.listing import describe_groups
from threadkeep.engine.masking import without
from threadkeep.engine.receipts import Outcome, carry_out
from threadkeep.model.chats import assistant_of
from threadkeep.model.conflicts import ConflictsRequest
from threadkeep.model.fields import Paged
from threadkeep.model.privacy import AuditPage, PersonalData, Receipt, Removal
from threadkeep.model.rows import FACT, FORESIGHT, KINDS, MESSAGE, NOTE, from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import entries, history, links, listing, memories, people, spaces, tenancy
from threadkeep.store.people import Member
from threadkeep.store.spaces import Space
from threadkeep.store.transaction import Transaction


def export(engine: Engine, user_id: str) -> PersonalData:
    """All that erasing them would remove. What is under a session owner or in a sub-project is in `related`."""
    data, user_ids = _export(engine, user_id), owners.aliases(engine, user_id)
    unpinned = engine.acting_as(replace(engine.caller, pinned_user=None))
    for place in (unpinned, *owners.subprojects(unpinned)):
        with place.read() as db:
            found = sorted(owners.known(db, user_ids).values())
        data.related += [_export(place, each) for each in found if place is not unpinned or each not in user_ids]
    return data


def _export(engine: Engine, user_id: str) -> PersonalData:
    """Their notes and private groups whole; of shared groups, what they said and what is about them."""
    with engine.read() as db:
        scope = scopes.resolve(db, engine.caller, ScopeRequest(user_id=user_id))
        person = scope.person or scopes.NOBODY
        shared = [space.id for space in scope.spaces.values() if space.shared]
        records = listing.of_kinds(db, scope.spaces.keys() - shared, *range(len(KINDS))) + listing.involving(
            db, shared, person
        )
        firsts = {record.gist if record.is_claim else -record.id: record for record in reversed(records)}
        current = views.visible(db, scope, sorted(record.id for record in firsts.values()))
        groups = describe_groups(db, sorted(scope.spaces))
        listed = {member.space_id: member.participant for member in people.in_spaces(db, scope.spaces, [person])}
        for group, space_id in zip(
            groups, sorted(id for id, space in scope.spaces.items() if space.scene), strict=True
        ):
            group.participants = [listed[space_id]]
        default = descriptions.default(db, [user_id])
        return PersonalData(
            user_id=user_id,
            description=next(iter(default.description.participants or ()), None) if default else None,
            groups=groups,
            memories=views.show(db, scope, current.values()),
            revisions=history.revisions_of(db, [record.id for record in current.values() if record.kind == NOTE]),
            conflicts=conflicts.in_scope(db, scope, ConflictsRequest(status="all"), whole=True).conflicts,
            transcripts=transcripts.everything(db, scope.spaces),
            state=state.everything(db, scope.spaces),
            generated_at=from_micros(db.now),
        )


def erase(engine: Engine, user_id: str, request: Removal) -> Receipt:
    """Remove a person from the project and its sub-projects. Only a keyed hash of their id remains, with the time."""
    engine.require_user(user_id)
    user_ids = owners.aliases(engine, user_id)
    elsewhere: Counter[str] = Counter()
    words = list(user_ids)  # each place adds the names that it knows

    def remove(db: Transaction, before: Counter[str]) -> Outcome:
        outcome = Outcome(before.copy(), words=words)
        for person in owners.known(db, user_ids):
            _erase(db, person, outcome)
        return outcome

    # The project itself is last: its receipt counts everything, and a retry needs the ids that only it knows.
    unexplained = Removal(dry_run=request.dry_run)
    for inner in owners.subprojects(engine):
        if _knows(inner, user_ids):
            elsewhere.update(carry_out(inner, "erase", unexplained, lambda db: remove(db, Counter())).removed)
    return carry_out(engine, "erase", request, lambda db: remove(db, elsewhere))


def projects_knowing(engine: Engine, user_id: str) -> list[str]:
    """The projects within the caller's reach in which this id is known. They may be different people."""
    engine.require_user(user_id)
    found = []
    for name in owners.projects(engine):
        project = owners.in_project(engine, name)
        found += [name] if any(_knows(each, [user_id]) for each in (project, *owners.subprojects(project))) else []
    return found


def delete_group(engine: Engine, group_id: str, request: Removal) -> Receipt:
    """Unlike forgetting, this leaves no mark: importing the group again brings it back."""

    def remove(db: Transaction) -> Outcome:
        found = scopes.resolve(db, engine.caller, ScopeRequest(group_id=group_id)).spaces
        if any(space.shared for space in found.values()):
            engine.refuse_pinned("delete a shared group")
        humans = [member.person_id for member in people.in_spaces(db, found) if not member.participant.assistant]
        words = [group_id, *(space.body["name"] or "" for space in spaces.load(db, found).values())]
        conflicts.undo_wins(db, {claim.id for claim in listing.of_kinds(db, found, FACT, FORESIGHT)})
        person = humans[0] if len(humans) == 1 else 0
        return Outcome(_remove_spaces(db, found), words=words, gone=set(found), person=person)

    return carry_out(engine, "delete_group", request, remove)


def delete_project(engine: Engine, request: Removal) -> Receipt:
    engine.refuse_pinned("delete a project")

    def remove(db: Transaction) -> Outcome:
        ids = {space.id for space in spaces.everything(db)}
        outcome = Outcome(_remove_spaces(db, ids), gone=ids)
        tenancy.remove_project(db)
        return outcome

    inside = [carry_out(inner, "delete_project", request, remove).removed for inner in owners.subprojects(engine)]
    receipt = carry_out(engine, "delete_project", request, remove)
    return receipt.model_copy(update={"removed": dict(sum(map(Counter, inside), Counter(receipt.removed)))})


def audit(engine: Engine, request: Paged) -> AuditPage:
    engine.refuse_pinned("read the audit trail")
    with engine.read() as db:
        return history.trail(db, request.limit, request.offset)


def _knows(engine: Engine, user_ids: Collection[str]) -> bool:
    with engine.read() as db:
        return bool(owners.known(db, user_ids))


def _erase(db: Transaction, person: int, outcome: Outcome) -> None:
    user_ids, memberships = people.user_ids(db, person), people.memberships(db, person)
    joined = spaces.load(db, [member.space_id for member in memberships])
    theirs = [member for member in memberships if not _serves_others(db, member, joined[member.space_id])]
    own = {each.space_id for each in theirs if not joined[each.space_id].shared and not each.participant.assistant}
    outcome.gone |= own
    names = {*user_ids, *(name for member in theirs for name in tombstones.names_of(member.participant, []))}
    outcome.words += names
    for member in theirs:
        if member.space_id not in own:
            outcome.removed += leaving.leave(db, member, user_ids)
    # What is dated later than now would slip past the time of the erasure.
    tombstones.bury_records(db, [each for each in listing.of_kinds(db, own, MESSAGE, NOTE) if each.time > db.now])
    tombstones.bury_ids(db, "group", [joined[id].body["group_id"] for id in own if joined[id].scene])
    tombstones.bury_ids(db, "person", user_ids)
    outcome.removed += _remove_spaces(db, own) + Counter(person=int(bool(theirs) or not memberships))
    history.disown(db, person)
    history.reword_reasons(db, lambda reason: without(reason, names))
    tenancy.revoke_pinned(db, person)
    _erase_assistants(db, [*map(assistant_of, user_ids), *(user_ids if theirs == memberships else ())], outcome)


def _serves_others(db: Transaction, member: Member, space: Space) -> bool:
    """Whether the id is, in this space, that of other people's assistant."""
    if not space.scene:
        return bool(member.participant.details.get("assistant"))  # as the default description files it
    return member.participant.assistant and not all(
        each.participant.assistant for each in people.in_spaces(db, [space.id])
    )


def _erase_assistants(db: Transaction, ids: Collection[str], outcome: Outcome) -> None:
    """These ids are a person's, or made from it: some callers file both sides of a chat under one."""
    tombstones.bury_ids(db, "assistant", ids)
    for person in set(people.find(db, ids).values()):
        for member in people.memberships(db, person):
            if member.participant.assistant:
                outcome.removed += leaving.remove_member(db, member)
        if not people.memberships(db, person):
            tenancy.revoke_pinned(db, person)
            people.remove(db, person)


def _remove_spaces(db: Transaction, ids: Collection[int]) -> Counter[str]:
    removed = sum(
        memories.counts(db, ids).values(),
        Counter(group=sum(bool(each.scene) for each in spaces.load(db, ids).values())),
    )
    removed += entries.counts(db, ids)
    claim_ids = [claim.id for claim in listing.of_kinds(db, ids, FACT, FORESIGHT)]
    removed["conflict"] = len({link.conflict_id for link in links.of_claims(db, claim_ids)} - {0})
    links.remove(db, claim_ids)
    memories.remove_all(db, ids)
    spaces.remove(db, ids)
    return removed
