"""Every row of the database, or of one project, as lines of JSON that either kind of database can take in."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from sqlalchemy import JSON, Connection, Select, Table, and_, exc, or_, select, update

from threadkeep.errors import Clash, InvalidInput, NotFound
from threadkeep.store import migrations
from threadkeep.store.database import lock_project
from threadkeep.store.schema import contents, keys, metadata, projects
from threadkeep.store.sql import allow_pauses, insert_if_new
from threadkeep.store.transaction import clock

VERSION = 1
BATCH_ROWS, BATCH_BYTES = 500, 4 << 20

Values = dict[str, Any]

_TABLES = {"projects": projects, **metadata.tables}  # the others refer to it, so it comes first
_EXACT = ConfigDict(strict=True, ser_json_bytes="base64", val_json_bytes="base64")


class _Header(BaseModel):
    format: Literal["threadkeep-archive"]
    version: int
    schema_revision: str


class _Section(BaseModel):
    table: str
    columns: list[str]


class _End(BaseModel):
    rows: int


_HEADING: TypeAdapter[_Section | _End] = TypeAdapter(_Section | _End)


def lines(connection: Connection, only: tuple[str, str] | None = None) -> Iterator[bytes]:
    """The archive of everything, or of the project with this tenant and name."""
    allow_pauses(connection)
    queries = {table: _rows(connection, table, only) for table in _TABLES.values()}
    yield _line(_Header(format="threadkeep-archive", version=VERSION, schema_revision=migrations.LATEST))
    count = 0
    for table, query in queries.items():
        yield _line(_Section(table=table.name, columns=table.c.keys()))
        shape = _shape(table)
        with connection.execute(query.execution_options(yield_per=BATCH_ROWS)) as rows:
            for row in rows:
                yield shape.dump_json(tuple(row)) + b"\n"
                count += 1
    yield _line(_End(rows=count))


def load(connection: Connection, archive: Iterable[bytes]) -> int:
    """Add an archive's projects, and return how many it has. Each gets a new number; all ids inside it stay."""
    allow_pauses(connection)
    numbers: dict[int, int] = {}
    for table, rows in _batches(archive):
        try:
            if table is projects:
                numbers |= {row["id"]: _add_project(connection, row) for row in rows}
            elif table is keys:
                for row in rows:
                    _add_key(connection, row, numbers)
            else:
                connection.execute(table.insert(), [row | {"project_id": numbers[row["project_id"]]} for row in rows])
        except (KeyError, OverflowError, exc.IntegrityError, exc.DataError):
            raise InvalidInput(f"The archive's rows of `{table.name}` don't fit together.") from None
    return len(numbers)


def _rows(connection: Connection, table: Table, only: tuple[str, str] | None) -> Select[*tuple[Any, ...]]:
    query = select(table).order_by(*table.primary_key)
    if table is contents:
        query = query.where(contents.c.live)
    if only is None:
        return query
    tenant, name = only
    project = connection.scalar(select(projects.c.id).where(projects.c.tenant == tenant, projects.c.name == name))
    if project is None:
        raise NotFound(f"The tenant {tenant!r} has no project {name!r}.")
    if table is keys:  # those that open the project
        return query.where(
            or_(keys.c.project_id == project, and_(keys.c.project_id.is_(None), keys.c.tenant == tenant))
        )
    return query.where((projects.c.id if table is projects else table.c.project_id) == project)


def _shape(table: Table) -> TypeAdapter[tuple[Any, ...]]:
    kinds = [(dict if isinstance(each.type, JSON) else each.type.python_type, each.nullable) for each in table.c]
    columns = tuple(kind | None if nullable else kind for kind, nullable in kinds)
    return TypeAdapter(tuple[columns], config=_EXACT)  # type: ignore[valid-type]


def _line(heading: BaseModel) -> bytes:
    return heading.model_dump_json().encode() + b"\n"


def _batches(archive: Iterable[bytes]) -> Iterator[tuple[Table, list[Values]]]:
    remaining = iter(archive)
    _check_header(next(remaining, b""))
    table, shape, names = projects, _shape(projects), projects.c.keys()
    batch: list[Values] = []
    size = count = 0
    for number, line in enumerate(remaining, 2):
        is_row = line.startswith(b"[")
        if batch and (not is_row or len(batch) == BATCH_ROWS or size > BATCH_BYTES):
            yield table, batch
            batch, size = [], 0
        try:
            if is_row:
                batch.append(dict(zip(names, shape.validate_json(line), strict=True)))
                size, count = size + len(line), count + 1
                continue
            heading = _HEADING.validate_json(line)
        except ValidationError:  # its message would quote the row
            raise InvalidInput(f"Line {number} of the archive is damaged.") from None
        if isinstance(heading, _End):
            if heading.rows != count or next(remaining, None) is not None:
                raise InvalidInput(f"The archive should end after {heading.rows} rows, and does not.")
            return
        if heading.table not in _TABLES or heading.columns != _TABLES[heading.table].c.keys():
            raise InvalidInput(f"Line {number} of the archive describes a table that this Threadkeep does not have.")
        table, shape, names = _TABLES[heading.table], _shape(_TABLES[heading.table]), heading.columns
    raise InvalidInput("The archive is cut short.")


def _check_header(line: bytes) -> None:
    try:
        header = _Header.model_validate_json(line)
    except ValidationError:
        raise InvalidInput("This is not an archive that `threadkeep export` wrote.") from None
    if (header.version, header.schema_revision) != (VERSION, migrations.LATEST):
        raise InvalidInput(
            f"The archive has version {header.version} and schema {header.schema_revision}, and this Threadkeep reads "
            f"version {VERSION} and schema {migrations.LATEST}. Restore it with the release that wrote it."
        )


def _add_project(connection: Connection, row: Values) -> int:
    db = lock_project(connection, row["tenant"], row["name"])
    if db.last_id:  # making a key leaves an empty project behind, which may be filled
        raise Clash(f"The tenant {row['tenant']!r} already has a project {row['name']!r} here. Nothing was restored.")
    columns = {name: value for name, value in row.items() if name != "id"}
    connection.execute(update(projects).where(projects.c.id == db.project), columns)
    return db.project


def _add_key(connection: Connection, row: Values, numbers: dict[int, int]) -> None:
    """A key that is already here stays as it is, so one that was revoked since the export does not come back."""
    if row["project_id"] in numbers:
        row["project_id"] = numbers[row["project_id"]]
    elif row["project_id"] is not None:  # its project was deleted, and that number means another one here
        row |= {"project_id": None, "person_id": None, "revoked": row["revoked"] or clock()}
    insert_if_new(connection, keys, row)
