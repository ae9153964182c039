"""The files of an export, read where they lie: alone, in a folder or in a zip."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from threadkeep.errors import InvalidInput, Problem

MAX_HELD = 256 * 2**20  # of what is in memory at once: a text file, or one conversation of a JSON file
MAX_ZIP_FILES = 500_000
MAX_UNPACKED = 16 * 2**30
MAX_RATIO = 200  # chats shrink five to thirty times

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv", ".vtt"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True, slots=True)
class File:
    path: PurePosixPath  # from the name of the folder or zip on, if it is in one
    size: int
    modified: datetime
    open_bytes: Callable[[], IO[bytes]]

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        try:
            with io.TextIOWrapper(self.open_bytes(), encoding="utf-8-sig") as text:
                yield text
        except UnicodeDecodeError:
            raise self.invalid("", "expected UTF-8 text; save the file in that encoding") from None
        except (BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise self.invalid("", "the zip is damaged; download it again") from None
        except OSError as error:
            raise self.invalid("", error.strerror or "can't be opened") from None

    def text(self) -> str:
        self.must_fit_in_memory()
        with self.open() as text:
            return text.read()

    def must_fit_in_memory(self) -> None:
        if self.size > MAX_HELD:
            raise self.invalid("", f"a file of this format may hold {MAX_HELD >> 20} MB; split it")

    def invalid(self, place: str, message: str) -> InvalidInput:
        return self.invalid_at([Problem(place, message)])

    def invalid_at(self, problems: list[Problem]) -> InvalidInput:
        placed = [Problem(f"{self.path}, {each.place}".removesuffix(", "), each.message) for each in problems]
        return InvalidInput("The export can't be read.", placed)


@contextmanager
def files_of(source: Path) -> Iterator[list[File]]:
    """The files that could hold a chat, by name. A zip is never unpacked, so its names can't reach the disk."""
    if source.is_dir():
        inner = {PurePosixPath(path.relative_to(source).as_posix()): path for path in sorted(source.rglob("*"))}
        yield [
            _on_disk(path, source.resolve().name / name)
            for name, path in inner.items()
            if _may_be_chat(name) and path.is_file()
        ]
    elif not source.is_file():
        raise InvalidInput(f"There is no file or folder at {source}.")
    elif archive := _as_zip(source):
        with archive:
            yield _in_zip(archive, source)
    else:
        yield [_on_disk(source, PurePosixPath(source.name))]


def _may_be_chat(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _SUFFIXES and not any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _on_disk(path: Path, name: PurePosixPath) -> File:
    status = path.stat()
    return File(name, status.st_size, datetime.fromtimestamp(int(status.st_mtime), UTC), lambda: path.open("rb"))


def _as_zip(source: Path) -> ZipFile | None:
    try:
        with source.open("rb") as file:
            return ZipFile(source) if file.read(4) in (b"PK\x03\x04", b"PK\x05\x06") else None
    except (BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise InvalidInput(f"{source.name} is a damaged or incomplete zip. Download it again.") from None
    except OSError as error:
        raise InvalidInput(f"{source.name} can't be opened: {error.strerror}.") from None


def _in_zip(archive: ZipFile, source: Path) -> list[File]:
    entries = {name: entry for entry in archive.infolist() if _may_be_chat(name := _name(entry))}
    # `zipfile` stops at an entry's declared size, so that these sums hold for a forged zip too.
    unpacked = sum(entry.file_size for entry in entries.values())
    allowed = min(MAX_UNPACKED, max(MAX_HELD // 4, MAX_RATIO * source.stat().st_size))
    if len(entries) > MAX_ZIP_FILES or unpacked > allowed:
        limits = f"{MAX_ZIP_FILES:,} text files, {MAX_UNPACKED >> 30} GB of text and {MAX_RATIO} times its own size"
        raise InvalidInput(f"A zip may hold {limits}. If you trust {source.name}, unpack it and import the folder.")
    if any(e.flag_bits & _ENCRYPTED or e.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for e in entries.values()):
        raise InvalidInput(f"{source.name} has a password or unusual compression. Unpack it and import the folder.")
    return [
        File(source.name / name, entry.file_size, _modified(entry), partial(archive.open, entry))
        for name, entry in sorted(entries.items())
    ]


def _name(entry: ZipInfo) -> PurePosixPath:
    # Slack writes UTF-8 names without the flag that says so.
    name = (
        entry.filename if entry.flag_bits & _UTF8_NAME else entry.orig_filename.encode("cp437").decode(errors="replace")
    )
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))


def _modified(entry: ZipInfo) -> datetime:
    try:
        return datetime(*entry.date_time, tzinfo=UTC)
    except ValueError:  # some programs write zeros
        return datetime.now(UTC)
