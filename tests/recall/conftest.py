from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from threadkeep.language.vectors import pack
from threadkeep.model.recall import RecallRequest
from threadkeep.model.rows import CATEGORIES, MESSAGE, NOTE, Row, to_micros
from threadkeep.recall.index import Block
from threadkeep.recall.search import search
from threadkeep.recall.terms import describe, labels

NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)
BLANK = Row(*[0] * 18, b"", None)._replace(space=1, importance=0.5)


class Memories:
    """A block, filled as the engine fills it, that remembers which text each row came from."""

    now = NOW

    def __init__(self, encoders):
        self.encoders = encoders
        self.encoder = encoders.english_id
        self.block = Block()
        self.block.set_names({1: "Ada Okafor", 2: "Ben", 3: "Cleo"})
        self.texts = {}
        self._ids = count(1)

    def row(self, text, *, days_ago=0, speaker=1, category=None, encoded=True, about=None, **fields):
        id = next(self._ids)
        self.texts[id] = text
        vectors = pack(self.encoders.get(self.encoder).encode([text])[0].passages) if encoded else None
        usual = {"kind": MESSAGE, "subject": speaker, "time": to_micros(NOW - timedelta(days=days_ago, hours=1))}
        return BLANK._replace(
            id=id,
            speaker=speaker,
            category=CATEGORIES.index(category),
            encoder=self.encoder if encoded else 0,
            terms=describe(text, labels(**about or {})),
            vectors=vectors,
            **usual | fields,
        )

    def add(self, text, **fields):
        row = self.row(text, **fields)
        self.block.apply([row], [])
        return row

    def note(self, text, **fields):
        return self.add(text, kind=NOTE, space=9, **fields)

    def search(self, query, person=None, **options):
        return search([self.block], RecallRequest(query=query, **{"now": NOW} | options), self.encoders, person)

    def recall(self, query, **options):
        return [self.texts[hit.id] for hit in self.search(query, **options).ranked]


@pytest.fixture
def memories(encoders):
    return Memories(encoders)


@pytest.fixture
def chat(memories):
    """Ada and Ben, on four days."""
    days = {
        60: [
            "Morning! How was your weekend?",
            "Lovely. I adopted a greyhound from the shelter and named her Biscuit.",
            "That's wonderful, congratulations!",
            "What have you been up to?",
            "I started a pottery class on Tuesday evenings.",
        ],
        30: [
            "Work has been hectic, the audit takes all my time.",
            "Sorry to hear. Which city is the conference in?",
            "Lisbon.",
            "Nice. I play badminton every Thursday to unwind.",
            "I prefer swimming, it is easier on my knees.",
        ],
        8: ["I repainted the kitchen and fixed the fence.", "I visited my grandmother in Leeds."],
        0: ["The train was late again.", "Mine too, the invoice number is ZX4417 by the way."],
    }
    for days_ago, texts in days.items():
        for number, text in enumerate(texts):
            memories.add(text, days_ago=days_ago, speaker=1 + number % 2)
    return memories
