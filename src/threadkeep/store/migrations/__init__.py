"""Bringing a database to the current schema."""

from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from threadkeep.errors import Unavailable

FOLDER = Path(__file__).parent
REVISIONS = sorted(path.stem.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def is_current(connection: Connection) -> bool:
    tables = inspect(connection).get_table_names()
    if "alembic_version" not in tables:
        if tables:
            raise Unavailable("This database belongs to another program. Name a new file, or one that Threadkeep made.")
        return False
    revision = connection.scalar(select(column("version_num")).select_from(table("alembic_version")))
    if revision not in REVISIONS:
        raise Unavailable(f"This database has schema {revision}, from a newer Threadkeep or another program.")
    return bool(revision == REVISIONS[-1])


def upgrade(connection: Connection) -> None:
    # Alembic is slow to import, and most starts don't need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
