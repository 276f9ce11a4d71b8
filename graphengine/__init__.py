"""A bi-temporal knowledge graph: text in, answers as of any time out.

The names here are the public API. All modules below are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from graphengine.errors import (
    AmbiguousNameError,
    ConflictError,
    EmbedderMismatchError,
    GraphEngineError,
    InputError,
    LimitError,
    ModelError,
    NotFoundError,
    StoreError,
    StoreFormatError,
    StoreUnavailableError,
    WaitTimeoutError,
)
from graphengine.ingest.retention import Erasure
from graphengine.interfaces.notebook import tables as _tables  # noqa: F401 (registers displays)
from graphengine.language.embedding import SentenceTransformerEmbedder
from graphengine.language.protocols import Embedder, Extractor, Reading
from graphengine.language.times import find_period
from graphengine.memory import Memory
from graphengine.model.claims import Mention, Statement
from graphengine.model.episodes import Episode
from graphengine.model.facts import Entity, Fact
from graphengine.model.ontology import Ontology, Relation
from graphengine.model.periods import Period
from graphengine.model.rows import Rows
from graphengine.retrieve.answers import Answer
from graphengine.retrieve.context import Context
from graphengine.retrieve.history import Change, Explanation, Source
from graphengine.retrieve.listing import Failure, Status
from graphengine.retrieve.search import Passage, SearchResult

if TYPE_CHECKING:
    from graphengine.async_memory import AsyncMemory
    from graphengine.importers.report import ImportProblem, ImportReport
    from graphengine.interfaces.notebook.explorer import Explorer, explore
    from graphengine.language.llm import LLMExtractor
    from graphengine.transfer import copy

__all__ = [
    "AmbiguousNameError",
    "Answer",
    "AsyncMemory",
    "Change",
    "ConflictError",
    "Context",
    "Embedder",
    "EmbedderMismatchError",
    "Entity",
    "Episode",
    "Erasure",
    "Explanation",
    "Explorer",
    "Extractor",
    "Fact",
    "Failure",
    "GraphEngineError",
    "ImportProblem",
    "ImportReport",
    "InputError",
    "LLMExtractor",
    "LimitError",
    "Memory",
    "Mention",
    "ModelError",
    "NotFoundError",
    "Ontology",
    "Passage",
    "Period",
    "Reading",
    "Relation",
    "Rows",
    "SearchResult",
    "SentenceTransformerEmbedder",
    "Source",
    "Statement",
    "Status",
    "StoreError",
    "StoreFormatError",
    "StoreUnavailableError",
    "WaitTimeoutError",
    "copy",
    "explore",
    "find_period",
]

# Imported on first use, to keep start-up short.
_LAZY = {
    "AsyncMemory": "async_memory",
    "copy": "transfer",
    "explore": "interfaces.notebook.explorer",
    "Explorer": "interfaces.notebook.explorer",
    "ImportProblem": "importers.report",
    "ImportReport": "importers.report",
    "LLMExtractor": "language.llm",
}


def __dir__() -> list[str]:
    return __all__


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'graphengine' has no attribute {name!r}")
        return getattr(import_module(f"graphengine.{_LAZY[name]}"), name)
