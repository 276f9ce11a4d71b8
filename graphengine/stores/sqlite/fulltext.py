"""The full-text index, which says in which chunks a term occurs."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from graphengine.stores.sqlite.sql import Scope


@lru_cache(maxsize=1 << 15)
def _token(space: int, term: str) -> str:
    """A hash, so that any term matches exactly, and a space has postings of its own."""
    return blake2b(f"{space}:{term}".encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def _rows(scope: Scope, chunks: Iterable[tuple[int, Iterable[str]]]) -> list[tuple[int, str]]:
    space = scope.number
    return [(number, " ".join([_token(space, term) for term in terms])) for number, terms in chunks]


def add(scope: Scope, chunks: Iterable[tuple[int, Iterable[str]]]) -> None:
    scope.connection.executemany(
        "INSERT INTO chunk_index (rowid, tokens) VALUES (?, ?)", _rows(scope, chunks)
    )


def remove(scope: Scope, chunks: Iterable[tuple[int, Iterable[str]]]) -> None:
    scope.connection.executemany(
        "INSERT INTO chunk_index (chunk_index, rowid, tokens) VALUES ('delete', ?, ?)",
        _rows(scope, chunks),
    )


def occurrences(scope: Scope, term: str) -> str:
    """A chunk's number for each time that the term occurs in it, with commas between."""
    (numbers,) = scope.connection.execute(
        "SELECT group_concat(doc) FROM postings WHERE term = ?", (_token(scope.number, term),)
    ).fetchone()
    return numbers or ""
