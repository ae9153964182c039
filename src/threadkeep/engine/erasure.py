"""Exporting and erasing a person, and deleting a group or a project."""

from collections import Counter
from collections.abc import Collection

from threadkeep.engine import conflicts, scopes, sources, tombstones, views
from threadkeep.engine.core import Engine
from threadkeep.engine.listing import describe_groups
from threadkeep.engine.receipts import Outcome, carry_out
from threadkeep.model.conflicts import ConflictsRequest
from threadkeep.model.fields import Paged
from threadkeep.model.privacy import AuditPage, PersonalData, Receipt, Removal
from threadkeep.model.rows import EPISODE, FACT, FORESIGHT, KINDS, MESSAGE, NOTE, from_micros
from threadkeep.model.scope import ScopeRequest
from threadkeep.store import history, links, listing, memories, people, spaces, tenancy
from threadkeep.store.corrections import Correction
from threadkeep.store.people import Member
from threadkeep.store.transaction import Transaction


def export(engine: Engine, user_id: str) -> PersonalData:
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
        return PersonalData(
            user_id=user_id,
            number=max(person, 0),
            groups=groups,
            memories=views.show(db, scope, current.values()),
            revisions=history.revisions_of(db, [record.id for record in current.values() if record.kind == NOTE]),
            conflicts=conflicts.in_scope(db, scope, ConflictsRequest(status="all"), whole=True).conflicts,
            generated_at=from_micros(db.now),
        )


def erase(engine: Engine, user_id: str, request: Removal) -> Receipt:
    """Remove a person from the project. Only a keyed hash of their id remains, with the time."""
    engine.require_user(user_id)

    def remove(db: Transaction) -> Outcome:
        if (person := people.find_one(db, user_id)) is None:
            return Outcome(words=[user_id])
        memberships, user_ids = people.memberships(db, person), people.user_ids(db, person)
        joined = spaces.load(db, [member.space_id for member in memberships])
        own = {
            each.space_id for each in memberships if not joined[each.space_id].shared and not each.participant.assistant
        }
        outcome = Outcome(gone=own, words=[*user_ids, *(member.participant.name or "" for member in memberships)])
        for member in memberships:
            if member.space_id not in own:
                outcome.removed += _leave(db, member)
        # What is dated later than now would slip past the time of the erasure.
        tombstones.bury_records(db, [each for each in listing.of_kinds(db, own, MESSAGE, NOTE) if each.time > db.now])
        tombstones.bury_person(db, user_ids, [joined[id].body["group_id"] for id in own if joined[id].scene])
        outcome.removed += _remove_spaces(db, own) + Counter(person=1)
        history.disown(db, person)
        tenancy.revoke_pinned(db, person)
        people.remove(db, person)
        return outcome

    return carry_out(engine, "erase", request, remove)


def projects_knowing(engine: Engine, user_id: str) -> list[str]:
    """The projects within the caller's reach in which this id is known. They may be different people."""
    engine.require_user(user_id)
    with engine.database.connect() as connection:
        projects = tenancy.all_projects(connection, engine.caller.tenant)
    found = []
    for tenant, project in projects:
        if engine.caller.pinned_project and project != engine.caller.project:
            continue
        with engine.database.read(tenant, project) as db:
            found += [project] if people.find_one(db, user_id) else []
    return found


def delete_group(engine: Engine, group_id: str, request: Removal) -> Receipt:
    """Unlike forgetting, this leaves no mark: importing the group again brings it back."""

    def remove(db: Transaction) -> Outcome:
        found = scopes.resolve(db, engine.caller, ScopeRequest(group_id=group_id)).spaces
        if any(space.shared for space in found.values()):
            engine.refuse_pinned("delete a shared group")
        humans = [member.person_id for member in people.in_spaces(db, found) if not member.participant.assistant]
        return Outcome(_remove_spaces(db, found), gone=set(found), person=humans[0] if len(humans) == 1 else 0)

    return carry_out(engine, "delete_group", request, remove)


def delete_project(engine: Engine, request: Removal) -> Receipt:
    engine.refuse_pinned("delete a project")

    def remove(db: Transaction) -> Outcome:
        ids = {space.id for space in spaces.everything(db)}
        outcome = Outcome(_remove_spaces(db, ids), gone=ids)
        tenancy.remove_project(db)
        return outcome

    return carry_out(engine, "delete_project", request, remove)


def audit(engine: Engine, request: Paged) -> AuditPage:
    engine.refuse_pinned("read the audit trail")
    with engine.read() as db:
        return history.trail(db, request.limit, request.offset)


def _remove_spaces(db: Transaction, ids: Collection[int]) -> Counter[str]:
    removed = sum(
        memories.counts(db, ids).values(),
        Counter(group=sum(bool(each.scene) for each in spaces.load(db, ids).values())),
    )
    claim_ids = [claim.id for claim in listing.of_kinds(db, ids, FACT, FORESIGHT)]
    removed["conflict"] = len({link.conflict_id for link in links.of_claims(db, claim_ids)} - {0})
    links.remove(db, claim_ids)
    memories.remove_all(db, ids)
    spaces.remove(db, ids)
    return removed


def _leave(db: Transaction, member: Member) -> Counter[str]:
    """Take a person out of a group that others keep."""
    space, person = [member.space_id], member.person_id
    said = [record for record in listing.involving(db, space, person) if record.kind == MESSAGE]
    tombstones.bury_records(db, [record for record in said if record.time > db.now])
    removed = sources.remove(db, said)

    others = [each.participant for each in people.in_spaces(db, space) if each.person_id != person]
    names = tombstones.names_of(member.participant, others)
    about = [Correction(claim.source_id or 0, *claim.span) for claim in listing.involving(db, space, person)]
    removed += sources.reject(db, about + tombstones.mentions(listing.of_kinds(db, space, MESSAGE), names))
    # A name can also reach a claim or an episode from the list of members, with no message that holds it.
    derived = listing.of_kinds(db, space, EPISODE, FACT, FORESIGHT)
    naming = memories.load(db, {each.source_id for each in tombstones.mentions(derived, names)}).values()
    removed += sources.remove_episodes(db, {record.id for record in naming if record.kind == EPISODE})
    removed += sources.reject(db, [Correction(each.source_id or 0, *each.span) for each in naming if each.is_claim])
    people.set_members(db, member.space_id, {}, leaving=[person])
    return removed
