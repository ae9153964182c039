"""Keeping what was forgotten or erased from coming back with a later import."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

from threadkeep.extract.claims import sentences_naming
from threadkeep.model.chats import Chat, Message, Participant
from threadkeep.model.rows import to_micros
from threadkeep.store import corrections
from threadkeep.store.corrections import Correction
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction


def bury_records(db: Transaction, records: Iterable[Record]) -> None:
    corrections.bury(db, [digest for record in records for digest in (record.digest, record.ref) if digest])


def bury_text(db: Transaction, message: Record) -> None:
    corrections.bury(db, [message.digest])


def bury_ids(db: Transaction, kind: Literal["person", "assistant", "group"], ids: Iterable[str]) -> None:
    corrections.bury(db, [db.digest(kind, id) for id in ids])


def note_ref(db: Transaction, user_id: str, client_ref: str) -> int:
    return db.digest("note", user_id, client_ref)


def covers_note(db: Transaction, user_id: str, ref: int | None, time: int) -> bool:
    """Whether a note dates from before it was forgotten, or its owner erased."""
    return time < max(corrections.buried(db, [db.digest("person", user_id), ref or 0]).values(), default=time)


def names_of(person: Participant, others: Iterable[Participant]) -> set[str]:
    """What a person may be called, apart from what someone else in the room is called too."""
    taken = {part.casefold() for other in others for part in (other.name or other.id).split()}
    parts = {part for part in (person.name or "").split() if len(part) > 1 and part.casefold() not in taken}
    return {person.id, person.name or person.id} | parts


def names_of_all(erased: Iterable[Participant], others: Collection[Participant]) -> set[str]:
    return {name for person in erased if not person.assistant for name in names_of(person, others)}


def mentions(records: Iterable[Record], names: Collection[str]) -> list[Correction]:
    return [Correction(record.id, *span) for record in records for span in sentences_naming(record.text, list(names))]


class Graves:
    """What earlier erasures leave of one batch of a chat."""

    def __init__(
        self, db: Transaction, chat: Chat, batch: Sequence[Message], listed: Mapping[str, Participant], ignore: bool
    ) -> None:
        self._db, self._listed, self._ignore = db, listed, ignore
        digests = {id: db.digest("assistant" if each.assistant else "person", id) for id, each in listed.items()}
        group = db.digest("group", chat.group_id)
        times = {} if ignore else corrections.buried(db, [group, *digests.values()])
        self._erased = {user_id: times[digest] for user_id, digest in digests.items() if digest in times}
        humans = [user_id for user_id, each in listed.items() if not each.assistant]
        # An assistant's replies echo the person, so a private chat goes whole, even one that was never stored.
        private = self._erased.get(humans[0]) if len(humans) == 1 and chat.participants and batch else None
        cutoff = times.get(group, private if chat.scene == "assistant" else None)
        # Only part of the group may have been stored, and so have passed for private.
        self._others = {each.id for each in chat.participants if not each.assistant} - self._erased.keys()
        self.messages = [message for message in batch if not self._covers(message, cutoff)] if times else batch
        speaking = {message.sender for message in self.messages}
        self.living = {id: each for id, each in listed.items() if id not in self._erased or id in speaking}
        self.covers_everything = not self.messages and (cutoff is not None or (bool(listed) and not self.living))

    def forgotten(self, records: Sequence[Record], real_ids: bool) -> set[int]:
        """The digests of those that were forgotten. With real ids, an edited version of one counts too."""
        keys = {record.digest: (record.digest, record.ref or 0 if real_ids else 0) for record in records}
        found = {} if self._ignore else corrections.buried(self._db, [key for both in keys.values() for key in both])
        return {digest for digest, both in keys.items() if not found.keys().isdisjoint(both)}

    def reject_mentions(self, records: Sequence[Record]) -> None:
        """What others had said about an erased person is stored, but yields no claim."""
        for user_id, time in self._erased.items():
            others = [each for id, each in self._listed.items() if id != user_id]
            earlier = [record for record in records if record.time <= time]
            corrections.add(self._db, mentions(earlier, names_of_all([self._listed[user_id]], others)))

    def _covers(self, message: Message, cutoff: int | None) -> bool:
        time, cutoff = to_micros(message.time), None if message.sender in self._others else cutoff
        return any(erased is not None and time <= erased for erased in (cutoff, self._erased.get(message.sender)))
