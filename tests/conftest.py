import os

import httpx
import pytest

from tests.support import served
from threadkeep import Threadkeep
from threadkeep.language.encoder import Encoders
from threadkeep.settings import Settings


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


@pytest.fixture
def db(sqlite_file):
    """Where an empty database is."""
    return sqlite_file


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
