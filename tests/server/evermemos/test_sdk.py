"""The vendor's own SDK, checking every answer against its types."""

import asyncio
import inspect
from contextlib import closing

import evermemos
import pytest

from tests.server.evermemos.calls import message


class Blocking:
    """Lets one test drive either client."""

    def __init__(self, target, loop):
        self._target, self._loop = target, loop

    def __getattr__(self, name):
        return Blocking(getattr(self._target, name), self._loop)

    def __call__(self, **arguments):
        answer = self._target(**arguments)
        return self._loop.run_until_complete(answer) if inspect.isawaitable(answer) else answer


@pytest.fixture(scope="module", params=[evermemos.EverMemOS, evermemos.AsyncEverMemOS])
def sdk(request, server):
    with closing(asyncio.new_event_loop()) as loop:
        client = request.param(api_key="any", base_url=server[1], max_retries=0, _strict_response_validation=True)
        yield client, loop
        Blocking(client, loop).close()


@pytest.fixture
def v0(sdk, project):
    client, loop = sdk
    return Blocking(client.with_options(default_headers={"X-Project-ID": project}).v0, loop)


def kind(item):
    return type(item).__name__.removeprefix("ResultMemory")


def test_add_status_and_flush(v0):
    first = v0.memories.add(**message(0, "ada", "I live in Lisbon.", role="user", sender_name="Ada"))
    [waiting] = v0.memories.search(extra_query={"user_id": "ada", "query": "Lisbon"}).result.pending_messages
    assert (waiting.request_id, waiting.content, waiting.sender_name) == (first.request_id, "I live in Lisbon.", "Ada")

    last = v0.memories.add(**message(1, "bot", "A lovely city.", role="assistant", refer_list=["m0"]), flush=True)
    assert last.message.startswith("Extracted")
    assert v0.status.request.get(request_id=first.request_id).data["status"] == "success"
    assert v0.status.request.get(request_id="unknown").found is False
    found = v0.memories.search(extra_query={"user_id": "ada", "query": "Lisbon"}).result
    assert [hit.participants for hit in found.memories] == [["ada"]]
    assert found.pending_messages == []
    assert any("Lisbon" in item.description for item in found.profiles)


def test_get_and_search_every_type(v0, known):
    listed = {"episodic_memory": "EpisodicMemoryModel", "event_log": "EventLogModel", "foresight": "ForesightModel"}
    found = {"episodic_memory": "EpisodeMemory", "event_log": "EventLog", "foresight": "Foresight"}
    for scope in ({"user_id": "ada"}, {"group_ids": ["team", "private"]}, {"user_id": "bob", "group_ids": ["team"]}):
        for name, model in (listed | {"profile": "ProfileModel"}).items():
            page = v0.memories.get(extra_query=scope | {"memory_type": name}).result
            assert {kind(item) for item in page.memories} == {model}
            assert page.count == page.total_count == len(page.memories)
        for method in ("keyword", "vector", "rrf", "hybrid", "agentic"):
            asked = {"query": "antibiotics budget peanuts Lisbon", "retrieve_method": method, "top_k": -1}
            answer = v0.memories.search(extra_query=scope | asked | {"memory_types": list(found)}).result
            assert {(hit.memory_type, kind(hit)) for hit in answer.memories} == set(found.items())
            assert [hit.score for hit in answer.memories] == sorted((h.score for h in answer.memories), reverse=True)
            assert (answer.query_metadata.retrieve_method, answer.query_metadata.top_k) == (method, 100)

    pages = [v0.memories.get(extra_query={"group_ids": ["team"], "page": n, "page_size": 1}).result for n in (1, 2, 3)]
    assert [(page.count, page.total_count) for page in pages] == [(1, 2), (1, 2), (0, 2)]
    assert pages[0].memories[0].start_time > pages[1].memories[0].end_time


def test_delete(v0, known):
    facts = v0.memories.get(extra_query={"group_ids": ["team"], "memory_type": "event_log"}).result.memories
    for name, fact in zip(("memory_id", "id", "event_id"), facts, strict=False):
        deleted = v0.memories.delete(**{name: fact.id}, user_id="__all__").result
        assert (deleted.filters, deleted.count) == ([name], 1)
    assert v0.memories.delete(user_id="ada", group_id="private").result.filters == ["user_id", "group_id"]
    with pytest.raises(evermemos.NotFoundError):
        v0.memories.delete(group_id="private")


def test_conversation_meta(v0):
    described = v0.memories.conversation_meta
    with pytest.raises(evermemos.NotFoundError):
        described.get()
    models = {"extraction": {"provider": "acme", "model": "large"}}
    users = {"ada": {"full_name": "Ada", "role": "user", "custom_role": "Pilot"}}
    created = described.create(created_at="today", scene=None, llm_custom_setting=models, user_details=users).result
    assert (created.is_default, created.llm_custom_setting.extraction.model) == (True, "large")
    assert described.update(tags=["new"]).result.updated_fields == ["tags"]
    stored = described.get().result
    assert (stored.id, stored.tags, stored.user_details) == (created.id, ["new"], users)

    described.create(created_at="today", scene="group_chat", extra_body={"group_id": "team", "name": "Team"})
    own = described.get(extra_query={"group_id": "team"}).result
    assert (own.is_default, own.scene, own.tags) == (False, "group_chat", [])
