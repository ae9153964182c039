"""Labelled chats, imported by the product itself, and their questions."""

import json
import pickle
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from threadkeep import Threadkeep
from threadkeep.language.encoder import Encoders
from threadkeep.model.recall import RecallRequest
from threadkeep.model.rows import FACT, FORESIGHT, MESSAGE, NOTE, Row
from threadkeep.recall.arrays import Indexes, Mask
from threadkeep.recall.index import Block, Corpus
from threadkeep.recall.matching import Matches
from threadkeep.recall.question import Question
from threadkeep.recall.search import read_question
from threadkeep.recall.survey import Survey
from threadkeep.recall.tables import Table
from threadkeep.recall.timeline import Timeline
from threadkeep.settings import Settings
from threadkeep.store import index_rows, memories, people, spaces

FOLDS = 5
NOW = datetime(2026, 1, 1, tzinfo=UTC)  # after every chat, and fixed so that the figures are
_NUMBERS_IN_A_CHAT = 1_000_000


class Stored(NamedTuple):
    rows: list[Row]
    names: dict[int, str]
    message_ids: dict[str, int]
    texts: dict[int, str]


@dataclass(frozen=True, eq=False)
class Chat:
    set: str
    fold: int
    stored: Stored
    questions: list[dict]

    @property
    def is_between_people(self) -> bool:
        return len({row.subject for row in self.stored.rows if row.kind == MESSAGE} - {0}) > 1


@dataclass(frozen=True, eq=False)
class Case:
    """One question, asked of one scope."""

    chat: Chat
    view: str  # how the chat was stored, or what was searched with it
    labels: dict
    timeline: Timeline
    derived: Table
    question: Question
    evidence: list[Indexes]  # for each message that is needed, the places that stand for it

    @property
    def everything(self) -> Mask:
        return np.ones(len(self.timeline), np.bool_)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.timeline, Matches(self.timeline, self.question), self.derived)

    def shrunk(self, size: int, chance: random.Random) -> "Case":
        """With only the evidence and so many other rows, as a new user has."""
        visible = np.zeros(self.timeline.table.slots, np.bool_)
        evidence = [self.timeline.slots[each] for each in self.evidence]
        visible[np.concatenate([chance.choices(self.timeline.slots, k=size), *evidence])] = True
        timeline = Timeline(self.timeline.table, visible)
        return replace(self, timeline=timeline, evidence=[timeline.places[each] for each in evidence])

    def worth(self, places: Indexes) -> np.ndarray:
        """The share of the evidence that each place holds."""
        worth = np.zeros(len(self.timeline), np.float32)
        for each in self.evidence:
            worth[each] = 1 / len(self.evidence) / max(len(each), 1)
        return worth[places]

    def recall(self, places: Indexes) -> float:
        found = set(places.tolist())
        return sum(not found.isdisjoint(each.tolist()) for each in self.evidence) / len(self.evidence)


def read_chats(data: Path, cache: Path) -> list[Chat]:
    chats = []
    for folder in sorted(path for path in (data / "recall").iterdir() if path.is_dir()):
        for number, path in enumerate(sorted(folder.glob("*.json"))):
            cached = cache / f"{folder.name}-{path.stem}.pickle"
            if not cached.exists():
                cached.write_bytes(pickle.dumps(tuple(_import(path))))
            lines = path.with_suffix(".questions.jsonl").read_text(encoding="utf-8").split("\n")
            questions = [json.loads(line) for line in lines if line]
            chats.append(Chat(folder.name, number % FOLDS, Stored(*pickle.loads(cached.read_bytes())), questions))
    return chats


def _import(path: Path) -> Stored:
    document = json.loads(path.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder, Threadkeep(Path(folder, "chat.db"), background=False) as keep:
        group_id = keep.import_chat(document, document["conversation_meta"]["scene"]).group_id
        with keep.engine.read() as db:
            space_ids = [space.id for space in spaces.named(db, [group_id])]
            rows = index_rows.written_since(db, space_ids, 0, personal=False)
            records = memories.load(db, [row.id for row in rows]).values()
            members = people.in_spaces(db, space_ids)
    return Stored(
        rows,
        {member.person_id: member.participant.name or member.participant.id for member in members},
        {record.body["id"]: record.id for record in records if record.kind == MESSAGE},
        {record.id: record.text for record in records},
    )


class Asker:
    """Makes cases. Each distinct question is encoded once."""

    def __init__(self, cache: Path) -> None:
        self._path = cache / "questions.pickle"
        self._vectors = pickle.loads(self._path.read_bytes()) if self._path.exists() else {}
        self._encoders = Encoders(Settings())

    def save(self) -> None:
        self._path.write_bytes(pickle.dumps(self._vectors))

    def chat(self, chat: Chat) -> list[Case]:
        return list(self._ask(chat, "chat", _corpus([chat.stored]), chat.stored))

    def notes(self, chat: Chat) -> list[Case]:
        """What one person said alone becomes their notes. Of a conversation, the extracted claims do."""
        stored = chat.stored
        kinds = (MESSAGE,) if len(stored.names) == 1 else (FACT, FORESIGHT)
        notes = stored._replace(rows=[row._replace(kind=NOTE) for row in stored.rows if row.kind in kinds])
        cases = self._ask(chat, "notes", _corpus([notes]), notes)
        kept = (replace(case, evidence=[each for each in case.evidence if len(each)]) for case in cases)
        return [case for case in kept if case.evidence]

    def together(self, chats: Sequence[Chat]) -> list[Case]:
        """Every question, asked of all these chats at once."""
        apart = [_renumbered(chat.stored, number * _NUMBERS_IN_A_CHAT) for number, chat in enumerate(chats)]
        corpus = _corpus(apart)
        return [
            case for chat, own in zip(chats, apart, strict=True) for case in self._ask(chat, "many groups", corpus, own)
        ]

    def _ask(self, chat: Chat, view: str, corpus: Corpus, stored: Stored) -> Iterator[Case]:
        timeline = corpus.timeline
        origins = np.where(timeline["source"], timeline["source"], timeline["id"])
        encoders = frozenset(space.encoder for space in corpus.sources.vector_spaces)
        for labels in chat.questions:
            question = read_question(corpus, timeline, RecallRequest(query=labels["question"], now=NOW))
            if (question.content, encoders) not in self._vectors:
                question.encode(self._encoders, encoders, follow_up=True)
                self._vectors[question.content, encoders] = question.vectors
            question.vectors = self._vectors[question.content, encoders]
            evidence = [np.flatnonzero(origins == stored.message_ids.get(id, -1)) for id in labels["evidence"]]
            yield Case(chat, view, labels, timeline, corpus.derived, question, evidence)


def _corpus(chats: Sequence[Stored]) -> Corpus:
    block = Block()
    block.apply([row for chat in chats for row in chat.rows])
    block.set_names({person: name for chat in chats for person, name in chat.names.items()})
    return block.corpus


def _renumbered(stored: Stored, start: int) -> Stored:
    numbered = ("id", "space", "speaker", "subject", "source", "episode")
    rows = [
        row._replace(**{name: value + start for name in numbered if (value := getattr(row, name))})
        for row in stored.rows
    ]
    names = {person + start: name for person, name in stored.names.items()}
    return Stored(rows, names, {theirs: ours + start for theirs, ours in stored.message_ids.items()}, {})
