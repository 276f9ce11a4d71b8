"""The store protocol on a Neo4j server or cluster."""

import logging
import math
from collections.abc import Callable
from datetime import UTC, datetime

from graphengine.errors import StoreError
from graphengine.model.base import digest
from graphengine.model.episodes import Job
from graphengine.model.periods import micros
from graphengine.stores.neo4j.address import parse_address
from graphengine.stores.neo4j.keys import Keys, vector_index
from graphengine.stores.neo4j.reader import Neo4jReader
from graphengine.stores.neo4j.records import read
from graphengine.stores.neo4j.schema import prepare
from graphengine.stores.neo4j.scope import Scope, row_limit
from graphengine.stores.neo4j.server import Server, Step
from graphengine.stores.neo4j.statements import cypher
from graphengine.stores.neo4j.writer import Neo4jWriter
from graphengine.stores.protocol import Ids, Lease, SpaceReader, SpaceWriter, T

_log = logging.getLogger(__name__)

_DROPPED_AT_ONCE = 5_000
# What refers to a node goes before it, and the space's own node last.
_DROP_ORDER = (
    "GeJob", "GeEvidence", "GeEntity", "GeLink", "GeClaim", "GeChunk", "GeEpisode", "GeSpeaker",
    "GeTombstone", "GeSettings", "GeSpace",
)  # fmt: skip
_SPACES_TRIED = 8


class Neo4jStore:
    """Any number of processes may share the database.

    Once open, it rides out a lost connection for `patience` seconds.
    """

    def __init__(
        self,
        url: str,
        *,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        patience: float = 30.0,
    ) -> None:
        self._server = Server(parse_address(url, username, password, database), patience)
        self._vector_indexes: set[str] = set()
        try:
            prepare(self._server)
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        address = self._server.address
        return f"Neo4jStore({address.uri!r}, database={address.database!r})"

    def space(self, name: str) -> SpaceReader:
        return Neo4jReader(self._scope(name))

    def write(self, name: str, work: Callable[[SpaceWriter], T]) -> T:
        def attempt() -> T:
            with self._server.transaction() as transaction:
                writer = Neo4jWriter(transaction, name)
                result = work(writer)
                writer.commit()
            if writer.indexed_dimensions:
                self._ensure_vector_index(Keys(name), writer.indexed_dimensions)
            return result

        return self._server.patiently(attempt)

    def spaces(self) -> list[str]:
        return sorted(name for (name,) in self._scope("").query(cypher("spaces.names")))

    def drop_space(self, name: str) -> None:
        """A large space goes in several transactions. If that is cut short, drop it again."""
        scope = self._scope(name)
        statements = [
            cypher("spaces.drop_facts"),
            *(cypher("spaces.drop_nodes", label=label) for label in _DROP_ORDER),
        ]

        def drop_some() -> bool:
            with self._server.transaction() as transaction:
                transaction.lock(scope.step(cypher("spaces.lock"), name=name))
                room = _DROPPED_AT_ONCE
                for statement in statements:
                    if room:
                        room -= transaction.run([scope.step(statement, limit=room)])[0][0][0]
                transaction.commit()
            return room > 0

        while not self._server.patiently(drop_some):
            pass

    def scrub(self) -> None:
        """Neo4j has no way for a client to do this. Its files and logs keep bytes until reused."""

    def lease(self, worker: str, spaces: Ids, limit: int, seconds: float) -> Lease | None:
        asking = {"worker": digest(worker), "now": micros(datetime.now(UTC))}
        entry = cypher("jobs.any_space" if spaces is None else "jobs.named_spaces")
        keys = [self._scope(name).keys.space for name in spaces or ()]
        waiting = self._scope("").query(
            cypher("jobs.next_spaces", entry=entry), keys=keys, limit=_SPACES_TRIED, **asking
        )
        # Another worker may take a space first.
        for (name,) in waiting:
            step = self._scope(name).step(
                cypher("jobs.lease"),
                name=name,
                limit=row_limit(limit),
                milliseconds=math.ceil(1000 * seconds),
                **asking,
            )
            if rows := self._server.query(step, writes=True):
                return Lease(name, [read(Job, record) for (record,) in rows])
        return None

    def renew(self, worker: str, seconds: float) -> None:
        parameters = {"worker": digest(worker), "milliseconds": math.ceil(1000 * seconds)}
        self._server.query(Step(cypher("jobs.renew"), parameters), writes=True)

    def close(self) -> None:
        self._server.close()

    def _scope(self, name: str) -> Scope:
        return Scope(name, self._server.query, is_writing=False)

    def _ensure_vector_index(self, keys: Keys, dimensions: int) -> None:
        """It follows the commit, since a transaction cannot change both data and the schema."""
        label = keys.vector_label(dimensions)
        if label in self._vector_indexes:
            return
        self._vector_indexes.add(label)
        statement = cypher(
            "schema.create_vector_index",
            index=vector_index(label),
            label=label,
            dimensions=dimensions,
        )
        try:
            self._server.query(Step(statement, {}), writes=True)
        except StoreError as error:
            _log.warning("Searches will scan, since no vector index could be made. %s", error)
