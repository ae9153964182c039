"""What any schema stored still opens. A new schema adds its own dump: python -m tests.store.test_versions"""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support import chat, texts
from threadkeep import Threadkeep
from threadkeep.store import migrations

DUMPS = Path(__file__).with_name("versions")
TEAM = chat("team", "ada: I play the oboe.", "ben: I'll send the budget by Friday.", "cy: I own a canoe.")


@pytest.mark.parametrize("revision", migrations.REVISIONS)
def test_a_database_of_each_schema_opens_whole(revision, sqlite_file):
    with closing(sqlite3.connect(sqlite_file)) as connection:
        connection.executescript((DUMPS / f"{revision}.sql").read_text())

    with Threadkeep(sqlite_file, tenant="acme", background=False) as keep:
        for _ in ("as stored", "derived again"):
            kinds = {memory.kind for memory in keep.memories(user_id="ada").memories}
            assert kinds == {"message", "note", "episode", "fact", "foresight"}
            for query, strategy in (("oboe", "keyword"), ("woodwind", "vector")):
                assert texts(keep.recall(query, group_id="team", strategy=strategy))[0] == "I play the oboe."
            assert keep.conflicts(user_id="ada", status="resolved").total == 1
            assert "Leeds" in keep.profile("ada").context
            assert "Porto" not in keep.profile("ada").context
            again = keep.import_chat(TEAM, "group_chat")
            assert (again.added, again.erased) == (0, 1)
            keep.rebuild()
        assert [receipt.action for receipt in keep.audit().receipts] == ["erase"]
        assert [key.user_id for key in keep.keys()] == ["ada"]  # noqa: SIM118
        assert not keep.configure().mask_secrets


def dump():
    with TemporaryDirectory() as folder:
        with Threadkeep(f"{folder}/keep.db", tenant="acme", background=False) as keep:
            keep.import_chat(TEAM, "group_chat")
            _, leeds = (keep.add_note(f"I live in {town}.", user_id="ada").memory for town in ("Porto", "Leeds"))
            keep.resolve(keep.conflicts(user_id="ada").conflicts[0].id, user_id="ada", winner_id=leeds.id)
            keep.erase("cy")
            keep.create_key(user_id="ada")
            keep.configure(mask_secrets=False)
            keep.compact()
        with closing(sqlite3.connect(f"{folder}/keep.db")) as connection:
            (DUMPS / f"{migrations.LATEST}.sql").write_text("\n".join(connection.iterdump()) + "\n")


if __name__ == "__main__":
    dump()
