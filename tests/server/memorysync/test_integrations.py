"""The vendor's packages for LangChain, LangGraph and the OpenAI Agents SDK, with only the base URL changed."""

import asyncio

import httpx
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_memorysync import MemorySyncChatMessageHistory, MemorySyncContextProvider, create_memorysync_tools
from langchain_memorysync.langgraph import MemorySyncStore
from openai_agents_memorysync import MemorySyncSession, get_memory_context, memory_instructions, search_memories


@pytest.fixture(autouse=True)
def _pointed_here(monkeypatch, url, key):
    monkeypatch.setenv("MEMORYSYNC_BASE_URL", url)
    monkeypatch.setenv("MEMORYSYNC_API_KEY", key)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


def test_langchain_chat_history_feeds_the_context_provider():
    messages = [
        HumanMessage("I am allergic to peanuts. Find me a recipe."),
        AIMessage("", tool_calls=[{"name": "search", "args": {"q": None}, "id": "c1"}]),
        ToolMessage("Lentil soup", tool_call_id="c1"),
    ]
    with (
        MemorySyncChatMessageHistory("s1", user_id="ada") as history,
        MemorySyncChatMessageHistory("s1", user_id="ada") as second_writer,
        MemorySyncContextProvider(user_id="ada") as provider,
        MemorySyncContextProvider(user_id="ben") as stranger,
    ):
        history.add_messages(messages)
        second_writer.add_message(AIMessage("Try this."))
        history.add_message(AIMessage("Or this."))  # its first try takes a position that is now used
        assert history.messages == [*messages, AIMessage("Try this."), AIMessage("Or this.")]
        history.clear()
        assert second_writer.messages == []
        assert "allergic to peanuts" in provider.get_context("What can't I eat?")
        assert stranger.get_context("What can't I eat?") == ""


def test_langchain_memory_tools(ms):
    with httpx.HTTPTransport() as transport:
        tools = create_memorysync_tools(ms, end_user_id="ada", transport=transport)
        add, search, listed, update, delete = (tool.func for tool in tools)
        id = add("Ada plays the cello.").removeprefix("Stored memory ").removesuffix(".")
        assert f"Already stored as {id}" in add("Ada plays the cello.")
        assert id in search("Which instrument?")
        assert listed() == f"- {id}: Ada plays the cello."
        assert update(id, tags=["pii"]) == f"Updated memory {id}."
        assert delete(id) == f"Deleted memory {id}."


def test_langgraph_store():
    with MemorySyncStore() as store:
        store.put(("users", "ada"), "pet", {"text": "a kitten", "age": 1})
        store.put(("users", "ada"), "car", {"text": "a red van", "age": 9})
        store.put(("users", "bén/2"), "big", {"text": "x" * 60_000}, index=False)
        assert store.get(("users", "ada"), "pet").value == {"text": "a kitten", "age": 1}
        assert len(store.get(("users", "bén/2"), "big").value["text"]) == 60_000
        assert store.search(("users",), query="cats")[0].key == "pet"
        assert [item.key for item in store.search(("users", "ada"), filter={"age": {"$gt": 5}})] == ["car"]
        assert store.list_namespaces() == [("users", "ada"), ("users", "bén/2")]
        store.delete(("users", "ada"), "pet")
        assert store.get(("users", "ada"), "pet") is None


@pytest.mark.parametrize("pinned", [False, True])
def test_openai_agents_session_and_instructions(keep, monkeypatch, pinned):
    if pinned:
        monkeypatch.setenv("MEMORYSYNC_API_KEY", keep.create_key(user_id="ada"))
    items = [
        {"role": "user", "content": "I am allergic to peanuts."},
        {"type": "function_call", "name": "search", "arguments": "{}", "call_id": "c1"},
        {"role": "assistant", "content": [{"type": "output_text", "text": "Noted."}]},
    ]
    errors = []

    async def converse(transport):
        options = {"user_id": "ada", "transport": transport, "on_error": lambda *error: errors.append(error)}
        session, other = MemorySyncSession("s1", **options), MemorySyncSession("s2", **options)
        await session.add_items(items)
        await other.add_items(items[1:])
        assert await session.get_items() == items
        assert await session.get_items(limit=2) == items[1:]
        assert await session.pop_item() == items[2]
        await other.clear_session()
        assert (await session.get_items(), await other.get_items()) == (items[:2], [])
        instructions = await memory_instructions("Be brief.", **options)(None, None)
        assert instructions.endswith("\n- User is allergic to peanuts.")
        assert "peanuts" in await get_memory_context("What can't I eat?", user_id="ada")
        assert len(await search_memories("peanuts", user_id="ada")) == 1

    async def run():
        async with httpx.AsyncHTTPTransport() as transport:
            await converse(transport)

    asyncio.run(run())
    assert errors == []
    assert keep.erase("ada").removed["turn"] == 2
