"""Search: legs gather a pool of passages, one score ranks it, and stale ones give way."""

from graphengine.retrieve.search.options import LEGS, SearchOptions
from graphengine.retrieve.search.results import Passage, SearchResult
from graphengine.retrieve.search.run import find_passages, search

__all__ = ["LEGS", "Passage", "SearchOptions", "SearchResult", "find_passages", "search"]
