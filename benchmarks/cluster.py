"""A PostgreSQL server of one's own, in a temporary folder, for the tests and benchmarks."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self

import psycopg

MISSING = "PostgreSQL is not installed (on Debian: apt-get install postgresql)"


def programs() -> Path | None:
    """The folder with initdb. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Cluster:
    """Without `fsync` it is quicker, and still survives the crash of any process, though not of the machine."""

    def __init__(self, fsync: bool = False) -> None:
        if (found := programs()) is None:
            raise SystemExit(MISSING)
        self._programs, self._fsync = found, fsync
        self._folder = Path(tempfile.mkdtemp(prefix="threadkeep-postgres-"))
        self._run_as: dict[str, Any] = {"cwd": self._folder}
        self.data, self.port, self.password = self._folder / "data", free_port(), secrets.token_hex(12)
        if os.geteuid() == 0:  # it refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._run_as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(self.password)
        (self._folder / "password").chmod(0o644)
        options = ["--username=keeper", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale"]
        initdb = [self._programs / "initdb", "--no-sync", *options, self.data]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._run_as)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        settings = ["--listen_addresses=127.0.0.1", "--unix_socket_directories=", f"--fsync={self._fsync}"]
        log = self._folder / "log"
        with log.open("a") as file:
            command = [self._programs / "postgres", "-D", self.data, f"--port={self.port}", *settings]
            self._server = subprocess.Popen(command, stderr=file, **self._run_as)
        while True:
            try:
                return self.run("SELECT 1")
            except psycopg.OperationalError:
                if self._server.poll() is not None:
                    raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}") from None
                time.sleep(0.02)

    def stop(self) -> None:
        """As in a crash: no checkpoint is written, so the next start recovers from the log."""
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()

    def url(self, name: str) -> str:
        return f"postgresql://keeper:{self.password}@127.0.0.1:{self.port}/{name}"

    def run(self, statement: str) -> None:
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement.encode())

    def create(self, template: str = "template0") -> str:
        """The name of a new database."""
        name = f"keep_{secrets.token_hex(6)}"
        self.run(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return name

    def drop(self, name: str) -> None:
        self.run(f"DROP DATABASE {name} WITH (FORCE)")
