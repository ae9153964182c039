from datetime import timedelta
from itertools import pairwise

import httpx
import pytest

from tests.support import MONDAY, chat, served
from threadkeep import Threadkeep


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One server for a module. Building one costs more than most of these tests."""
    with Threadkeep(tmp_path_factory.mktemp("evermemos") / "keep.db") as keep, served(keep) as url:
        yield keep, url


@pytest.fixture
def project(request):
    return request.node.name


@pytest.fixture
def url(server):
    return server[1]


@pytest.fixture
def keep(server, project):
    with Threadkeep(server[0].engine.settings.db, project=project, background=False) as opened:
        yield opened


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server[1], timeout=60) as opened:
        yield opened


@pytest.fixture
def http(client, project):
    client.headers = {"X-Project-ID": project}
    return client


def topic(*lines, **options):
    """Each message answers the one before, which no boundary scorer may part."""
    document = chat(*lines, **options)
    for earlier, later in pairwise(document["conversation_list"]):
        later["refer_list"] = [earlier["message_id"]]
    return document


@pytest.fixture
def known(keep):
    """Ada has a private chat and a note, and shares a group with Bob and Cy. The group has two topics, a week apart."""
    later = MONDAY + timedelta(days=7)
    private = ["ada: I'm on antibiotics for the next ten days.", "bot: Get well soon.", "ada: I live in Lisbon."]
    keep.import_chat(topic("private", *private), "assistant")
    keep.import_chat(topic("team", "ada: I love ramen.", "bob: I am allergic to peanuts."), "group_chat")
    budget = ["bob: I will send the budget by Friday.", "cy: I love my red kayak."]
    keep.import_chat(topic("team", *budget, start=later, first_id=2), "group_chat")
    keep.add_note("I play the trombone.", user_id="ada")
