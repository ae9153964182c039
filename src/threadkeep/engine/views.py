"""Stored records as the memories that one reader sees. Repeats, updates and conflicts count only inside their scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from threadkeep.engine.scopes import Scope
from threadkeep.extract import foresight
from threadkeep.extract.claims import without_spans
from threadkeep.model.memories import Memory, Status
from threadkeep.model.notes import PII
from threadkeep.model.rows import CATEGORIES, EPISODE, FORESIGHT, KINDS, MESSAGE, NOTE, from_micros, to_micros
from threadkeep.store import links, memories, people, spaces
from threadkeep.store.links import Link
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction

_NOTE_FIELDS = ("tags", "metadata", "source", "event_type")


def visible(db: Transaction, scope: Scope, ids: Collection[int]) -> dict[int, Record]:
    """Those of the records that are in scope and have not expired, in the order given."""
    found = memories.load(db, ids)
    return {id: found[id] for id in ids if id in found and _is_visible(db, scope, found[id])}


def show(db: Transaction, scope: Scope, records: Collection[Record], now: datetime | None = None) -> list[Memory]:
    view = View(db, scope, records, now)
    return [Memory(**view.fields(record)) for record in records]


def _is_visible(db: Transaction, scope: Scope, record: Record) -> bool:
    return record.space_id in scope.spaces and (record.expires is None or record.expires > db.now)


class View:
    """Loads all that some records need in a fixed number of queries."""

    def __init__(
        self,
        db: Transaction,
        scope: Scope,
        records: Collection[Record],
        now: datetime | None = None,
        as_of: datetime | None = None,
    ) -> None:
        self._scope = scope
        self._now = to_micros(now) if now else db.now
        self._horizon = to_micros(as_of) if as_of else 2**62
        self._claims = memories.claims_of(db, [record.id for record in records if record.kind in (MESSAGE, NOTE)])
        self._repeats: dict[int | None, list[Record]] = defaultdict(list)
        for claim in memories.with_gist(db, {record.gist or 0 for record in records if record.is_claim}):
            if _is_visible(db, scope, claim) and claim.time <= self._horizon:
                self._repeats[claim.gist].append(claim)
        repeats = [claim for found in self._repeats.values() for claim in found]
        self._sources = memories.load(db, {claim.source_id or 0 for claim in repeats})
        self._links: dict[int, list[Link]] = defaultdict(list)
        for link in links.of_claims(db, [claim.id for found in (repeats, *self._claims.values()) for claim in found]):
            if link.other_space_id in scope.spaces and link.time <= self._horizon:
                self._links[link.claim_id].append(link)
        space_ids = {record.space_id for record in records}
        self._spaces = spaces.load(db, space_ids)
        named = {person for record in records for person in (record.speaker, record.subject)}
        self._members = {each[:2]: each.participant for each in people.in_spaces(db, space_ids, named)}

    def fields(self, record: Record) -> dict[str, Any]:
        speaker, subject = (self._members.get((record.space_id, person)) for person in (record.speaker, record.subject))
        common = {
            "id": record.id,
            "kind": KINDS[record.kind],
            "text": record.text,
            "subject": subject.id if subject else None,
            "group_id": self._spaces[record.space_id].body.get("group_id"),
            "time": record.local_time,
            "speaker": (speaker.name or speaker.id) if speaker else None,
            "category": CATEGORIES[record.category],
            "importance": record.importance,
            "made_by": record.body.get("model") or ("rules" if record.kind not in (MESSAGE, NOTE) else None),
            "created_at": from_micros(record.created),
            "updated_at": from_micros(record.updated),
            "expires_at": from_micros(record.expires) if record.expires else None,
        }
        if record.kind == EPISODE:
            return common | self._episode(record)
        return common | (self._claim(record) if record.is_claim else self._source(record))

    def is_retired(self, record: Record) -> bool:
        return 0 < record.retired <= self._horizon and (record.kind == NOTE or record.retired_by in self._scope.spaces)

    def recalled_text(self, record: Record) -> str:
        """A note is recalled without the claims that it lost."""
        lost = [claim.span for claim in self._claims.get(record.id, ()) if self.is_retired(claim)]
        return (without_spans(record.text, lost) if record.kind == NOTE and lost else "") or record.text

    def _episode(self, record: Record) -> dict[str, Any]:
        cited = {name: record.body[name] for name in ("title", "message_ids", "source_ids")}
        return cited | {"first_time": record.localise(record.body["first_time"]), "episode_id": record.id}

    def _source(self, record: Record) -> dict[str, Any]:
        claims = self._claims[record.id]
        if record.kind == NOTE:
            own = {name: record.body[name] for name in _NOTE_FIELDS}
            claims = [claim for claim in claims if self.is_retired(record) or not self.is_retired(claim)]
        else:
            own = {"message_ids": [record.body["id"]], "replies_to": record.body.get("replies_to", [])}
        statuses = [status for claim in claims if (status := self._status([claim]))]
        return own | {
            "source_ids": [record.id],
            "episode_id": record.episode_id or None,
            "start": min((claim.start for claim in claims if claim.start), default=None),
            "end": max((claim.end for claim in claims if claim.end), default=None),
            "status": next(
                (status for status in ("retired", "overdue", "open", *statuses) if status in statuses), None
            ),
            "conflict_ids": self._open_conflicts(claims),
        }

    def _claim(self, record: Record) -> dict[str, Any]:
        same = [each for each in self._repeats[record.gist] if self.is_retired(each) == self.is_retired(record)]
        sources = [self._sources[each.source_id or 0] for each in (record, *same)]
        source = sources[0]
        noted = {name: source.body[name] for name in _NOTE_FIELDS} if source.kind == NOTE else {}
        tags = [CATEGORIES[record.category], *noted.get("tags", ())]
        tags += [PII] if any(PII in each.body.get("tags", ()) for each in sources) else []
        cited = {each.id: each.body.get("id") for each in sources}
        cited |= {int(id): message_id for id, message_id in record.body.get("also", {}).items()}
        return noted | {
            "time": same[-1].local_time,
            "first_time": same[0].local_time,
            "message_ids": [message_id for message_id in cited.values() if message_id is not None],
            "source_ids": list(cited),
            "episode_id": source.episode_id or None,
            "quote": source.text[slice(*record.span)],
            "start": record.start,
            "end": record.end,
            "aspect": record.body["aspect"],
            "promise": record.promise,
            "importance": max(each.importance for each in same),
            "status": self._status(same),
            "conflict_ids": self._open_conflicts(same),
            "tags": list(dict.fromkeys(tags)),
        }

    def _status(self, repeats: Sequence[Record]) -> Status | None:
        claim = repeats[-1]
        if self.is_retired(claim):
            return "retired"
        if claim.kind != FORESIGHT:
            return None
        # Saying a plan again after it was called off brings it back.
        updates = [link for each in repeats for link in self._links[each.id] if link.change and link.time >= claim.time]
        change = max(updates, key=lambda link: (link.time, link.other_id)).change if updates else None
        today = claim.localise(self._now).date()
        return foresight.status(claim.end, claim.promise, change, claim.local_time.date(), today)

    def _open_conflicts(self, claims: Iterable[Record]) -> list[int]:
        found = (link for claim in claims for link in self._links[claim.id] if link.conflict_id)
        return sorted({link.conflict_id for link in found if link.resolved is None or link.resolved > self._horizon})
