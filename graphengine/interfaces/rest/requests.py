"""Query strings and bodies. Fields have the names of the library's arguments."""

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from graphengine.model.episodes import Role
from graphengine.retrieve.history import Axis

_TIMES = "ISO 8601 at any precision, or a phrase such as 'last March'."
_AsOf = Annotated[str | None, Field(description=f"What was true then. {_TIMES}")]
_KnownAt = Annotated[str | None, Field(description=f"What was known then. {_TIMES}")]
_Now = Annotated[str | None, Field(description="What relative phrases resolve against.")]
_Limit = Annotated[int, Field(ge=1, le=1000)]
_Hops = Annotated[int, Field(ge=1, le=6)]
_Tokens = Annotated[int, Field(ge=0, le=200_000)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Arguments(BaseModel):
    # A mistyped `as_of` that was ignored would give today's answer with no warning.
    model_config = ConfigDict(extra="forbid")

    def keywords(self) -> dict[str, Any]:
        return dict(self)


# For a route with no options, so that `?dry_run=true` is refused and not ignored.
NoQuery = Annotated[Arguments, Query()]


class Waiting(Arguments):
    wait: float = Field(
        0, ge=0, le=300, description="Seconds to wait for the space's queued episodes to be read."
    )

    def keywords(self) -> dict[str, Any]:
        # The server waits for the whole queue, since another process may have filled it.
        return dict(self) | {"wait": 0}


class FlushQuery(Arguments):
    timeout: float = Field(60, ge=0, le=300)


class Paged(Arguments):
    limit: _Limit = 100
    offset: int = Field(0, ge=0, le=2**30)

    def keywords(self) -> dict[str, Any]:
        # One row more shows whether there is another page.
        return super().keywords() | {"limit": self.limit + 1}


class KnownQuery(Waiting):
    known_at: _KnownAt = None


class MomentQuery(KnownQuery):
    as_of: _AsOf = None


class TimelineQuery(Paged, KnownQuery):
    subject: str | None = None
    relation: str | None = None
    object: str | None = None


class FactsQuery(TimelineQuery):
    as_of: _AsOf = None
    now: _Now = None


class EpisodesQuery(Paged):
    thread: str | None = None
    speaker: str | None = None
    role: Role | None = None
    source: str | None = None
    since: str | None = None
    until: str | None = None
    known_at: _KnownAt = None
    newest_first: bool = False


class EntitiesQuery(Paged, KnownQuery):
    name: str | None = None
    type: str | None = None


class ChangesQuery(Paged, KnownQuery):
    since: str = Field(examples=["2025"])
    until: str | None = None
    axis: Axis = "system"


class NeighboursQuery(MomentQuery):
    entity: str
    hops: _Hops = 1
    relations: list[str] | None = None
    limit: _Limit = 100


class PathsQuery(MomentQuery):
    source: str
    target: str
    max_hops: _Hops = 3
    limit: _Limit = 10


class ProfileQuery(MomentQuery):
    entity: str
    max_tokens: _Tokens = 300
    now: _Now = None


class ExportQuery(MomentQuery):
    format: Literal["archive", "csv", "graphml"] = "archive"
    about: str | None = None


class DryRunQuery(Arguments):
    dry_run: bool = False


class Inquiry(Arguments):
    as_of: _AsOf = None
    known_at: _KnownAt = None
    now: _Now = None
    speaker: str | None = Field(None, description="Who 'I' means.")
    spaces: list[str] = Field([], max_length=32, description="Other spaces to read as well.")


class AskRequest(Inquiry):
    model_config = ConfigDict(json_schema_extra={"examples": [{"question": "Where do I live?"}]})

    question: str
    reader: bool = True


class _Retrieval(Inquiry):
    model_config = ConfigDict(json_schema_extra={"examples": [{"query": "moving house"}]})

    query: str
    where: dict[str, Any] | None = None
    rerank: bool = False
    diversity: _Share = 0
    recency: _Share = 0


class SearchRequest(_Retrieval):
    limit: _Limit = 10
    legs: list[str] | None = None


class ContextRequest(_Retrieval):
    max_tokens: _Tokens = 1000


class MessagesRequest(Arguments):
    messages: list[dict[str, Any]] = Field(examples=[[{"role": "user", "content": "Hello."}]])
    thread: str | None = None
    speaker: str | None = None
    at: str | None = None


class MergeRequest(Arguments):
    entity: str
    into: str


class UnmergeRequest(Arguments):
    name: str


class EraseRequest(Arguments):
    thread: str | None = None
    entity: str | None = None
    older_than: str | None = Field(None, description=_TIMES)
    text_only: bool = False


class RetryQuery(Arguments):
    episode_id: str | None = None
