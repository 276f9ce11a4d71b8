"""The `graphengine` command. docs/cli.md is its manual."""

from graphengine.interfaces.cli.running import main

__all__ = ["main"]
