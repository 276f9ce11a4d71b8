"""Statements from text, on spaCy's dependency parse.

segments → words → pieces → parser → finding → handovers, attributes, frames, events → revisions
"""

from graphengine.language.extraction.extractor import ParseExtractor

__all__ = ["ParseExtractor"]
