import asyncio
import json
import os
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support import DATA, chat
from threadkeep import Threadkeep

TEAM = chat("team", "ada: I'll send the budget by Friday.", "ben: We decided to use Postgres.", "cy: Good.")
THREADKEEP = [sys.executable, "-m", "threadkeep"]


async def use_every_tool(client, db):
    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def found(tool, **arguments):
        return [memory["text"] for memory in (await call(tool, **arguments))["memories"]]

    command = ["import", "--input", DATA / "assistant_chat_en.json", "--scene", "assistant", "--map", "maya=ada"]
    importer = await asyncio.create_subprocess_exec(*THREADKEEP, *command, "--db", db, stdout=asyncio.subprocess.PIPE)

    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert "profile" in client.instructions
    assert not any("user" in json.dumps(tool.input_schema.get("properties")) for tool in tools.values())
    assert all(tool.output_schema and tool.description for tool in tools.values())
    assert [name for name, tool in tools.items() if tool.annotations.destructive_hint] == ["forget"]

    await call("remember", text="Uses dark mode.")
    light = await call("remember", text="Uses light mode.")
    assert (await call("list_conflicts"))["conflicts"] == light["conflicts"]
    await call("resolve_conflict", conflict_id=light["conflicts"][0]["conflict_id"], winner_id=light["memory_id"])
    assert "light mode" in (await call("profile"))["text"]

    period = {"since": "2025-03-03", "until": "2025-03-03"}
    assert "budget" in (await found("list_commitments", what="open_promises", **period))[0]
    [decision] = (await call("list_commitments", what="decisions", **period))["memories"]
    assert await found("read_conversation", memory_id=decision["id"]) == [
        message["content"] for message in TEAM["conversation_list"]
    ]
    while importer.returncode is None:
        await call("remember", text="Prefers window seats.")
        await asyncio.sleep(0.05)
    assert b"104 added" in (await importer.communicate())[0]
    assert "peanut" in " ".join(await found("recall", query="What am I allergic to?"))

    assert "I keep bees." not in await found("recall", query="bees", user_id="ben")
    assert (await call("forget", memory_ids=[light["memory_id"]]))["memory_ids"] == [light["memory_id"]]
    refused = await client.call_tool("read_conversation", {"memory_id": light["memory_id"]})
    assert refused.is_error
    assert "no memory" in refused.content[0].text


@pytest.fixture
def keep(sqlite_file):
    with Threadkeep(sqlite_file) as keep:
        keep.import_chat(TEAM, "group_chat")
        keep.add_note("I keep bees.", user_id="ben")
        yield keep


def test_over_stdio_beside_an_import(keep, sqlite_file):
    async def main():
        arguments = [*THREADKEEP[1:], "mcp", "--user", "ada", "--db", sqlite_file]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            await use_every_tool(client, sqlite_file)

    asyncio.run(main())


def test_over_http_beside_an_import(keep, url, sqlite_file):
    async def main():
        async with (
            httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {keep.create_key(user_id='ada')}"}, timeout=60
            ) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            await use_every_tool(client, sqlite_file)

    asyncio.run(main())


def test_over_http_it_needs_a_key_and_an_end_user(keep, http):
    def profile(**headers):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "profile"}}
        return http.post("/mcp", json=call, headers={"Accept": "application/json, text/event-stream"} | headers)

    keep.add_note("I live in Ghent.", user_id="ben")
    key, other = keep.create_key(), keep.create_key(tenant="other")

    assert profile(**{"X-End-User-ID": "ben"}).status_code == 401
    assert profile(**{"X-API-Key": key}).status_code == 400
    assert "Ghent" in profile(**{"X-API-Key": key, "X-End-User-ID": "ben"}).text
    assert "Ghent" not in profile(**{"X-API-Key": other, "X-End-User-ID": "ben"}).text
