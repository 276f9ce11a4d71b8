"""Answers to questions: from the graph, or from a reader whose proposals pass through a timeline."""

from graphengine.retrieve.answers.asking import ask
from graphengine.retrieve.answers.result import Answer

__all__ = ["Answer", "ask"]
