"""What a caller can ask of a search, checked."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from graphengine.errors import InputError
from graphengine.model.episodes import Role
from graphengine.retrieve.view import View
from graphengine.stores.protocol import EpisodeFilter, Scalar

LEGS = ("embedding", "bm25", "graph", "time", "neighbours")
_FIELDS = ("speaker", "role", "thread", "source")
_LISTS = (list, tuple, set, frozenset)


@dataclass(frozen=True)
class SearchOptions:
    """`speaker` is who "I" means. `diversity` and `recency` run from 0 (off) to 1."""

    speaker: str | None = None
    limit: int = 10
    where: Mapping[str, Any] | None = None
    rerank: bool = False
    diversity: float = 0.0
    recency: float = 0.0
    legs: Collection[str] | None = None

    def __post_init__(self) -> None:
        check_count("limit", self.limit)
        if not isinstance(self.speaker, str | None):
            raise InputError(f"`speaker` is a name or a speaker's id, not {self.speaker!r:.60}.")
        for name, weight in (("diversity", self.diversity), ("recency", self.recency)):
            if not isinstance(weight, int | float) or not 0 <= weight <= 1:
                raise InputError(f"`{name}` must be a number from 0 to 1, not {weight!r}.")
        if self.legs is not None and not (
            isinstance(self.legs, _LISTS) and self.legs and all(leg in LEGS for leg in self.legs)
        ):
            raise InputError(f"`legs` must list some of {', '.join(LEGS)}, not {self.legs!r}.")
        _conditions(self.where)

    def uses(self, leg: str) -> bool:
        return self.legs is None or leg in self.legs

    def episodes(self, view: View) -> EpisodeFilter:
        """The episodes that this search may see."""
        return EpisodeFilter(known_at=view.known_at, as_of=view.as_of, **_conditions(self.where))

    def evidence(self, view: View) -> EpisodeFilter | None:
        """What a fact's evidence must pass, if anything."""
        if not self.where:
            return None
        return EpisodeFilter(known_at=view.known_at, **_conditions(self.where))


def check_count(name: str, value: object, least: int = 0) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InputError(f"`{name}` must be a whole number, {least} or more, not {value!r}.")


def _conditions(where: Mapping[str, Any] | None) -> dict[str, Any]:
    """`where` as the arguments of an `EpisodeFilter`."""
    if where is None:
        return {}
    if not isinstance(where, Mapping) or not isinstance(where.get("metadata", {}), Mapping):
        raise InputError(
            "`where` must be a mapping, such as {'role': 'user', 'metadata': {'topic': 'billing'}}."
        )
    loose = {key: value for key, value in where.items() if key not in (*_FIELDS, "metadata")}
    metadata = {**loose, **where.get("metadata", {})}
    return {
        **{f"{name}s": _field_values(name, where[name]) for name in _FIELDS if name in where},
        "metadata": {key: _values(key, value) for key, value in metadata.items()},
    }


def _values(key: object, given: object) -> list[Scalar]:
    values: list[Any] = list(given) if isinstance(given, _LISTS) else [given]
    if not isinstance(key, str) or not all(isinstance(value, Scalar) for value in values):
        raise InputError(
            f"`where` cannot match {key!r} against {given!r}. Give a text key, and text, a number, "
            "a boolean, None, or a list of those."
        )
    return values


def _field_values(name: str, given: object) -> list[Scalar]:
    values = _values(name, given)
    for value in values:
        if name == "role" and value not in get_args(Role):
            raise InputError(f"{value!r} is not a role. The roles are {', '.join(get_args(Role))}.")
        if not isinstance(value, str) and (name, value) != ("thread", None):
            raise InputError(f"In `where`, a {name} must be text, not {value!r}.")
    return values
