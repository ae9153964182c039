"""The `threadkeep` command. Its modules import the engine only once a command runs, so that `--help` is quick."""

import gc
import os
import sys

import typer

from threadkeep.cli import archive, demo, importing, keys, llm, mcp, notes, output, privacy, projects, reading, serving
from threadkeep.errors import ThreadkeepError

app = typer.Typer(
    help="Long-term memory for AI assistants.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120},
)
for module in (demo, importing, reading, llm, serving, mcp, privacy, projects, archive):
    app.add_typer(module.app)
app.add_typer(notes.notes, name="notes")
app.add_typer(notes.conflicts, name="conflicts")
app.add_typer(keys.app, name="keys")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    gc.set_threshold(50_000)  # an import makes millions of objects, and hardly any cycles
    try:
        app()
    except ThreadkeepError as error:
        output.warn(f"Error: {error}")
        sys.exit(1)
