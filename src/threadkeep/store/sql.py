"""Pieces of SQL that the queries share, and the few that SQLite and PostgreSQL spell differently."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    BigInteger,
    Boolean,
    ColumnElement,
    Connection,
    Dialect,
    FromClause,
    Table,
    Text,
    TypeDecorator,
    and_,
    bindparam,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType

PROJECT = bindparam("project", type_=BigInteger)


def ours(table: FromClause) -> ColumnElement[bool]:
    """The isolation guard. `Transaction` supplies the value, so no query can name another project."""
    return table.c.project_id == PROJECT


def row(table: FromClause, row_id: ColumnElement[Any]) -> ColumnElement[bool]:
    return and_(ours(table), table.c.id == row_id)


def among(column: ColumnElement[Any], parameter: str) -> ColumnElement[bool]:
    """`column IN (...)` with the list as one parameter: any length fits, and the statement is compiled once."""
    return _Among(column, bindparam(parameter, type_=_List())).as_comparison(1, 2)


def insert_if_new(connection: Connection, table: Table, values: Mapping[str, Any]) -> None:
    statement = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    connection.execute(statement.on_conflict_do_nothing(), values)


def allow_pauses(connection: Connection) -> None:
    """For a transaction that waits on a pipe. PostgreSQL would take it for that of a frozen process, and end it."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


class _List(TypeDecorator[Collection[Any]]):
    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: Collection[Any] | None, dialect: Dialect) -> Any:
        listed = to_json(list(value or ())).decode()
        # For numbers and hashes, an array is spelled like JSON, which is far quicker to write than a list to adapt.
        return listed if dialect.name == "sqlite" else f"{{{listed[1:-1]}}}"


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_Among, "sqlite")
def _among_in_sqlite(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({values}))"


@compiles(_Among)
def _among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    kind = "text" if isinstance(next(iter(element.clauses)).type, Text) else "bigint"
    return f"{column} = ANY(CAST({values} AS {kind}[]))"
