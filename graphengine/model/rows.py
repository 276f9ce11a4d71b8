"""The list that every listing returns, and its conversions to pandas and NetworkX."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, TypeVar, get_args, get_origin

from graphengine.errors import InputError, needing_extra
from graphengine.model.base import Record, html_of
from graphengine.model.facts import Fact

if TYPE_CHECKING:
    import networkx
    import pandas

R = TypeVar("R", bound=Record)
# Nanoseconds, pandas' classic unit, would only reach from 1677 to 2262.
_TIME = "datetime64[us, UTC]"


class Rows(list[R]):
    """A list of records, which a notebook shows as a table."""

    def to_pandas(self) -> "pandas.DataFrame":
        """A column for each field, with times in UTC. A change's fact is spread over columns."""
        with needing_extra("jupyter"):
            import pandas

        columns = {}
        for path, is_time in _columns(self._kind()):
            values = list(map(attrgetter(path), self))
            if is_time:
                values = [value and value.astimezone(UTC) for value in values]
            name = path.rpartition(".")[2]
            columns[name] = pandas.Series(values, dtype=_TIME if is_time else None)
        return pandas.DataFrame(columns)

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Facts as edges, keyed by id, between entities' names. Namesakes are "Name (id)"."""
        with needing_extra("jupyter"):
            import networkx

        facts = [row for row in self if isinstance(row, Fact)]
        if len(facts) < len(self):
            raise InputError(
                "Only facts make a graph. Call `to_networkx` on the result of `facts`, "
                "`timeline` or `neighbours`."
            )
        names = {f.subject_id: f.subject for f in facts} | {f.object_id: f.object for f in facts}
        bearers = Counter(names.values())
        nodes = {id: f"{name} ({id})" if bearers[name] > 1 else name for id, name in names.items()}
        graph = networkx.MultiDiGraph()
        graph.add_nodes_from((nodes[id], {"id": id, "name": name}) for id, name in names.items())
        graph.add_edges_from(
            (nodes[f.subject_id], nodes[f.object_id], f.id, dict(f)) for f in facts
        )
        return graph

    def _kind(self) -> type[Record]:
        """The type of its records. An empty list knows it if it was made as `Rows[Fact](…)`."""
        declared = get_args(getattr(self, "__orig_class__", None))
        return type(self[0]) if self else declared[0] if declared else Record

    def _repr_html_(self) -> str | None:
        return html_of(self)


def _columns(kind: type[Record]) -> Iterator[tuple[str, bool]]:
    """The path to each field, and whether it is a time. A class's own fields come first."""
    inherited = getattr(kind.__base__, "model_fields", ())
    for name in sorted(kind.model_fields, key=lambda name: name in inherited):
        hint = kind.model_fields[name].annotation
        if get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Record):
            yield from ((f"{name}.{path}", is_time) for path, is_time in _columns(hint))
        else:
            choices = (hint, *get_args(hint))
            plain = (get_args(one)[0] if get_origin(one) is Annotated else one for one in choices)
            yield name, datetime in plain
