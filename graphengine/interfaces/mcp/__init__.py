"""The MCP server. docs/mcp.md is its manual."""

from graphengine.interfaces.mcp.server import create_app, create_server

__all__ = ["create_app", "create_server"]
