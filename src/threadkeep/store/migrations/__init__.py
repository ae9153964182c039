"""Bringing a database to the current schema."""

import threading
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from threadkeep.errors import Unavailable

FOLDER = Path(__file__).parent
REVISIONS = sorted(path.stem.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))
LATEST = REVISIONS[-1]

_ONE_AT_A_TIME = threading.Lock()  # Alembic keeps its connection in a global


def revision(connection: Connection) -> str | None:
    """The schema that the database has, or None if it is empty."""
    tables = inspect(connection).get_table_names()
    if "alembic_version" not in tables:
        if tables:
            raise Unavailable("This database belongs to another program. Name a new one, or one that Threadkeep made.")
        return None
    found: str | None = connection.scalar(select(column("version_num")).select_from(table("alembic_version")))
    if found not in REVISIONS:
        raise Unavailable(f"This database has schema {found}, from a newer Threadkeep or another program.")
    return found


def upgrade(connection: Connection, target: str = LATEST) -> None:
    """The caller holds a lock on the schema, and so finds nothing to do if another process came first."""
    # Alembic is slow to import, and most starts don't need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    with _ONE_AT_A_TIME:
        command.upgrade(config, target)
