"""The project is in every key and every query: that keeps tenants apart, and is what a sharded database splits on."""

import importlib
import pkgutil

import pytest
from sqlalchemy import (
    Alias,
    BinaryExpression,
    BindParameter,
    BooleanClauseList,
    Delete,
    Engine,
    Insert,
    Join,
    Select,
    Table,
    UniqueConstraint,
    Update,
    event,
    or_,
    select,
)
from sqlalchemy.sql import operators

from tests.support import chat
from threadkeep import Threadkeep, store
from threadkeep.engine import access, status
from threadkeep.store import contents
from threadkeep.store.schema import keys, members, memories, metadata, projects
from threadkeep.store.sql import ours

MEMORY_TABLES = set(metadata.tables.values()) - {projects, keys}
# Only workers, for their queue and their LLM budget, and /metrics look across projects.
ACROSS_PROJECTS = {"jobs._ANY_DUE", "jobs._FREE", "jobs._NEXT", "jobs._QUEUE", "enrichments._SUMS"}
FRAGMENTS = {"links._RESOLVED"}  # refers to a row of the query that it goes into, which is checked when that runs


def unguarded(element, guarded=frozenset()):
    """The memory tables that a statement, or any query inside it, reads without naming their project."""
    found = set()
    if isinstance(element, Select | Update | Delete):
        sources = list(element.get_final_froms()) if isinstance(element, Select) else [element.table]
        conditions = [element.whereclause]
        for source in sources:
            if isinstance(source, Join):
                sources += [source.left, source.right]
                conditions.append(source.onclause)
        guarded |= {column.table for each in conditions for column in _pinned(each)}  # a subquery inherits these
        found = {_table(each).name for each in sources if _table(each) in MEMORY_TABLES and each not in guarded}
    return found.union(*(unguarded(child, guarded) for child in element.get_children()))


def _table(source):
    return source.element if isinstance(source, Alias) else source


def _pinned(condition):
    if isinstance(condition, BooleanClauseList) and condition.operator is operators.and_:
        return [column for each in condition.clauses for column in _pinned(each)]
    if not isinstance(condition, BinaryExpression) or condition.operator is not operators.eq:
        return []
    left, right = condition.left, condition.right
    is_project = right.key == "project" if isinstance(right, BindParameter) else right.compare(projects.c.id)
    return [left] if left.key == "project_id" and (is_project or right.key == "project_id") else []


@pytest.mark.parametrize("table", sorted(MEMORY_TABLES, key=str), ids=str)
def test_every_key_leads_with_the_project(table: Table):
    unique = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
    for key in (table.primary_key, *unique, *table.indexes):
        assert key.name == "jobs_by_due" or key.columns[0].name == "project_id"


def test_the_check_sees_a_missing_guard():
    assert unguarded(select(memories)) == {"memories"}
    assert unguarded(select(memories).where(or_(ours(memories), memories.c.id == 1))) == {"memories"}
    joined = select(memories).join(members, members.c.space_id == memories.c.space_id).where(ours(memories))
    assert unguarded(joined) == {"members"}
    inner = select(members.c.space_id).scalar_subquery()
    assert unguarded(select(inner, contents.at(memories.c.body_content)).where(ours(memories))) == {"members"}


def test_every_prepared_query_names_the_project():
    modules = [each.name for each in pkgutil.iter_modules(store.__path__) if each.name != "postgres"]
    statements = {
        f"{module}.{name}": value
        for module in modules
        for name, value in vars(importlib.import_module(f"threadkeep.store.{module}")).items()
        if isinstance(value, Select | Update | Delete)
    }
    assert len(statements) > 60
    assert {name for name, statement in statements.items() if unguarded(statement)} == ACROSS_PROJECTS | FRAGMENTS


def test_every_query_that_requests_run_names_the_project(sqlite_file):
    seen = set()

    def note(_connection, statement, *_):
        seen.add(statement)

    with Threadkeep(sqlite_file, background=False) as keep:
        event.listen(Engine, "before_execute", note)
        try:
            _use(keep)
        finally:
            event.remove(Engine, "before_execute", note)
    queries = [each for each in seen if not isinstance(each, Insert)]
    assert len(queries) > 50
    assert [str(query) for query in queries if unguarded(query)] == []


def _use(keep):
    keep.import_chat(chat("team", "ada: I will book the venue on Friday.", "ben: I live in Oslo."), "group_chat")
    note = keep.add_note("I love ramen.", user_id="ada").memory
    keep.update_note(note.id, user_id="ada", text="I love udon.")
    access.authenticate(keep.engine, keep.create_key(user_id="ada"), None)
    status.status(keep.engine)
    keep.recall("venue", user_id="ada")
    keep.recall("venue", all_groups=True)
    keep.profile("ada")
    keep.memories(user_id="ada")
    keep.groups()
    keep.changes(user_id="ada")
    keep.conflicts(user_id="ada")
    keep.export_user("ada")
    keep.forget([note.id], user_id="ada")
    keep.merge_users("ben", into="ada")
    keep.erase("ada")
    keep.audit()
    keep.delete_project()
