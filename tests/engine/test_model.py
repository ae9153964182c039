"""Random runs of operations, against a plain model. THREADKEEP_TEST_RUNS=500 makes it long."""

import os
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support import MONDAY, chat
from threadkeep import Threadkeep

RUNS = int(os.environ.get("THREADKEEP_TEST_RUNS", 6))
USERS = ("ada", "ben", "cyrus")
GROUPS = {"ada-alone": ("ada",), "ben-alone": ("ben",), "pair": ("ada", "ben"), "trio": USERS}
SAYINGS = (
    "I live in {}.",
    "My name is {}.",
    "I love {}.",
    "I'll send the {} report by Friday.",
    "I sent the {} report.",
    "We decided to use {}.",
    "Have you been to {}?",
)
KINDS = ["message", "note", "episode", "fact", "foresight"]

users, groups, sayings = st.sampled_from(USERS), st.sampled_from(sorted(GROUPS)), st.sampled_from(SAYINGS)


@dataclass(frozen=True)
class Said:
    word: str  # stands in this text alone
    text: str
    user: str
    group: str | None = None
    minute: int = 0


class Machine(RuleBasedStateMachine):
    projects = count()

    def __init__(self, db):
        super().__init__()
        self.db, self.project = db, f"run {next(self.projects)}"
        self.keep = self.open()
        self.words = (f"Zq{chr(97 + n // 26)}{chr(97 + n % 26)}ton" for n in count())
        self.kept, self.gone, self.buried = set(), set(), set()
        self.members = {}
        self.erased = set()

    def open(self):
        return Threadkeep(self.db, project=self.project, background=False)

    def teardown(self):
        self.keep.close()

    def send(self, said, **options):
        document = chat(said.group, f"{said.user}: {said.text}", start=MONDAY + timedelta(minutes=said.minute))
        document["conversation_list"][0]["message_id"] = said.word
        document["conversation_meta"]["user_details"] = {user: {} for user in GROUPS[said.group]}
        return self.keep.import_chat(document, "group_chat", **options)

    def remove(self, removed, for_good):
        self.kept -= removed
        self.gone |= removed
        self.buried |= removed if for_good else set()

    @rule(group=groups, saying=sayings, minute=st.integers(0, 2000), wait=st.booleans(), data=st.data())
    def say(self, group, saying, minute, wait, data):
        word = next(self.words)
        said = Said(word, saying.format(word), data.draw(st.sampled_from(GROUPS[group])), group, minute)
        added = self.send(said, wait=wait, flush=wait).added
        if said.user in self.erased:
            assert not added  # it dates from before the erasure
        if added:
            self.kept.add(said)
        else:
            assert self.erased.intersection(GROUPS[group])
        if self.keep.groups(group_id=group).total:
            self.members[group] = set(GROUPS[group]) - self.erased

    @rule(user=users, saying=sayings)
    def add_note(self, user, saying):
        word = next(self.words)
        assert self.keep.add_note(saying.format(word), user_id=user).status == "created"
        self.kept.add(Said(word, saying.format(word), user))

    @rule(user=users, data=st.data())
    def resolve_or_reopen(self, user, data):
        for conflict in self.keep.conflicts(user_id=user, status="all").conflicts[:1]:
            if conflict.status == "open":
                self.keep.resolve(conflict.id, user_id=user, winner_id=data.draw(st.sampled_from(conflict.sides)).id)
            else:
                self.keep.reopen(conflict.id, user_id=user)

    @precondition(lambda self: self.kept)
    @rule(data=st.data())
    def forget(self, data):
        said = data.draw(st.sampled_from(sorted(self.kept, key=repr)))
        own = self.keep.memories(user_id=said.user, kind=["message", "note"], limit=500).memories
        self.keep.forget([memory.id for memory in own if memory.text == said.text], user_id=said.user)
        self.remove({said}, for_good=True)

    @precondition(lambda self: self.members)
    @rule(data=st.data())
    def delete_group(self, data):
        group = data.draw(st.sampled_from(sorted(self.members)))
        self.keep.delete_group(group)
        self.remove({said for said in self.kept if said.group == group}, for_good=False)
        del self.members[group]

    @precondition(lambda self: len(self.kept) > 4)
    @rule(user=users)
    def erase(self, user):
        if self.keep.erase(user).removed:
            self.remove({said for said in self.kept if said.user == user}, for_good=True)
            self.members = {group: left for group, each in self.members.items() if (left := each - {user})}
            self.erased.add(user)

    @rule()
    def import_again_and_rebuild(self):
        for said in self.kept | self.buried:
            if said.group in self.members:
                assert self.send(said, wait=False).added == 0
        self.keep.rebuild()

    @rule()
    def restart(self):
        self.keep.close()
        self.keep = self.open()

    @invariant()
    def each_scope_holds_exactly_what_it_should(self):
        with self.open() as fresh:
            for user in USERS:
                own = {said for said in self.kept if user in self.members.get(said.group, [said.user])}
                self.check(fresh, {"user_id": user}, own)
            for group in self.members:
                self.check(fresh, {"group_id": group}, {said for said in self.kept if said.group == group})

    def check(self, fresh, scope, expected):
        listed = self.keep.memories(**scope, limit=500)
        sources = [memory.text for memory in listed.memories if memory.kind in ("message", "note")]
        assert sorted(sources) == sorted(said.text for said in expected)

        question = {"query": "live name love report", "kinds": KINDS, "k": 100, "now": MONDAY, **scope}
        cached, loaded = self.keep.recall(**question), fresh.recall(**question)
        assert {hit.id: round(hit.score, 3) for hit in cached.hits} == {
            hit.id: round(hit.score, 3) for hit in loaded.hits
        }
        shown = [listed, cached, self.keep.conflicts(**scope, status="all"), self.keep.changes(**scope)]
        if "user_id" in scope:
            shown.append(self.keep.profile(**scope, now=MONDAY))
            assert shown[-1] == fresh.profile(**scope, now=MONDAY)
        everything = "".join(each.model_dump_json() for each in shown).lower()
        assert [said for said in (self.kept | self.gone) - expected if said.word.lower() in everything] == []


def test_random_operations_agree_with_a_plain_model(db):
    chosen = settings(
        max_examples=RUNS, stateful_step_count=20, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(1)(lambda: Machine(db)), settings=chosen)
