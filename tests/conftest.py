import os
import threading

import httpx
import pytest

from benchmarks import cluster as postgres
from tests.stand_in import StandIn
from tests.support import served
from threadkeep import Threadkeep
from threadkeep.language.encoder import Encoders
from threadkeep.settings import Settings
from threadkeep.store.database import Database

NO_SKIPS = bool(os.environ.get("NO_SKIPS"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _unless_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _unless_skipped((yield))


def _unless_skipped(report):
    """CI has every tool installed, so a skip there means that something is not being tested."""
    if NO_SKIPS and report.skipped:
        report.outcome, report.longrepr = "failed", f"NO_SKIPS is set. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test reaches the developer's database, a vendor's cloud or a model that they pay for."""
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ.keys() - {"THREADKEEP_CACHE"}:
            if name.startswith("THREADKEEP_"):
                patch.delenv(name)
        patch.setenv("THREADKEEP_DB", str(tmp_path_factory.mktemp("store") / "default.db"))
        for name in ("MEMORYSYNC_BASE_URL", "EVER_MEM_OS_BASE_URL"):
            patch.setenv(name, "http://127.0.0.1:9")
        patch.setenv("NO_PROXY", ",".join(filter(None, ["127.0.0.1,localhost", os.environ.get("NO_PROXY")])))
        yield


@pytest.fixture(scope="session")
def settings():
    return Settings()


@pytest.fixture(scope="session")
def encoders(settings):
    return Encoders(settings)


@pytest.fixture
def sqlite_file(tmp_path):
    return str(tmp_path / "keep.db")


@pytest.fixture(scope="session")
def cluster():
    """One PostgreSQL server for the run, or one for each process of pytest-xdist."""
    if not postgres.programs():
        pytest.skip(postgres.MISSING)
    with postgres.Cluster() as started:
        yield started


@pytest.fixture(scope="session")
def _migrated(cluster):
    name = cluster.create()
    Database(cluster.url(name)).close()
    return name


@pytest.fixture
def postgres_url(cluster, _migrated):
    name = cluster.create(template=_migrated)
    yield cluster.url(name)
    cluster.drop(name)


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """Where a database without any rows is. A test that uses it runs once on each kind."""
    return request.getfixturevalue("sqlite_file" if request.param == "sqlite" else "postgres_url")


@pytest.fixture
def keep(db):
    with Threadkeep(db) as opened:
        yield opened


@pytest.fixture
def url(keep):
    """A real server on `keep`'s database."""
    with served(keep) as address:
        yield address


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, timeout=60) as client:
        yield client


@pytest.fixture
def model():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
