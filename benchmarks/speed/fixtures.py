"""The large stores, and how each is filled. docs/performance.md describes them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.corpus import Corpus, History
from benchmarks.speed.replay import ReplayEmbedder, ReplayExtractor
from graphengine import Fact, Memory, Mention
from graphengine.ingest.links import link_changes
from graphengine.ingest.settings import rules_in
from graphengine.model.base import digest
from graphengine.model.facts import Evidence, Link
from graphengine.stores import open_store
from graphengine.stores.protocol import Row, SpaceWriter

FACTS_EACH, FIRST_YEAR = 20, 2010
_TURNS_AT_ONCE, _PEOPLE_AT_ONCE = 2_000, 2_500
_VALUES = {"lives_in": ("Town", "place"), "works_at": ("Firm", "organisation")}
_VALUES_EACH, _SMALL_SPACE, _OTHER_SPACE = 200, 200, 20


class Fixture(NamedTuple):
    """`fill` takes a new file and the name of its main space. Other spaces' names start with it."""

    name: str
    fill: Callable[[Path, str], None]


def conversation(history: History) -> Fixture:
    def fill(path: Path, space: str) -> None:
        with _replaying(path, space) as memory:
            rows = history.rows()
            while some := list(islice(rows, _TURNS_AT_ONCE)):
                memory.add_many(some)
                memory.flush()

    return Fixture(f"turns-{history.size}-{history.corpus.key}", fill)


def crowd(corpus: Corpus, spaces: int) -> Fixture:
    """One small space among others, which hold the same kind of text."""

    def fill(path: Path, space: str) -> None:
        with _replaying(path, space) as memory:
            for number in range(spaces):
                is_main = number == spaces // 2
                own = memory if is_main else memory.in_space(f"{space}/{number}")
                first, count = (0, _SMALL_SPACE) if is_main else (number * 7, _OTHER_SPACE)
                own.add_many(corpus.turn(first + index) for index in range(count))
                own.flush()

    return Fixture(f"spaces-{spaces}-{corpus.key}", fill)


def change(number: float) -> tuple[str, str, datetime]:
    """The relation, object and start of a timeline's change. A fraction falls between two."""
    start = datetime(1990, 1, 1, tzinfo=UTC) + timedelta(days=number)
    return "lives_in", f"Town {round(2 * number) % _VALUES_EACH}", start


def person(number: int) -> str:
    return f"Person {number}"


def timelines(people: int, changes: int) -> Fixture:
    def fill(path: Path, space: str) -> None:
        with Memory(path, space=space, worker=False) as memory:
            memory.add_facts((person(p), *change(n)) for p in range(people) for n in range(changes))

    return Fixture(f"timelines-{people}-{changes}", fill)


def graph(facts: int) -> Fixture:
    """People who change home and employer every year. It holds only the rows that `facts` reads."""

    def fill(path: Path, space: str) -> None:
        people = range(facts // FACTS_EACH)
        with closing(open_store(path)) as store:
            values = store.write(space, _insert_values)
            for first in people[::_PEOPLE_AT_ONCE]:
                some = people[first : first + _PEOPLE_AT_ONCE]
                store.write(space, partial(_insert_people, some, values))

    return Fixture(f"facts-{facts}", fill)


def _linked(space: SpaceWriter, name: str, kind: str) -> Link:
    return link_changes({}, [Mention(name=name, type=kind)], [], space.time)[1][0]


def _insert_values(space: SpaceWriter) -> dict[str, list[Link]]:
    rules_in(space)
    values = {
        relation: [_linked(space, f"{word} {number}", kind) for number in range(_VALUES_EACH)]
        for relation, (word, kind) in _VALUES.items()
    }
    space.insert(link for links in values.values() for link in links)
    return values


def _insert_people(numbers: range, values: dict[str, list[Link]], space: SpaceWriter) -> None:
    space.insert(row for number in numbers for row in _life(number, values, space))


def _life(number: int, values: dict[str, list[Link]], space: SpaceWriter) -> Iterator[Row]:
    subject, now = _linked(space, person(number), "person"), space.time
    yield subject
    years = range(FIRST_YEAR, FIRST_YEAR + FACTS_EACH // len(values))
    for relation, links in values.items():
        for year in years:
            value, key = links[(number + year) % len(links)], digest(number, relation, year)
            yield Fact(
                id=key,
                space=space.name,
                subject=subject.entity_name,
                subject_id=subject.entity_id,
                relation=relation,
                object=value.entity_name,
                object_id=value.entity_id,
                text=f"{subject.entity_name} {relation.replace('_', ' ')} {value.entity_name}",
                valid_at=datetime(year, 1, 1, tzinfo=UTC),
                valid_at_precision="day",
                invalid_at=None if year == years[-1] else datetime(year + 1, 1, 1, tzinfo=UTC),
                author="user",
                recorded_at=now,
            )
            yield Evidence(
                fact_id=key, claim_id=key, episode_id=key, role="supports", recorded_at=now
            )


@cache
def _stand_ins() -> tuple[ReplayExtractor, ReplayEmbedder]:
    return ReplayExtractor(), ReplayEmbedder()


def _replaying(path: Path, space: str) -> Memory:
    extractor, embedder = _stand_ins()
    return Memory(path, space=space, extractor=extractor, embedder=embedder)
