"""A small seeded part of `python -m benchmarks.fuzz`, and its hostile values through the class and the commands."""

from contextlib import suppress

import pytest
from typer.testing import CliRunner

from benchmarks.fuzz import TEXTS, Fuzzer
from tests.support import texts
from threadkeep import Threadkeep
from threadkeep.cli import app
from threadkeep.errors import InvalidInput, NotFound, ThreadkeepError

ODD_IDS = ["a/b", "../..", "a b", "__all__", "a\0b", "\u202eשלום عالم", "𐍈" * 200]


def test_no_request_gets_a_server_error(keep, url, db):
    half = int(db.startswith("postgresql"))
    with Fuzzer(keep, url, seed=half) as fuzzer:
        fuzzer.generate(fuzzer.operations[half::8], examples=3)
        fuzzer.spoil(share=0.002)
        fuzzer.finish()

    assert fuzzer.faults == []
    assert fuzzer.statuses[200] > 10 and fuzzer.statuses[422] > 10


def test_an_odd_id_is_one_person_and_one_group_like_any_other(keep):
    for number, id in enumerate(ODD_IDS):
        keep.record(f"Word {number}", user_id=id, session_id=id)

    for number, id in enumerate(ODD_IDS):
        assert texts(keep.recall("word", user_id=id)) == [f"Word {number}"]
        assert keep.erase(id).removed["message"] == 1


def test_the_class_raises_only_its_own_errors(keep):
    note = keep.add_note("I keep bees.", user_id="ada").memory
    calls = [
        lambda text: keep.recall(text, user_id="ada", tags=[text], metadata={text: text}),
        lambda text: keep.recall("bees", user_id="ada", sources=[text]),
        lambda text: keep.recall("bees", user_id="ada", now=text),
        lambda text: keep.update_note(note.id, user_id="ada", source=text),
        lambda text: keep.get(text, user_id="ada"),
        lambda text: keep.reopen(text, user_id="ada"),
        lambda text: keep.erase(text, dry_run=True),
        lambda text: keep.erase("ada", reason=text, dry_run=True),
        lambda text: keep.delete_group(text),
        lambda text: keep.export_user(text),
        lambda text: keep.merge_users(text, into="ada"),
        lambda text: keep.revoke_key(f"tk_{text}"),
        lambda text: keep.revoke_key(text),
        lambda text: keep.import_file(f"/nowhere/{text}/missing"),
    ]
    for text in TEXTS:
        for call in calls:
            with suppress(InvalidInput, NotFound):
                call(text)

    assert texts(keep.memories(user_id="ada", kind="note")) == ["I keep bees."]


@pytest.mark.parametrize("name", ["", "a\0b", "\ud800", "default\nsub-project", "x" * 201])
def test_a_name_that_no_header_can_carry_is_no_tenant_or_project(sqlite_file, name):
    for place in ("tenant", "project"):
        with pytest.raises(InvalidInput, match=place):
            Threadkeep(sqlite_file, **{place: name})
        result = CliRunner().invoke(app, ["keys", "create", f"--{place}", name, "--db", sqlite_file])
        assert isinstance(result.exception, InvalidInput)


def test_the_longest_names_fit(db):
    name = "".join(chr(0x20000 + number**3 % 40_000) for number in range(200))
    with Threadkeep(db, tenant=name, project=name[::-1], background=False) as keep:
        assert keep.record("Hello.", user_id="ada").added == 1


def test_the_commands_give_a_message_and_never_a_traceback(sqlite_file):
    def run(*arguments):
        return CliRunner().invoke(app, [*arguments, "--db", sqlite_file]).exception

    assert run("notes", "add", "I keep bees.", "--user", "ada") is None
    for text in ("", "\udcff", "\u202eשלום", "0001-01-01"):  # the second is a byte that is no UTF-8
        for arguments in (
            ["recall", text, "--user", "ada"],
            ["recall", "bees", "--user", "ada", "--until", text],
            ["export-user", "--user", text],
            ["erase", "--user", text, "--dry-run"],
            ["delete-group", text, "--dry-run"],
            ["keys", "revoke", text],
        ):
            assert isinstance(run(*arguments), ThreadkeepError | None), arguments
