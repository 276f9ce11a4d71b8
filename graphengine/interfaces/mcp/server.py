"""The server, on the official SDK, for stdio and for streamable HTTP."""

import inspect
from collections.abc import Collection
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from starlette.types import ASGIApp

from graphengine.errors import GraphEngineError
from graphengine.interfaces.mcp.callers import Callers
from graphengine.interfaces.mcp.tools import Tools
from graphengine.interfaces.service.guard import Guard
from graphengine.interfaces.service.policy import Policy
from graphengine.interfaces.service.queues import Queues
from graphengine.memory import Memory

_INSTRUCTIONS = (
    "A long-term memory that knows when things were true. Call `context` before replying when "
    "earlier conversations may matter, and `add` with the user's own words when they say something "
    "worth keeping. Use `ask` for one fact, now or in the past, and `timeline` for its history."
)
_READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_ERASES = _ADDS.model_copy(update={"destructive_hint": True, "idempotent_hint": True})
_TOOLS = {
    "add": ("Remember", _ADDS),
    "ask": ("Ask the memory", _READS),
    "search": ("Search the memory", _READS),
    "context": ("Recall context", _READS),
    "timeline": ("Show a history", _READS),
    "forget": ("Erase an episode", _ERASES),
}


class _Server(MCPServer[Any]):
    def __init__(self, callers: Callers, queues: Queues) -> None:
        super().__init__(
            "graphengine",
            instructions=_INSTRUCTIONS,
            version=version("graphengine"),
            log_level=None,
            subscriptions=False,
        )
        self._callers, self._queues = callers, queues
        tools = Tools(callers, queues)
        self._arguments: dict[str, list[str]] = {}
        for name, (title, hints) in _TOOLS.items():
            tool = getattr(tools, name)
            self.add_tool(tool, title=title, description=inspect.getdoc(tool), annotations=hints)
            self._arguments[name] = list(inspect.signature(tool).parameters)[1:]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        known = self._arguments.get(name)
        # The SDK would drop them, and a mistyped `as_of` would give today's answer.
        if known and (unknown := sorted(arguments.keys() - known)):
            raise ToolError(f"`{name}` has no argument {unknown[0]!r}. Use {', '.join(known)}.")
        try:
            assert context is not None
            async with self._queues.turn(self._callers.resolve(context)[1]):
                return await super().call_tool(name, arguments, context)
        except (GraphEngineError, UnexpectedToolError) as error:
            # The SDK hides the message of any other error, but ours tell the model what to do.
            cause = error.__cause__ if isinstance(error, UnexpectedToolError) else error
            if isinstance(cause, GraphEngineError):
                raise ToolError(str(cause)) from None
            raise


def create_server(memory: Memory, policy: Policy, also: Collection[str] = ()) -> MCPServer[Any]:
    return _Server(Callers(memory, also), Queues(memory, policy.max_queue))


def create_app(memory: Memory, policy: Policy, also: Collection[str] = ()) -> ASGIApp:
    """With no sessions, each request stands on its own key, and any replica can answer it."""
    app = create_server(memory, policy, also).streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=policy.max_body,
        # The guard checks Host and Origin.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return Guard(app, policy)
