"""Pages through all of a space's rows of one type, in the order of their keys."""

from collections.abc import Callable
from functools import partial

from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode, Vector
from graphengine.model.facts import Evidence, Fact, Link
from graphengine.stores.neo4j import records
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import Row


def dump(
    scope: Scope, kind: type[Row], after: str | None, limit: int
) -> tuple[list[Row], str | None]:
    """A cursor is a key without the space's part, so none can lead into another space."""
    statement, read = _reading(scope.name, kind)
    space = scope.keys.space
    rows = scope.query(statement, after=space + (after or ""), limit=row_limit(limit + 1))
    page = rows[:limit]
    cursor = page[-1][0].removeprefix(space) if page and len(rows) > limit else None
    return [read(*row[1:]) for row in page], cursor


def _reading(space: str, kind: type[Row]) -> tuple[str, Callable[..., Row]]:
    def page(columns: str) -> str:
        return cypher("rows.page", label=records.label_of(kind), columns=cypher(columns))

    if kind is Vector:
        return cypher("chunks.vector_page"), records.read_vector
    if kind is Episode:
        return page("episodes.columns"), partial(records.read_episode, space)
    if kind is Fact:
        return cypher("facts.page"), partial(records.read_version, Fact, space=space)
    if issubclass(kind, Claim | Link | Evidence):
        return page("rows.version"), partial(records.read_version, kind)
    return page("rows.record"), partial(records.read, kind)
