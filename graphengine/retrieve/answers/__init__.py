"""Answers to questions: from the graph, or from what a reader finds in the episodes."""

from graphengine.retrieve.answers.asking import ask
from graphengine.retrieve.answers.result import Answer

__all__ = ["Answer", "ask"]
