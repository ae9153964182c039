import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from threadkeep.model.recall import RecallRequest
from threadkeep.model.rows import FACT, FORESIGHT
from threadkeep.recall import tables
from threadkeep.recall.index import Block, nearest_claims
from threadkeep.recall.search import search
from threadkeep.recall.terms import describe

WORDS = ["apple", "violin", "harbour", "tennis", "garden", "invoice", "doctor", "train", "winter", "recipe"]


def scores(blocks, encoders, query="violin in the garden", **options):
    found = search(blocks, RecallRequest(query=query, k=100, **options), encoders)
    return {hit.id: hit.score for hit in found.ranked}


def block_of(rows):
    block = Block()
    block.apply(list(rows), [])
    return block


@pytest.fixture
def rows(memories):
    chance = random.Random(1)
    return [
        memories.row(" ".join(chance.sample(WORDS, 3)), days_ago=chance.randrange(5), space=chance.randint(1, 20))
        for _ in range(80)
    ]


@pytest.mark.parametrize("sealed", [4, tables.SEALED])
def test_any_history_of_changes_ranks_like_loading_the_outcome(rows, encoders, monkeypatch, sealed):
    monkeypatch.setattr(tables, "SEALED", sealed)
    chance = random.Random(2)
    blocks, held = [Block() for _ in range(3)], {}
    for step in range(120):
        row = chance.choice(rows)
        block = blocks[row.space % 3]
        if chance.random() < 0.2:
            block.apply([], [row.id, 9999])
            held.pop(row.id, None)
        else:
            held[row.id] = row if chance.random() < 0.8 else row._replace(vectors=None, encoder=0)
            block.apply([held[row.id]], [])
        if step % 10 == 9:
            assert scores(blocks, encoders) == pytest.approx(scores([block_of(held.values())], encoders), abs=1e-5)


def test_adding_a_row_leaves_the_large_segment_as_it_is(rows):
    block = block_of(rows[:-1])
    [before] = block.corpus.segments()
    block.apply(rows[-1:], [])
    assert before in block.corpus.segments()


def test_removed_rows_give_their_memory_back(rows, encoders):
    block = block_of(rows)
    assert block.nbytes > len(rows) * 384
    block.apply([], [row.id for row in rows])
    assert block.nbytes == 0
    assert scores([block], encoders) == {}


def test_a_block_that_leaves_the_scope_is_not_read(rows, encoders):
    first, second, third = block_of(rows[:10]), block_of(rows[10:20]), block_of(rows[20:30])
    assert len(scores([first, second, third], encoders)) == 30
    assert set(scores([first, third], encoders)) == {row.id for row in rows[:10] + rows[20:30]}
    assert set(scores([first], encoders)) == {row.id for row in rows[:10]}


def test_searches_run_while_rows_change(memories, rows, encoders):
    anchor = memories.add("the zeppelin hangar")

    def churn():
        for row in rows * 3:
            memories.block.apply([row, anchor], [row.id - 5])

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(churn)
        found = list(pool.map(lambda _: memories.recall("zeppelin", strategy="keyword"), range(60)))
        writing.result()
    assert found == [["the zeppelin hangar"]] * 60


def test_nearest_claims_are_the_subjects_standing_ones(memories):
    dark = memories.add("uses dark mode", kind=FACT)
    ramen = memories.add("loves ramen", kind=FACT)
    memories.add("uses the light theme", kind=FACT, retired=1)
    memories.add("uses light mode", kind=FACT, speaker=2)
    memories.add("will try light mode", kind=FORESIGHT)
    memories.add("uses light mode", kind=FACT, encoded=False)
    new = memories.row("uses light mode")
    assert nearest_claims([memories.block], new.vectors, new.encoder, 1, [FACT], 5) == [dark.id, ramen.id]
    assert nearest_claims([memories.block], new.vectors, new.encoder, 1, [FACT], 1) == [dark.id]
    assert nearest_claims([Block()], new.vectors, new.encoder, 1, [FACT], 5) == []


def test_a_description_holds_no_words():
    assert b"zeppelin" not in describe("zeppelin", ["tag:zeppelin"])
