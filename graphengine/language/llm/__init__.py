"""An optional extractor that asks a chat model behind an OpenAI-compatible endpoint."""

from graphengine.language.llm.extractor import LLMExtractor

__all__ = ["LLMExtractor"]
