"""What a row is given: the sizes, the clock, and filled or empty spaces in the store under test."""

import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import graphengine
from benchmarks.speed import fixtures
from benchmarks.speed.corpus import Corpus, History
from benchmarks.speed.fixtures import Fixture
from benchmarks.speed.repeats import Original, originals
from benchmarks.speed.report import EMBEDDED, NEO4J
from benchmarks.speed.timing import Clock, Side, in_turn
from graphengine import Memory
from graphengine.stores import open_store

READ_TURNS, MANY_TURNS = 3_000, 100_000
_SMALLEST = 20


class Place(NamedTuple):
    db: str
    space: str

    def open(self, **options: Any) -> Memory:
        return Memory(self.db, space=self.space, **options)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _into_file_cache(path: str) -> None:
    """Otherwise a large file would be read from the disk, and its small baseline from memory."""
    with open(path, "rb") as file:
        while file.read(2**24):
            pass


@dataclass(frozen=True)
class Bench:
    """With a `url`, the store under test is that Neo4j server. `spare_url` is an empty one."""

    corpus: Corpus
    folder: Path
    scale: float
    samples: int
    clock: Clock
    url: str | None = None
    spare_url: str | None = None

    @property
    def store(self) -> str:
        return NEO4J if self.url else EMBEDDED

    @property
    def warm_up(self) -> int:
        """A server compiles its hot code as it runs, so it takes longer to settle."""
        return max(1, self.samples // (2 if self.url else 10))

    @property
    def calls(self) -> int:
        return self.warm_up + self.samples

    def pick(self, embedded: float, neo4j: float) -> Any:
        return neo4j if self.url else embedded

    def scaled(self, size: int) -> int:
        return max(round(size * self.scale), _SMALLEST)

    def time(self, items: list[Any], *sides: Side, block: int = 1) -> list[list[float]]:
        return in_turn(self.clock, items, *sides, block=block, warm_up=self.warm_up)

    def history(self, size: int) -> History:
        return History(self.corpus, self.scaled(size))

    def turns(self, size: int) -> Fixture:
        """A space of that many turns, at this scale."""
        if size == READ_TURNS:
            return fixtures.read_turns(self.history(size))
        return fixtures.repeated_turns(self.history(size), self._originals)

    def crowd(self, spaces: int) -> Fixture:
        return fixtures.crowd(self.corpus, spaces, self._originals)

    def _originals(self) -> list[Original]:
        return originals(*self.file(self.turns(READ_TURNS)))[: len(self.corpus.turns)]

    def file(self, fixture: Fixture) -> Place:
        """The fixture in a file of its own, which later runs use again."""
        path, space = self.folder / f"{fixture.name}.db", f"speed/{fixture.name}"
        if not path.exists():
            say(f"Filling {path.name}")
            with tempfile.TemporaryDirectory(dir=self.folder) as folder:
                fixture.fill(Path(folder, path.name), space)
                Path(folder, path.name).rename(path)
        return Place(str(path), space)

    def filled(self, fixture: Fixture, url: str | None = None) -> Place:
        """The fixture in the store under test. A server gets a copy of the file, once."""
        source, url = self.file(fixture), url or self.url
        if url is None:
            _into_file_cache(source.db)
            return source
        marker = f"{source.space}/copied"
        with closing(open_store(url)) as store:
            if marker not in store.spaces():
                say(f"Copying {fixture.name} to Neo4j")
                graphengine.copy(source.db, url)
                store.write(marker, lambda space: None)
        return Place(url, source.space)

    @contextmanager
    def scratch(self, copy_of: Fixture | None = None) -> Iterator[Place]:
        """A new space, which is erased afterwards."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            place = Place(self.url or f"{folder}/scratch.db", f"speed/{uuid.uuid4().hex}")
            try:
                if copy_of:
                    source = self.file(copy_of)
                    graphengine.copy(source.db, place.db, spaces={source.space: place.space})
                yield place
            finally:
                if self.url:
                    with closing(open_store(self.url)) as store:
                        for name in store.spaces():
                            if name.startswith(place.space):
                                store.drop_space(name)
