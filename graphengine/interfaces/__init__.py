"""Thin layers over `Memory`: the command line, REST, MCP and notebooks."""
