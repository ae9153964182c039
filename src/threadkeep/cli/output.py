"""Writing to a terminal. Stored text is shown as text, never as control codes."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from threadkeep.model.groups import Progress

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(text: str = "", indent: int = 0, **style: Any) -> None:
    typer.secho("\n".join(" " * indent + line for line in _CONTROLS.sub("\ufffd", text).split("\n")), **style)


def warn(text: str) -> None:
    say(text, err=True, fg="yellow")


def as_json(result: object) -> None:
    from pydantic_core import to_json

    # JSON leaves some control codes as they are.
    typer.echo(_CONTROLS.sub(lambda found: json.dumps(found[0])[1:-1], to_json(result, indent=2).decode()))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), "{task.fields[rate]}")
    with progress.Progress(*columns, progress.TimeRemainingColumn(), "left", console=Console(stderr=True)) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def report(phase: str, done: int, total: int) -> None:
            if phase not in tasks:
                tasks[phase] = bar.add_task(phase, rate="")
            speed = bar.tasks[tasks[phase]].speed
            bar.update(tasks[phase], completed=done, total=total, rate=f"{speed:,.0f}/s" if speed else "")

        yield report
