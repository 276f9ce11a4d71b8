"""`Memory` for asyncio: the same methods, run on threads so that the event loop never blocks."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from datetime import tzinfo
from functools import cache, wraps
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar

from graphengine.language.protocols import Embedder, Extractor
from graphengine.memory import Location, Memory
from graphengine.session import Relations

_P = ParamSpec("_P")
_T = TypeVar("_T")
# Calls that wait on the queue must not starve asyncio's own small pool, or each other.
_THREADS = ThreadPoolExecutor(64, thread_name_prefix="graphengine-call")


def _awaited(
    method: Callable[Concatenate[Memory, _P], _T],
) -> Callable[Concatenate["AsyncMemory", _P], Coroutine[Any, Any, _T]]:
    @wraps(method)
    async def call(self: "AsyncMemory", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        return await self._run(lambda memory: method(memory, *args, **kwargs))

    return call


class AsyncMemory:
    """Takes `Memory`'s arguments. The database is opened on entry, or by the first call."""

    def __init__(
        self,
        db: Location = "graphengine.db",
        *,
        space: str = "default",
        timezone: str | tzinfo | None = None,
        relations: Relations = (),
        extractor: Extractor | None = None,
        embedder: Embedder | str | None = None,
        worker: bool | Literal["all"] = True,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> None:
        self._space = space
        self._opening = threading.Lock()
        self._open: Callable[[], Memory] = cache(
            lambda: Memory(
                db,
                space=space,
                timezone=timezone,
                relations=relations,
                extractor=extractor,
                embedder=embedder,
                worker=worker,
                username=username,
                password=password,
                database=database,
            )
        )

    async def _run(self, work: Callable[[Memory], _T]) -> _T:
        def run() -> _T:
            with self._opening:
                memory = self._open()
            return work(memory)

        return await asyncio.get_running_loop().run_in_executor(_THREADS, run)

    async def __aenter__(self) -> Self:
        await self._run(lambda _: None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def space(self) -> str:
        return self._space

    def in_space(self, name: str) -> Self:
        """A cheap handle on another space, with the same connection and worker."""
        handle = type(self)(space=name)
        handle._open, handle._opening = lambda: self._open().in_space(name), self._opening
        return handle

    close = _awaited(Memory.close)
    spaces = _awaited(Memory.spaces)
    add = _awaited(Memory.add)
    add_fact = _awaited(Memory.add_fact)
    add_many = _awaited(Memory.add_many)
    add_facts = _awaited(Memory.add_facts)
    add_messages = _awaited(Memory.add_messages)
    import_from = _awaited(Memory.import_from)
    retract = _awaited(Memory.retract)
    merge = _awaited(Memory.merge)
    unmerge = _awaited(Memory.unmerge)
    forget = _awaited(Memory.forget)
    erase = _awaited(Memory.erase)
    erase_space = _awaited(Memory.erase_space)
    flush = _awaited(Memory.flush)
    status = _awaited(Memory.status)
    retry = _awaited(Memory.retry)
    reprocess = _awaited(Memory.reprocess)
    work = _awaited(Memory.work)
    facts = _awaited(Memory.facts)
    timeline = _awaited(Memory.timeline)
    episodes = _awaited(Memory.episodes)
    episode = _awaited(Memory.episode)
    entities = _awaited(Memory.entities)
    changes = _awaited(Memory.changes)
    explain = _awaited(Memory.explain)
    neighbours = _awaited(Memory.neighbours)
    paths = _awaited(Memory.paths)
    export = _awaited(Memory.export)
    search = _awaited(Memory.search)
    ask = _awaited(Memory.ask)
    context = _awaited(Memory.context)
    profile = _awaited(Memory.profile)
