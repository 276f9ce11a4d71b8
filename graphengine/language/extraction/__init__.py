"""Statements from text, on spaCy's dependency parse.

segments → pieces → parser → clauses → frames, attributes, roles, events → revisions
"""

from graphengine.language.extraction.extractor import ParseExtractor

__all__ = ["ParseExtractor"]
