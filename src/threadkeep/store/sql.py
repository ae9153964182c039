"""Pieces of SQL that the queries share, and the few that SQLite and PostgreSQL spell differently."""

from collections.abc import Collection
from typing import Any

from pydantic_core import to_json
from sqlalchemy import BigInteger, Boolean, ColumnElement, Dialect, FromClause, Text, TypeDecorator, and_, bindparam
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


class _List(TypeDecorator[Collection[Any]]):
    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: Collection[Any] | None, dialect: Dialect) -> Any:
        values = list(value or ())
        return to_json(values).decode() if dialect.name == "sqlite" else values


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
