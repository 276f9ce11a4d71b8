"""A synchronous face over the async driver, which runs on a loop thread of its own."""

import asyncio
import random
import threading
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from neo4j import (
    READ_ACCESS,
    WRITE_ACCESS,
    AsyncGraphDatabase,
    AsyncSession,
    AsyncTransaction,
    NotificationMinimumSeverity,
)
from neo4j.exceptions import ConfigurationError

from graphengine.errors import InputError, StoreError, StoreUnavailableError
from graphengine.stores.neo4j.address import Address
from graphengine.stores.neo4j.faults import DRIVER_ERRORS, PassingFault, translated
from graphengine.stores.protocol import T

Rows = list[tuple[Any, ...]]

_CONNECT_SECONDS = 5.0
# The server ends a transaction whose client has hung, which frees the space's lock.
_TRANSACTION_SECONDS = 600.0


class Step(NamedTuple):
    statement: str
    parameters: dict[str, Any]

    def request(self) -> tuple[str, dict[str, Any]]:
        """Parameters go in one map: apart, each new type or size would be planned again."""
        text = self.statement.replace("$", "$p.").replace("$p.(", "$(")  # `$(…)` is a label
        # Newer servers may default to a newer Cypher.
        return f"CYPHER 5\n{text}", {"p": self.parameters}


class Server:
    """`patience` is how many seconds passing faults, such as a restart, are ridden out for."""

    def __init__(self, address: Address, patience: float) -> None:
        self.address, self.patience = address, patience
        try:
            self._driver = AsyncGraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password) if address.password else None,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                notifications_min_severity=NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError) as error:
            raise InputError(f"The Neo4j URL {address.uri} cannot be used: {error}") from None
        # Shared by all sessions, so that a cluster reads its own writes.
        self._bookmarks = AsyncGraphDatabase.bookmark_manager()
        self._closed = threading.Event()
        self._closing = threading.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(
            target=self._loop.run_forever, name="graphengine-neo4j", daemon=True
        )
        self._thread.start()

    def once(self, step: Step, *, writes: bool = False) -> Rows:
        """Run one statement in a transaction of its own, in one round trip."""

        async def run() -> Rows:
            async with self.session(writes=writes) as session:
                return await fetch(session, step)

        return self.wait(run())

    def query(self, step: Step, *, writes: bool = False) -> Rows:
        return self.patiently(lambda: self.once(step, writes=writes))

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        """It is rolled back unless it was committed."""
        transaction = Transaction(self)
        try:
            yield transaction
        finally:
            with suppress(StoreError):
                transaction.abandon()

    def patiently(self, attempt: Callable[[], T]) -> T:
        deadline, pause = None, 0.01
        while True:
            try:
                return attempt()
            except PassingFault as fault:
                deadline = deadline or time.monotonic() + self.patience
                if time.monotonic() >= deadline:
                    raise StoreUnavailableError(str(fault)) from None
            self._closed.wait(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, 1.0)

    def session(self, *, writes: bool) -> AsyncSession:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=WRITE_ACCESS if writes else READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )

    def wait(self, coroutine: Coroutine[Any, Any, T]) -> T:
        with self._closing:
            if self._closed.is_set():
                coroutine.close()
                raise _closed()
            future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result()
        except CancelledError:
            raise _closed() from None
        except DRIVER_ERRORS as error:
            raise translated(error, self.address) from None
        finally:
            future.cancel()

    def close(self) -> None:
        with self._closing:
            if self._closed.is_set():
                return
            self._closed.set()
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _shut_down(self) -> None:
        running = asyncio.all_tasks() - {asyncio.current_task()}
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        with suppress(*DRIVER_ERRORS):
            await self._driver.close()


class Transaction:
    """It begins with its first statement. Each call crosses to the loop thread once."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._session: AsyncSession | None = None
        self._open: AsyncTransaction | None = None
        self._is_over = False

    def lock(self, step: Step) -> Rows:
        """Run a statement that may have to wait for another writer."""

        async def run() -> Rows:
            seconds = 2 * self._server.patience
            try:
                async with asyncio.timeout(seconds):
                    return (await self._run([step]))[0]
            except TimeoutError:
                raise StoreUnavailableError(
                    f"The space's write lock was not free within {seconds:g} s. Try again, or "
                    "find the stalled writer with SHOW TRANSACTIONS."
                ) from None

        return self._server.wait(run())

    def run(self, steps: Sequence[Step]) -> list[Rows]:
        return self._server.wait(self._run(steps))

    def commit(self, steps: Sequence[Step] = ()) -> None:
        """Run the last steps, then commit."""

        async def run() -> None:
            await self._run(steps)
            await (await self._begun()).commit()
            await self._end()

        self._server.wait(run())

    def abandon(self) -> None:
        if not self._is_over:
            self._server.wait(self._end())

    async def _begun(self) -> AsyncTransaction:
        if self._is_over:
            raise StoreError("This transaction is over. Use a writer only inside its `write` call.")
        if self._open is None:
            self._session = self._server.session(writes=True)
            self._open = await self._session.begin_transaction(timeout=_TRANSACTION_SECONDS)
        return self._open

    async def _run(self, steps: Sequence[Step]) -> list[Rows]:
        transaction = await self._begun()
        return [await fetch(transaction, step) for step in steps]

    async def _end(self) -> None:
        self._is_over = True
        if self._session is not None:
            try:
                await self._session.close()
            except RuntimeError:
                # An interrupt left a statement running on it.
                self._session.cancel()


async def fetch(runner: AsyncSession | AsyncTransaction, step: Step) -> Rows:
    result = await runner.run(*step.request())
    return [tuple(record) async for record in result]


def _closed() -> StoreError:
    return StoreError("The store is closed. Open it again.")
