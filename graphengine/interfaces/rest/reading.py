"""The routes that a read key may call."""

import io
import tempfile
from collections.abc import Iterator
from typing import IO, Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from graphengine.interfaces.rest import requests
from graphengine.interfaces.rest.responses import Items, Page
from graphengine.interfaces.rest.spaces import SPACE, Caller, Readable
from graphengine.interfaces.service.access import Grant
from graphengine.memory import Memory
from graphengine.model.episodes import Episode
from graphengine.model.facts import Entity, Fact
from graphengine.retrieve.answers import Answer
from graphengine.retrieve.context import Context
from graphengine.retrieve.history import Change, Explanation
from graphengine.retrieve.listing import Status
from graphengine.retrieve.search import SearchResult

router = APIRouter(tags=["Read"])
_Waiting = Annotated[requests.Waiting, Query()]
_EXPORTS = {
    "archive": ("application/x-ndjson", "jsonl"),
    "csv": ("text/csv", "csv"),
    "graphml": ("application/xml", "graphml"),
}


def _settled(memory: Memory, query: requests.Waiting) -> Memory:
    if query.wait:
        memory.flush(query.wait)
    return memory


def _opened(
    memory: Memory, caller: Grant, body: requests.Inquiry, query: requests.Waiting
) -> Memory:
    caller.require_read(body.spaces)
    for name in body.spaces:
        _settled(memory.in_space(name), query)
    return _settled(memory, query)


@router.post(f"{SPACE}/ask")
def ask(memory: Readable, caller: Caller, body: requests.AskRequest, query: _Waiting) -> Answer:
    """Short values with their sources. `values` is empty when nothing is known."""
    return _opened(memory, caller, body, query).ask(**body.keywords(), wait=0)


@router.post(f"{SPACE}/search")
def search(
    memory: Readable, caller: Caller, body: requests.SearchRequest, query: _Waiting
) -> SearchResult:
    """Facts and verbatim passages, best first."""
    return _opened(memory, caller, body, query).search(**body.keywords(), wait=0)


@router.post(f"{SPACE}/context")
def context(
    memory: Readable, caller: Caller, body: requests.ContextRequest, query: _Waiting
) -> Context:
    """A dated, cited block for an LLM's prompt, never over `max_tokens`."""
    return _opened(memory, caller, body, query).context(**body.keywords(), wait=0)


@router.get(f"{SPACE}/profile")
def profile(memory: Readable, query: Annotated[requests.ProfileQuery, Query()]) -> Context:
    """What holds about someone, as a compact block for a system prompt."""
    return _settled(memory, query).profile(**query.keywords())


@router.get(f"{SPACE}/facts")
def facts(memory: Readable, query: Annotated[requests.FactsQuery, Query()]) -> Page[Fact]:
    """The graph at one moment."""
    return Page[Fact].of(_settled(memory, query).facts(**query.keywords()), query)


@router.get(SPACE + "/facts/{id:escaped}")
def explain(
    memory: Readable, id: str, query: Annotated[requests.KnownQuery, Query()]
) -> Explanation:
    """A fact, why it is believed, and what ended it."""
    return _settled(memory, query).explain(id, **query.keywords())


@router.get(f"{SPACE}/timeline")
def timeline(memory: Readable, query: Annotated[requests.TimelineQuery, Query()]) -> Page[Fact]:
    """Every interval, in order."""
    return Page[Fact].of(_settled(memory, query).timeline(**query.keywords()), query)


@router.get(f"{SPACE}/changes")
def changes(memory: Readable, query: Annotated[requests.ChangesQuery, Query()]) -> Page[Change]:
    """What was learned (system time) or what began and ended (valid time), in order."""
    return Page[Change].of(_settled(memory, query).changes(**query.keywords()), query)


@router.get(f"{SPACE}/episodes")
def episodes(memory: Readable, query: Annotated[requests.EpisodesQuery, Query()]) -> Page[Episode]:
    """Episodes in the order in which they were said."""
    return Page[Episode].of(memory.episodes(**query.keywords()), query)


@router.get(SPACE + "/episodes/{id:escaped}")
def episode(memory: Readable, id: str, _: requests.NoQuery) -> Episode:
    """One episode, as it was given."""
    return memory.episode(id)


@router.get(f"{SPACE}/entities")
def entities(memory: Readable, query: Annotated[requests.EntitiesQuery, Query()]) -> Page[Entity]:
    """Entities by name; with `name`, those that it could mean."""
    return Page[Entity].of(_settled(memory, query).entities(**query.keywords()), query)


@router.get(f"{SPACE}/neighbours")
def neighbours(
    memory: Readable, query: Annotated[requests.NeighboursQuery, Query()]
) -> Items[Fact]:
    """The facts within so many hops of an entity, each valid at that time."""
    return Items[Fact](items=list(_settled(memory, query).neighbours(**query.keywords())))


@router.get(f"{SPACE}/paths")
def paths(memory: Readable, query: Annotated[requests.PathsQuery, Query()]) -> Items[list[Fact]]:
    """Chains of facts between two entities at one time, shortest first."""
    return Items[list[Fact]](items=_settled(memory, query).paths(**query.keywords()))


@router.get(
    f"{SPACE}/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type, _ in _EXPORTS.values()}}},
)
def export(memory: Readable, query: Annotated[requests.ExportQuery, Query()]) -> StreamingResponse:
    """An archive, the graph at a moment, or all that is held `about` one entity."""
    # Written out first, so that a failure is an error response and never a file cut short.
    file = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8", "backslashreplace", newline="")  # noqa: SIM115
    try:
        _settled(memory, query).export(file, **query.keywords())
    except BaseException:
        file.close()
        raise
    media_type, suffix = _EXPORTS[query.format]
    headers = {"Content-Disposition": f'attachment; filename="export.{suffix}"'}
    return StreamingResponse(_blocks(file.detach()), headers=headers, media_type=media_type)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(1 << 18):
            yield block


@router.get(f"{SPACE}/status")
def status(memory: Readable) -> Status:
    """The space's size, and its pending and failed episodes."""
    # The extractor's usage covers every space, so no one space's key may see it.
    return memory.status().model_copy(update={"usage": {}})


@router.post(f"{SPACE}/flush")
def flush(memory: Readable, query: Annotated[requests.FlushQuery, Query()]) -> Status:
    """Wait until all that the space has queued has been read, or has failed."""
    memory.flush(query.timeout)
    return status(memory)


@router.get("/v1/spaces")
def spaces(
    request: Request, caller: Caller, query: Annotated[requests.Paged, Query()]
) -> Page[str]:
    """The names of the spaces that hold something, and that the key may read."""
    names = [name for name in request.app.state.memory.spaces() if caller.may_read(name)]
    return Page[str].of(names[query.offset :], query)
