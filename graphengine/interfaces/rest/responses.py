"""The bodies that are not the library's own records."""

from collections.abc import Sequence
from typing import Generic, Literal, Self, TypeVar

from pydantic import BaseModel

from graphengine.interfaces.rest.requests import Paged
from graphengine.retrieve.listing import Failure

T = TypeVar("T")


class Items(BaseModel, Generic[T]):
    items: Sequence[T]


class Page(Items[T], Generic[T]):
    """`next_offset` is the `offset` of the next page, or null on the last."""

    next_offset: int | None

    @classmethod
    def of(cls, rows: Sequence[T], query: Paged) -> Self:
        following = query.offset + query.limit if len(rows) > query.limit else None
        return cls(items=rows[: query.limit], next_offset=following)


class Recorded(BaseModel):
    """The id of the episode that records the write."""

    id: str


class Receipt(BaseModel):
    """The episodes are stored. `state` says whether they are known to have been read too."""

    state: Literal["queued", "done", "failed"]
    failures: list[Failure] = []


class Added(Receipt, Recorded):
    """The episode is stored. `state` says whether it is known to have been read too."""


class AddedMany(Receipt):
    ids: list[str]


class Queued(BaseModel):
    queued: int


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Fault(BaseModel):
    """`code` is stable. `message` names the cause and the fix."""

    code: str
    message: str


class Refusal(BaseModel):
    error: Fault
