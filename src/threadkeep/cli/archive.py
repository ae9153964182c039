"""Moving and backing up a database."""

import sys
from pathlib import Path
from typing import Annotated

from typer import FileBinaryRead, Option, Typer

from threadkeep.cli import output
from threadkeep.cli.options import Db, opened
from threadkeep.errors import InvalidInput

app = Typer()


@app.command()
def export(
    target: Annotated[Path, Option("--output", help="A new file, or - for standard output.")],
    tenant: Annotated[str | None, Option(help="The customer that --project belongs to.")] = None,
    project: Annotated[str | None, Option(help="Only this project, and the keys that open it.")] = None,
    db: Db = None,
) -> None:
    """Write the whole database, or one project, to an archive that `restore` reads."""
    from threadkeep.engine import archive

    if tenant is not None and project is None:
        raise InvalidInput("--tenant needs --project. Without either, everything is exported.")
    only = None if project is None else ("default" if tenant is None else tenant, project)
    with opened(db, create=False) as keep:
        if str(target) == "-":
            archive.export(keep.engine, sys.stdout.buffer, only)
            return
        with archive.new_file(target) as unfinished, unfinished.open("wb") as file:
            archive.export(keep.engine, file, only)
    output.say(f"Exported to {target}.")


@app.command()
def restore(
    source: Annotated[FileBinaryRead, Option("--input", help="An archive, or - for standard input.")], db: Db = None
) -> None:
    """Add an archive's projects and keys to a database of either kind."""
    from threadkeep.engine import archive

    with opened(db) as keep:
        output.say(f"Restored {output.count(archive.restore(keep.engine, source), 'project')}.")


@app.command()
def backup(target: Annotated[Path, Option("--output", help="A new file.")], db: Db = None) -> None:
    """Copy a SQLite database, even while it is in use. The copy works as --db."""
    from threadkeep.engine import archive

    with opened(db, create=False) as keep:
        archive.back_up(keep.engine, target)
    output.say(f"Backed up to {target}.")
