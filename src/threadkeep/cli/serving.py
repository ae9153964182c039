"""The commands that keep running."""

import gc
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Annotated

from typer import Option, Typer

from threadkeep.cli import logs, output
from threadkeep.cli.options import Db, opened

app = Typer()


@app.command()
def serve(
    host: Annotated[str, Option(help="Any other than loopback needs an API key.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8001,
    db: Db = None,
    no_worker: Annotated[bool, Option("--no-worker", help="Leave background work to `threadkeep worker`.")] = False,
    log_requests: Annotated[bool, Option("--log-requests", help="Log every request, not just failures.")] = False,
) -> None:
    """Run the API, the worker and the console."""
    from threadkeep.engine import worker
    from threadkeep.server import serving

    logs.start(log_requests)
    with (
        _until_stopped(),
        opened(db) as keep,
        serving.listening(keep.engine, host, port) as listener,
        nullcontext() if no_worker else worker.running(keep.engine),
    ):
        address = f"[{host}]" if ":" in host else host
        output.say(f"Threadkeep is at http://{address}:{listener.getsockname()[1]}", err=True)
        server = serving.server(keep.engine)
        gc.freeze()  # or each full collection would walk all that the imports made, in the middle of a request
        sys.setswitchinterval(0.0001)  # a request asks for the GIL dozens of times, and the worker must not keep it
        server.run([listener])


@app.command("worker")
def work(db: Db = None) -> None:
    """Extract memories and purge what has expired. Any number of workers may share a database."""
    from threadkeep.engine import worker

    logs.start()
    with _until_stopped(), opened(db) as keep, worker.running(keep.engine):
        output.say(f"Threadkeep is working on {keep.engine.database.name}", err=True)
        while True:
            time.sleep(3600)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """SIGTERM does what Ctrl-C does: the work under way is finished, and the exit status is 0."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
