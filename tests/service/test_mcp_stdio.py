import inspect
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from graphengine import Memory
from tests.service.servers import FAKE, REAL, ROOT
from tests.service.tool_calls import called, check_february, refused
from tests.service.with_fakes import FakeMemory


def client_of(folder, *flags, program=FAKE, **options):
    arguments = [*program, "mcp", "--db", str(folder / "memory.db"), *flags]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=ROOT, env=dict(os.environ)
    )
    return Client(server, **options)


@pytest.mark.anyio
async def test_the_february_example_with_the_real_models(tmp_path):
    async with client_of(tmp_path, program=REAL, mode="legacy") as client:
        await check_february(client)


@pytest.mark.anyio
async def test_the_tools(tmp_path):
    with FakeMemory(tmp_path / "memory.db", space="team") as team:
        team.add("holds Bo lives_in Bern")
    async with client_of(tmp_path, "--space", "ada", "--also", "team") as client:
        await check_descriptions(client)
        await check_adding_reading_and_forgetting(client)
        found = await called(client, "search", query="Bo", spaces=["team"])
        assert "Bern" in [fact["object"] for fact in found["facts"]]
        assert "--also" in await refused(client, "search", query="Bo", spaces=["private"])
        assert "as_of" in await refused(client, "ask", question="Who?", asof="2020")
        assert "blorp" in await refused(client, "ask", question="Who?", as_of="blorp")
        assert "limit" in await refused(client, "search", query="Bo", limit=0)
        assert "empty" in await refused(client, "add", text=" ")
        assert "nothing" in await refused(client, "forget", episode_id="nothing")


async def check_descriptions(client):
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    hints = {name: tool.annotations for name, tool in tools.items()}
    reads = {"ask", "search", "context", "timeline"}
    assert tools.keys() == reads | {"add", "forget"}
    assert {name for name in tools if hints[name].read_only_hint} == reads
    assert {name for name in tools if hints[name].destructive_hint} == {"forget"}
    for name, tool in tools.items():
        arguments = tool.input_schema["properties"]
        assert arguments.keys() <= inspect.signature(getattr(Memory, name)).parameters.keys()
        assert tool.description and tool.output_schema
        assert all(one["description"] for one in arguments.values())


async def check_adding_reading_and_forgetting(client):
    await called(client, "add", text="starts Ada lives_in Oslo from 2020-03", at="2020-04-01")
    added = await called(client, "add", text="starts Ada lives_in Riga from 2023-05", id="2023")
    assert added == {"id": "2023"}
    answer = await called(client, "ask", question="Where does Ada live?", as_of="2021")
    assert answer["values"] == ["Oslo"]
    first = await called(client, "timeline", subject="Ada", limit=1)
    last = await called(client, "timeline", subject="Ada", offset=first["next_offset"])
    assert [fact["object"] for fact in first["facts"] + last["facts"]] == ["Oslo", "Riga"]
    assert last["next_offset"] is None
    block = await client.call_tool("context", {"query": "Ada", "max_tokens": 200})
    assert "Riga" in block.content[0].text == block.structured_content["text"]
    for dry_run in (True, False):
        erasure = await called(client, "forget", episode_id="2023", dry_run=dry_run)
        assert [fact["object"] for fact in erasure["reopened"]] == ["Oslo"]
    assert "Riga" not in json.dumps(await called(client, "search", query="Riga"))


def test_no_model_loads_before_a_tool_is_called_and_stdout_is_the_protocols(tmp_path):
    db, log = tmp_path / "memory.db", tmp_path / "log"
    with FakeMemory(db, worker=False) as memory, log.open("w") as stderr:
        memory.add("holds Ada lives_in Oslo")
        command = [sys.executable, *FAKE, "mcp", "--db", str(db)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        # With a buffer, what a library prints would come out as the process ends.
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}
        with subprocess.Popen(command, cwd=ROOT, text=True, env=buffered, **pipes) as process:

            def send(**message):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)

            def result_of(method, **params):
                send(id=method, method=method, params=params)
                return json.loads(process.stdout.readline())["result"]

            me = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
            hello = result_of("initialize", protocolVersion="2025-06-18", **me)
            assert hello["serverInfo"]["name"] == "graphengine"
            send(method="notifications/initialized")
            assert len(result_of("tools/list")["tools"]) == 6
            assert memory.status().pending == 1
            assert "Oslo" in json.dumps(result_of("tools/call", name="timeline", arguments={}))
            question = {"question": "unreadable zebra"}
            assert result_of("tools/call", name="ask", arguments=question)["isError"]
            assert process.communicate(timeout=60)[0] == ""
    assert process.returncode == 0
    assert "Loading the extractor" in log.read_text() and "zebra" not in log.read_text()
