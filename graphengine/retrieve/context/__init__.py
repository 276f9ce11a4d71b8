"""Blocks of text for an LLM's prompt: dated, cited, and within a budget of tokens."""

from graphengine.retrieve.context.block import Context
from graphengine.retrieve.context.selection import context, profile

__all__ = ["Context", "context", "profile"]
