"""Moving a database: exporting and restoring an archive, and backing up a SQLite file."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput, Unavailable
from threadkeep.store import archive

MAX_LINE_BYTES = 256 << 20  # far more than the largest row


def export(engine: Engine, target: BinaryIO, only: tuple[str, str] | None = None) -> None:
    """Write everything as it is at this moment, or `only` the project with this tenant and name."""
    try:
        with engine.database.snapshot() as connection, gzip.GzipFile("", "wb", 1, target) as packed:
            packed.writelines(archive.lines(connection, only))
        target.flush()
    except OSError as error:
        raise Unavailable(f"The archive can't be written: {error.strerror}.") from error


def restore(engine: Engine, source: BinaryIO) -> int:
    """Add all of an archive's projects, or none. Returns how many there were."""
    try:
        with engine.database.connect(write=True) as connection, gzip.GzipFile(fileobj=source, mode="rb") as packed:
            count = archive.load(connection, iter(partial(packed.readline, MAX_LINE_BYTES), b""))
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InvalidInput(
            "The archive is damaged or cut short, or is not one that `threadkeep export` wrote."
        ) from None
    engine.database.note_growth()
    return count


def back_up(engine: Engine, path: Path) -> None:
    """Copy a SQLite database that may be in use."""
    with new_file(path) as unfinished:
        engine.database.back_up(unfinished)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A file that only its owner can read, and that gets its name once it is whole and on the disk."""
    try:
        if path.exists():
            raise InvalidInput(f"{path} exists already. Name a new file.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f"{path.name}.", suffix=".partial") as folder:
            unfinished = Path(folder, "file")
            unfinished.touch(mode=0o600)
            yield unfinished
            with unfinished.open("rb+") as file:
                os.fsync(file)
            unfinished.rename(path)
    except OSError as error:
        raise Unavailable(f"{path} can't be written: {error.strerror}.") from error
