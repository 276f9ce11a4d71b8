import json
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.service.servers import REAL, running
from tests.service.tool_calls import called, check_february, refused

pytestmark = pytest.mark.anyio
WRITES = {"add": {"text": "Hello."}, "forget": {"episode_id": "kept"}}
QUERIES = {"ask": {"question": "Who?"}, "search": {"query": "x"}, "context": {"query": "x"}}
READS = QUERIES | {"timeline": {}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("mcp"), "mcp", "--http") as started:
        yield started


@asynccontextmanager
async def connected(server, key=None, space=None, **options):
    url = server.url + (f"?space={space}" if space else "")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=300, trust_env=False, verify=False) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


def status_of(server, key=None, **headers):
    """Of a bare call of `add`."""
    call = {"name": "add", "arguments": WRITES["add"]}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    headers["Accept"] = "application/json, text/event-stream"
    with server.client(key) as client:
        return client.post(server.url, json=body, headers=headers).status_code


async def test_the_february_example_with_the_real_models(tmp_path):
    with running(tmp_path, "mcp", "--http", program=REAL) as server:
        async with connected(server, server.key("mara")) as client:
            await check_february(client)


def test_no_key_and_a_revoked_key_are_refused(server, space):
    key = server.key(space)
    assert (status_of(server), status_of(server, key)) == (401, 200)
    server.keys.revoke(key)
    assert status_of(server, key) == 401


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_a_read_key_is_refused_on_every_write(server, space, mode):
    async with connected(server, server.key(space), mode=mode) as client:
        await called(client, "add", text="Keep this.", id="kept")
    async with connected(server, server.key(space, write=False), mode=mode) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == {*WRITES, *READS}
        for tool, arguments in WRITES.items():
            assert "can only read" in await refused(client, tool, **arguments)
        found = {tool: await called(client, tool, **READS[tool]) for tool in READS}
        assert [one["text"] for one in found["search"]["passages"]] == ["Keep this."]


async def test_another_spaces_key_is_refused_by_every_tool(server, space):
    key = server.key(f"{space}-other")
    async with connected(server, key, space) as client:
        for tool, arguments in (WRITES | READS).items():
            assert "no access" in await refused(client, tool, **arguments)
    async with connected(server, key) as client:
        for tool, arguments in QUERIES.items():
            assert "no access" in await refused(client, tool, **arguments, spaces=[space])


async def test_the_url_chooses_among_a_keys_spaces(server, space):
    other = f"{space}-team"
    key = server.key(space, other)
    async with connected(server, key) as client:
        assert "?space=" in await refused(client, "timeline")
    async with connected(server, key, other) as client:
        await called(client, "add", text="holds Ada lives_in Oslo")
    async with connected(server, key, space) as client:
        assert (await called(client, "timeline"))["facts"] == []
        answer = await called(client, "ask", question="Where does Ada live?", spaces=[other])
        assert answer["values"] == ["Oslo"]


async def test_logs_hold_no_users_text(server):
    key = server.key("zebra")
    async with connected(server, key, "zebra") as client:
        await called(client, "add", text="unreadable zebra")
        assert "zebra" not in await refused(client, "ask", question="unreadable zebra")
        await refused(client, "search", query="zebra", limit="zebra")
        await refused(client, "zebra")
    with server.client(key) as client:
        client.post(server.url, json={"zebra": "zebra"})
    assert "zebra" not in server.log and key not in server.log
    assert "RuntimeError" in [json.loads(line).get("error") for line in server.log.splitlines()]


async def test_without_keys_there_is_one_space_and_no_other_site(tmp_path):
    with running(
        tmp_path, "mcp", "--http", "--max-queue", "1", "--no-worker", keys=False
    ) as server:
        assert status_of(server, Origin="https://site.example") == 403
        assert status_of(server, Host="site.example") == 403
        async with connected(server, space="other") as client:
            assert "--keys" in await refused(client, "timeline")
        async with connected(server, mode="legacy") as client:
            await called(client, "add", text="One.")
            assert "limit is 1" in await refused(client, "add", text="Two.")
            server.process.terminate()
            assert await anyio.to_thread.run_sync(server.process.wait, 60) == 0
