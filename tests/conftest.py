import pytest

from threadkeep.language.encoder import Encoders
from threadkeep.settings import Settings


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    return Settings(db=str(tmp_path_factory.mktemp("store") / "unused.db"))


@pytest.fixture(scope="session")
def encoders(settings):
    return Encoders(settings)
