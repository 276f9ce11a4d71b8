"""Reads episodes, and turns an episode filter into Cypher."""

from collections.abc import Collection
from typing import Any

from graphengine.model.episodes import Episode
from graphengine.model.periods import Period
from graphengine.stores.neo4j.keys import ID_KEY_LENGTH, Keys, sortable, tag
from graphengine.stores.neo4j.records import known_micros, read_episode
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.protocol import EpisodeFilter

_KEYED = ("ids", "threads", "sources")
_PLAIN = ("kinds", "speakers", "speaker_ids", "roles")
_PERIODS = ("said", "as_of")


class EpisodeSelection:
    """A filter as the index to enter by, the conditions left to check, and the map `$e`."""

    def __init__(self, keys: Keys, where: EpisodeFilter) -> None:
        given: dict[str, Any] = {}
        for names, convert in ((_KEYED, keys.each), (_PLAIN, list), (_PERIODS, _bounds)):
            given |= {n: convert(v) for n in names if (v := getattr(where, n)) is not None}
        if where.known_at is not None:
            given["known_at"] = True
        if where.metadata:
            given["metadata"] = [
                [tag(key, value) for value in values] for key, values in where.metadata.items()
            ]
        first, last = map(sortable, (where.said or Period()).bounds)
        self._given = given
        self.values = given | {"known": known_micros(where.known_at), "first": first, "last": last}
        if where.ids is not None:
            self._entry, self._served = "by_id", {"ids"}
        elif where.sources is not None:
            self._entry, self._served = "by_source", {"sources"}
        elif where.threads is not None and len(given["threads"]) == 1:
            self._entry, self._served = "by_thread", {"threads", "said"}
        elif where.threads is not None:
            self._entry, self._served = "by_threads", {"threads"}
        elif where.kinds is not None and "text" not in where.kinds:
            self._entry, self._served = "by_kind", {"kinds"}
            self.values["kind_keys"] = keys.each(where.kinds)
        elif where.as_of is not None and where.said is None:
            self._entry, self._served = "by_as_of", {"as_of"}
            self.values |= {"said_by": sortable(where.as_of.bounds[1]), "id_length": ID_KEY_LENGTH}
        else:
            self._entry, self._served = "by_time", {"said"}

    @property
    def conditions(self) -> str:
        """All of them, for an episode that was found some other way."""
        return _conditions(self._given)

    def statement(self, name: str, **fillings: str) -> str:
        return cypher(
            name,
            entry=cypher(f"episodes.{self._entry}"),
            conditions=_conditions([name for name in self._given if name not in self._served]),
            order="thread_place" if self._entry == "by_thread" else "place",
            **fillings,
        )


def _bounds(period: Period) -> list[int]:
    return list(period.bounds)


def _conditions(names: Collection[str]) -> str:
    return "\n".join(cypher(f"episodes.if_{name}") for name in names)


def episodes(
    scope: Scope, where: EpisodeFilter, limit: int | None, offset: int, newest_first: bool
) -> list[Episode]:
    chosen = EpisodeSelection(scope.keys, where)
    statement = chosen.statement("episodes.list", direction="DESC" if newest_first else "ASC")
    rows = scope.query(statement, e=chosen.values, limit=row_limit(limit), offset=row_limit(offset))
    return [read_episode(scope.name, *row) for row in rows]


def count_episodes(scope: Scope, where: EpisodeFilter) -> int:
    chosen = EpisodeSelection(scope.keys, where)
    return int(scope.query(chosen.statement("episodes.count"), e=chosen.values)[0][0])


def surroundings(
    scope: Scope, episode_ids: Collection[str], before: int, after: int, where: EpisodeFilter
) -> dict[str, tuple[list[Episode], list[Episode]]]:
    chosen = EpisodeSelection(scope.keys, where)
    rows = scope.query(
        cypher("episodes.surroundings", conditions=chosen.conditions),
        keys=scope.keys.each(episode_ids),
        e=chosen.values,
        before=row_limit(before),
        after=row_limit(after),
    )
    # Neighbours are often shared, and are read once.
    seen: dict[str, Episode] = {}

    def each(found: list[list[str]]) -> list[Episode]:
        for record, text in found:
            if record and record not in seen:
                seen[record] = read_episode(scope.name, record, text)
        return [seen[record] for record, _ in found if record]

    return {id_: (each(earlier[::-1]), each(later)) for id_, earlier, later in rows}
