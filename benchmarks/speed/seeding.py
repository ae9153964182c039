"""Large stores, made by copying really extracted chats with their vectors, claims and episodes to later dates."""

from dataclasses import replace
from itertools import cycle

from threadkeep import Threadkeep
from threadkeep.engine import ingest
from threadkeep.model.chats import Chat, Participant
from threadkeep.model.rows import EPISODE, KINDS, MESSAGE
from threadkeep.recall.terms import describe
from threadkeep.store import jobs, listing, memories, people, spaces


def templates(db, documents):
    """The chats' records, as one list for each episode: its messages, their claims, and the episode itself."""
    with Threadkeep(db, background=False) as keep:
        for document in documents:
            keep.import_chat(document, "group_chat")
        with keep.engine.read() as read:
            ids = [space.id for space in spaces.everything(read)]
            found = memories.load(read, [each.id for each in listing.of_kinds(read, ids, *range(len(KINDS)))], True)
            seats = {member.person_id: n % 2 for n, member in enumerate(_in_groups(read, ids))}
    cells = {}
    for record in sorted(found.values(), key=lambda record: record.id):
        record.terms = describe(record.text)
        record.speaker, record.subject = seats.get(record.speaker), seats.get(record.subject)
        source = found[record.source_id or record.id]
        cells.setdefault(record.id if record.kind == EPISODE else source.episode_id, []).append(record)
    return cycle(cells.values())


def _in_groups(db, ids):
    return people.in_spaces(db, [space.id for space in spaces.load(db, ids).values() if space.scene])


def fill(keep, cells, group_id, user_ids, messages):
    """Add a group of about this many messages. With one user, the other speaker is their assistant."""
    speakers = [Participant(user_id, user_id.title()) for user_id in user_ids]
    speakers += [Participant("bot", assistant=True)] if len(user_ids) == 1 else []
    ingest.store_chat(keep.engine, Chat(group_id, speakers, scene="assistant" if len(user_ids) == 1 else "group_chat"))
    start = 1_400_000_000 * jobs.SECOND
    while messages > 0:
        with keep.engine.write() as db:
            space = spaces.find(db, spaces.group_key(db, group_id))
            seats, records = people.find(db, [each.id for each in speakers]), []
            while messages > 0 and len(records) < 20_000:
                cell = next(cells)
                start += 3600 * jobs.SECOND * (5 if len(records) % 3 == 0 else 1) // 3
                records += _copy(db, cell, space.id, [seats[each.id] for each in speakers], start)
                messages -= sum(record.kind == MESSAGE for record in cell)
            memories.add(db, records)
            spaces.change(db, space.id, encoder=records[0].encoder, characters=1)


def _copy(db, cell, space_id, seats, start):
    ids = {record.id: db.next_id() for record in cell}
    times = {record.id: start + n * jobs.SECOND for n, record in enumerate(cell)}
    for record in cell:
        body = record.body
        if record.kind == EPISODE:
            body = body | {"source_ids": [ids[id] for id in body["source_ids"]], "first_time": start}
        yield replace(
            record,
            body=body,
            id=ids[record.id],
            space_id=space_id,
            time=times[record.source_id if record.is_claim else record.id],
            speaker=0 if record.speaker is None else seats[record.speaker],
            subject=0 if record.subject is None else seats[record.subject],
            source_id=ids.get(record.source_id),
            episode_id=ids.get(record.episode_id, 0),
            ref=record.ref and db.digest(ids[record.id]),
            gist=record.gist and db.digest(ids[record.id]),  # distinct claims: no repeat folds away
        )
