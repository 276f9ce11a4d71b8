"""From a request's path to a memory that its caller may use."""

from collections.abc import AsyncIterator
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, Path, Request
from fastapi.security import HTTPBearer
from starlette.convertors import Convertor, register_url_convertor

from graphengine.interfaces.service.access import Grant
from graphengine.interfaces.service.guard import grant_of
from graphengine.interfaces.service.queues import Queues
from graphengine.memory import Memory


class _Escaped(Convertor[str]):
    """Any text as one percent-encoded segment. The library refuses what is not UTF-8."""

    regex = "[^/]*"

    def convert(self, value: str) -> str:
        return unquote(value, errors="surrogateescape")

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("escaped", _Escaped())
SPACE = "/v1/spaces/{space:escaped}"
_Space = Annotated[str, Path(description="The space's name: any text, percent-encoded.")]
# The guard checks the key. This only declares it in the OpenAPI document.
_BEARER = HTTPBearer(scheme_name="key", auto_error=False)


async def _caller(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Grant:
    return grant_of(request)


async def _queues(request: Request) -> Queues:
    queues: Queues = request.app.state.queues
    return queues


Caller = Annotated[Grant, Depends(_caller)]
SpaceQueues = Annotated[Queues, Depends(_queues)]


async def _readable(
    space: _Space, caller: Caller, queues: SpaceQueues, request: Request
) -> AsyncIterator[Memory]:
    caller.require_read([space])
    async with queues.turn(space):
        yield request.app.state.memory.in_space(space)


Readable = Annotated[Memory, Depends(_readable, scope="function")]


async def _writable(memory: Readable, caller: Caller) -> Memory:
    caller.require_write(memory.space)
    return memory


Writable = Annotated[Memory, Depends(_writable)]
