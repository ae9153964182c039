"""What one request may read."""

from dataclasses import dataclass

from threadkeep.errors import Forbidden, InvalidInput
from threadkeep.model.scope import Caller, ScopeRequest
from threadkeep.store import people, spaces
from threadkeep.store.records import Record
from threadkeep.store.spaces import Header, Space
from threadkeep.store.transaction import Transaction

NOBODY = -1  # stands for an end user who is not known, and so matches nothing


@dataclass(frozen=True, slots=True)
class Scope:
    spaces: dict[int, Header]
    person: int | None = None  # the end user that was named
    personal: bool = False  # it is all of that person's spaces, their notes included

    def may_change(self, record: Record) -> bool:
        """An end user reads all of a shared group, but answers only for what they said or is about them."""
        space = self.spaces.get(record.space_id)
        return space is not None and (not space.shared or self.person in (None, record.speaker, record.subject))


def resolve(db: Transaction, caller: Caller, request: ScopeRequest) -> Scope:
    user_id = request.user_id or caller.pinned_user
    if caller.pinned_user not in (None, user_id):
        raise Forbidden("This request is pinned to another end user, by its key or X-End-User-ID.")
    if not request.named_groups and not request.all_groups:
        if user_id is None:
            raise InvalidInput("Name whose memory to use: a user_id, a group_id or group_ids, or all_groups.")
        return of_person(db, person_for(db, user_id))
    groups = spaces.named(db, request.named_groups) + (spaces.shared(db) if request.all_groups else [])
    if user_id is None:
        return of_spaces(groups)
    person = person_for(db, user_id)
    joined = {space.id for space in spaces.of_member(db, person)}
    return Scope({space.id: space for space in groups if space.id in joined}, person)


def or_project(db: Transaction, caller: Caller, request: ScopeRequest) -> Scope:
    """For operations that show no memory: a request that names nobody means the whole project."""
    if request.user_id or request.named_groups or request.all_groups or caller.pinned_user:
        return resolve(db, caller, request)
    return of_spaces(spaces.everything(db))


def of_person(db: Transaction, person: int) -> Scope:
    return Scope({space.id: space for space in spaces.of_member(db, person)}, person, personal=True)


def of_subject(db: Transaction, space: Space) -> Scope:
    """Where claims are compared: all of a person's spaces for their notes space, and a group by itself."""
    if space.scene:
        return of_spaces(spaces.named(db, [space.body["group_id"]]))
    return of_person(db, people.in_spaces(db, [space.id])[0].person_id)


def of_spaces(headers: list[Header]) -> Scope:
    return Scope({space.id: space for space in headers})


def person_for(db: Transaction, user_id: str) -> int:
    return people.find_one(db, user_id) or NOBODY
