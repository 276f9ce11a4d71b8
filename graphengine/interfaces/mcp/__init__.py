"""The MCP server. docs/mcp.md is its manual."""

from graphengine.interfaces.mcp.server import create_app, serve_stdio

__all__ = ["create_app", "serve_stdio"]
