"""The commands that keep running."""

import logging
from typing import Annotated

from typer import Option, Typer

from threadkeep.cli import output
from threadkeep.cli.options import Db, opened

app = Typer()


@app.command()
def serve(
    host: Annotated[str, Option(help="Any other than loopback needs an API key.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8001,
    db: Db = None,
) -> None:
    """Run the API, the worker and the console."""
    from threadkeep.engine import worker
    from threadkeep.server import serving

    logging.basicConfig(level=logging.WARNING)
    with opened(db) as keep, serving.listening(keep.engine, host, port) as listener, worker.running(keep.engine):
        address = f"[{host}]" if ":" in host else host
        output.say(f"Threadkeep is at http://{address}:{listener.getsockname()[1]}", err=True)
        serving.server(keep.engine).run([listener])
