"""The server, on the official SDK, for stdio and for streamable HTTP."""

import inspect
import os
import sys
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
from graphengine.interfaces.service.logs import log_event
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
    def __init__(
        self, memory: Memory, policy: Policy, also: Collection[str], starts_worker: bool = False
    ) -> None:
        super().__init__(
            "graphengine",
            instructions=_INSTRUCTIONS,
            version=version("graphengine"),
            log_level=None,
            subscriptions=False,
        )
        self._memory, self._starts_worker = memory, starts_worker
        self._callers, self._queues = Callers(memory, also), Queues(memory, policy.max_queue)
        tools = Tools(self._callers, self._queues)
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
        if self._starts_worker:
            self._memory._session.worker.turn_on(self._memory.space)
        try:
            assert context is not None
            async with self._queues.turn(self._callers.resolve(context)[1]):
                return await super().call_tool(name, arguments, context)
        except (GraphEngineError, UnexpectedToolError) as error:
            # The SDK hides the message of any other error, but ours tell the model what to do.
            cause = error.__cause__ if isinstance(error, UnexpectedToolError) else error
            if isinstance(cause, GraphEngineError):
                raise ToolError(str(cause)) from None
            log_event("A tool failed.", cause or error, tool=name)
            raise ToolError(f"`{name}` failed in the server. Its log has the place.") from None


def serve_stdio(
    memory: Memory, policy: Policy, also: Collection[str], *, starts_worker: bool
) -> None:
    """The first tool call starts the worker: a queue left from before would load the models."""
    try:
        _Server(memory, policy, also, starts_worker).run()
    finally:
        # The SDK sends stray output to stderr only while it runs. Some may still be in a buffer,
        # and the worker has yet to finish its batch.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def create_app(memory: Memory, policy: Policy, also: Collection[str] = ()) -> ASGIApp:
    """With no sessions, each request stands on its own key, and any replica can answer it."""
    app = _Server(memory, policy, also).streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=policy.max_body,
        # The guard checks Host and Origin.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return Guard(app, policy)
