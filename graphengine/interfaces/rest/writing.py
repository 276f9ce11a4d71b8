"""The routes that need a write key."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from graphengine.errors import GraphEngineError
from graphengine.ingest.inputs import NewEpisode, NewFact
from graphengine.ingest.retention import Erasure
from graphengine.interfaces.rest import requests
from graphengine.interfaces.rest.requests import NoQuery
from graphengine.interfaces.rest.responses import Added, AddedMany, Queued, Receipt, Recorded
from graphengine.interfaces.rest.spaces import SPACE, SpaceQueues, Writable
from graphengine.memory import Memory

router = APIRouter(tags=["Write"])
_DryRun = Annotated[requests.DryRunQuery, Query()]


@dataclass
class _Adder:
    memory: Writable
    queues: SpaceQueues
    query: Annotated[requests.Waiting, Query()]
    response: Response

    def many(self, count: int, add: Callable[[Memory], list[str]]) -> AddedMany:
        with self.queues.room(self.memory, count):
            ids = add(self.memory)
        receipt = self._waited(set(ids)) if self.query.wait else Receipt(state="queued")
        if receipt.state != "queued":
            self.response.status_code = 200
        return AddedMany(ids=ids, **dict(receipt))

    def one(self, add: Callable[[Memory], str]) -> Added:
        added = self.many(1, lambda memory: [add(memory)])
        return Added(id=added.ids[0], state=added.state, failures=added.failures)

    def _waited(self, ids: set[str]) -> Receipt:
        try:
            self.memory.flush(self.query.wait)
            failures = [one for one in self.memory.status().failures if one.episode_id in ids]
        except GraphEngineError:
            # They are stored, and an error would have the client send them again.
            return Receipt(state="queued")
        return Receipt(state="failed" if failures else "done", failures=failures)


_Adding = Annotated[_Adder, Depends()]


def _accepted(model: type[Receipt]) -> dict[str, Any]:
    read = {"model": model, "description": "Stored, and read within `wait`"}
    return {"status_code": 202, "response_description": "Stored", "responses": {200: read}}


@router.post(f"{SPACE}/episodes", **_accepted(Added))
def add(adding: _Adding, body: NewEpisode) -> Added:
    """Store a text durably. The same `id` and content again changes nothing."""
    return adding.one(lambda memory: memory.add(**dict(body)))


@router.post(f"{SPACE}/episodes/batch", **_accepted(AddedMany))
def add_many(adding: _Adding, body: list[NewEpisode]) -> AddedMany:
    """Store many texts. All go in, or none."""
    return adding.many(len(body), lambda memory: memory.add_many(map(dict, body)))


@router.post(f"{SPACE}/messages", **_accepted(AddedMany))
def add_messages(adding: _Adding, body: requests.MessagesRequest) -> AddedMany:
    """Store OpenAI-style or LangChain messages. Those already in the thread are not doubled."""
    return adding.many(len(body.messages), lambda memory: memory.add_messages(**body.keywords()))


@router.post(f"{SPACE}/facts", **_accepted(Added))
def add_fact(adding: _Adding, body: NewFact) -> Added:
    """Store a structured fact, which is in the graph at once. `id` is its episode's."""
    return adding.one(lambda memory: memory.add_fact(**dict(body)))


@router.post(f"{SPACE}/facts/batch", **_accepted(AddedMany))
def add_facts(adding: _Adding, body: list[NewFact]) -> AddedMany:
    """Store many structured facts. All go in, or none."""
    return adding.many(len(body), lambda memory: memory.add_facts(map(dict, body)))


@router.post(SPACE + "/facts/{id:escaped}/retract")
def retract(memory: Writable, id: str, _: NoQuery) -> Recorded:
    """Record that a fact was never true."""
    return Recorded(id=memory.retract(id))


@router.post(f"{SPACE}/merge")
def merge(memory: Writable, body: requests.MergeRequest, _: NoQuery) -> Recorded:
    """Make two entities one, under the name of `into`."""
    return Recorded(id=memory.merge(body.entity, body.into))


@router.post(f"{SPACE}/unmerge")
def unmerge(memory: Writable, body: requests.UnmergeRequest, _: NoQuery) -> Recorded:
    """Part a name from the entity that it was merged into."""
    return Recorded(id=memory.unmerge(body.name))


@router.delete(SPACE + "/episodes/{id:escaped}")
def forget(memory: Writable, id: str, query: _DryRun) -> Erasure:
    """Erase an episode and all that relied on it, at every system time."""
    return memory.forget(id, dry_run=query.dry_run)


@router.post(f"{SPACE}/erase")
def erase(memory: Writable, body: requests.EraseRequest, query: _DryRun) -> Erasure:
    """Forget the episodes that meet every condition, or with `text_only` keep their facts."""
    return memory.erase(**body.keywords(), dry_run=query.dry_run)


@router.delete(SPACE)
def erase_space(memory: Writable, query: _DryRun) -> Erasure:
    """Erase the space and all that it holds."""
    return memory.erase_space(dry_run=query.dry_run)


@router.post(f"{SPACE}/retry", status_code=202)
def retry(
    memory: Writable, queues: SpaceQueues, query: Annotated[requests.RetryQuery, Query()]
) -> Queued:
    """Queue one failed episode again, or all of them."""
    with queues.room(memory, 1):
        return Queued(queued=memory.retry(query.episode_id))


@router.post(f"{SPACE}/reprocess", status_code=202)
def reprocess(memory: Writable, queues: SpaceQueues, _: NoQuery) -> Queued:
    """Queue every episode to be read again."""
    with queues.room(memory, 1):
        return Queued(queued=memory.reprocess())
