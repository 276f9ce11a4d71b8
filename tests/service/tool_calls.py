"""Calls through the official MCP client."""

from tests.service.servers import ANSWERS, FEBRUARY


async def called(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refused(client, tool, **arguments):
    """The message that the model would read."""
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


async def check_february(client):
    for episode in FEBRUARY:
        await called(client, "add", **episode)
    for question, values in ANSWERS.items():
        assert (await called(client, "ask", question=question, wait=120))["values"] == values
