"""The list that every listing returns."""

from typing import TypeVar

from graphengine.model.base import Record

R = TypeVar("R", bound=Record)


class Rows(list[R]):
    """A list of records."""
