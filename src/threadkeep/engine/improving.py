"""The LLM's two tasks. Each is loaded, asked outside any transaction, and saved only if its sources still stand."""

from collections.abc import Sequence

from threadkeep.engine import conflicts, reading, rosters, scopes
from threadkeep.engine.core import Engine
from threadkeep.engine.statements import to_statements
from threadkeep.extract import grounding, prompts
from threadkeep.language import vectors
from threadkeep.language.vectors import Vectors
from threadkeep.language.words import count_tokens
from threadkeep.llm import Prompt
from threadkeep.model.claims import Claim, Episode, overlap
from threadkeep.model.enrichment import LlmUse
from threadkeep.model.notes import PII
from threadkeep.recall.terms import describe
from threadkeep.store import corrections, jobs, memories, spaces
from threadkeep.store.enrichments import Task
from threadkeep.store.records import Record
from threadkeep.store.transaction import Transaction

FEWEST_TOKENS = 80  # in a MemCell that is worth a call


class Cell:
    """An episode to write again, with the claims that the rules missed."""

    def __init__(self, engine: Engine, db: Transaction, episode: Record | None) -> None:
        self._engine, self._episode = engine, episode
        self.messages: list[Record] = []
        self.prompt: Prompt | None = None
        self._written: Episode | None = None
        self._claims: list[tuple[list[int], Claim, Vectors]] = []
        if episode is None or "model" in episode.body:
            return
        self._room = rosters.room(db, spaces.load(db, [episode.space_id])[episode.space_id])
        self.messages = sorted(memories.load(db, episode.body["source_ids"]).values(), key=lambda each: each.position)
        self._turns = reading.to_turns(db, self._room, self.messages)
        if sum(count_tokens(message.text) for message in self.messages) >= FEWEST_TOKENS:
            self.prompt = prompts.for_cell(self._turns, self._room)

    def ask(self, prompt: Prompt, use: LlmUse) -> None:
        proposal = self._engine.llm.ask(prompt, prompts.Proposal, use)
        self._written = grounding.episode_of(proposal, self._turns)
        grounded = grounding.claims_of(proposal, self._turns, self._room)
        use.dropped += (self._written is None) + len(proposal.claims) - len(grounded)
        encoded = self._engine.encoders.get(self.messages[0].encoder).encode([claim.text for _, claim in grounded])
        self._claims = [(*each, vectors.centre(found.passages)) for each, found in zip(grounded, encoded, strict=True)]

    def save(self, db: Transaction, use: LlmUse) -> None:
        episode, model = self._episode, self._engine.llm.name
        if not episode or len(memories.unchanged(db, [episode, *self.messages])) <= len(self.messages):
            return
        ids = [message.id for message in self.messages]
        stored, marks = memories.claims_of(db, ids), corrections.of_sources(db, ids)
        new = []
        for (first, *others), claim, vector in self._claims:
            source = self.messages[first]
            record = reading.claim_record(db, source, claim, vector, self._room, marks[source.id], source.encoder)
            record.body |= {"model": model, "also": {ids[n]: self.messages[n].body["id"] for n in others}}
            if not any(_says_it_already(each, record) for each in stored[source.id]):
                stored[source.id].append(record)
                new.append(record)
        reading.store_claims(db, [(record, None) for record in new])
        if any(record.queue == episode.space_id for record in new):
            jobs.want(db, episode.space_id, db.now)
        # The model's name marks the episode as done, even where the built-in text stands.
        changes: dict[str, object] = {"body": episode.body | {"model": model if self._written else None}}
        if written := self._written:
            body = episode.body | {"model": model, "title": written.title, "text": written.text}
            changes = {"body": body, "terms": describe(f"{written.title}\n{written.text}"), "updated": db.now}
        memories.change(db, [(episode, changes)])
        use.kept += len(new) + bool(self._written)


class Pairs:
    """Pairs of one subject's claims that the built-in check was unsure of."""

    def __init__(self, engine: Engine, db: Transaction, tasks: Sequence[Task]) -> None:
        self._llm, self._space_id = engine.llm, tasks[0].space_id
        self._claims = memories.load(db, {id for task in tasks for id in (task.memory_id, task.other_id)})
        origins = memories.load(db, {claim.source_id or 0 for claim in self._claims.values()}).values()
        sensitive = {source.id for source in origins if PII in source.body.get("tags", ())}
        found = to_statements(db, [each for each in self._claims.values() if each.source_id not in sensitive])
        self._pairs = [(found[a], found[b]) for _, a, b, _ in tasks if a in found and b in found]
        self.prompt = prompts.for_pairs(self._pairs) if self._pairs else None
        self._contradicting: list[tuple[int, int]] = []

    def ask(self, prompt: Prompt, use: LlmUse) -> None:
        numbers = set(self._llm.ask(prompt, prompts.Contradictions, use).pairs)
        self._contradicting = [(a.id, b.id) for n, (a, b) in enumerate(self._pairs, 1) if n in numbers]
        use.dropped += len(numbers) - len(self._contradicting)

    def save(self, db: Transaction, use: LlmUse) -> None:
        valid = memories.unchanged(db, self._claims.values())
        for claim_id, other_id in filter(valid.issuperset, self._contradicting):
            scope = scopes.of_subject(db, spaces.load(db, [self._space_id])[self._space_id])
            conflicts.record(db, scope, claim_id, [other_id])
            use.kept += 1


def _says_it_already(stored: Record, new: Record) -> bool:
    alike = (stored.kind, stored.category, stored.subject) == (new.kind, new.category, new.subject)
    return stored.gist == new.gist or (alike and overlap(stored.span, new.span))
