"""The large stores, and how each is filled. docs/performance.md describes them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.corpus import Corpus, History
from benchmarks.speed.repeats import Original, repeat
from graphengine import Fact, Memory, Mention
from graphengine.ingest.links import link_changes
from graphengine.ingest.settings import rules_in
from graphengine.model.facts import Evidence, Link
from graphengine.stores import open_store
from graphengine.stores.protocol import Row, SpaceWriter

FACTS_EACH, FIRST_YEAR = 20, 2010
_TURNS_AT_ONCE, _PEOPLE_AT_ONCE = 20_000, 2_500
_VALUES = {"lives_in": ("Town", "place"), "works_at": ("Firm", "organisation")}
_VALUES_EACH, _SMALL_SPACE, _OTHER_SPACE = 200, 200, 10
Originals = Callable[[], list[Original]]
Values = dict[str, list[Link]]


class Fixture(NamedTuple):
    """`fill` takes a new file and the name of its main space. Other spaces' names start with it."""

    name: str
    fill: Callable[[Path, str], None]


def read_turns(history: History) -> Fixture:
    """The one that the real models fill. The others with text repeat its turns."""

    def fill(path: Path, space: str) -> None:
        with Memory(path, space=space) as memory:
            memory.add_many(history.rows())
            memory.flush()

    return Fixture(f"turns-{history.size}-{history.corpus.key}", fill)


def repeated_turns(history: History, originals: Originals) -> Fixture:
    def fill(path: Path, space: str) -> None:
        turns, indexes = originals(), range(history.size)
        with closing(open_store(path)) as store:
            for first in indexes[::_TURNS_AT_ONCE]:
                times = {i: history.said_at(i) for i in indexes[first : first + _TURNS_AT_ONCE]}
                store.write(space, partial(repeat, turns, times))

    return Fixture(f"repeats-{history.size}-{history.corpus.key}", fill)


def crowd(corpus: Corpus, spaces: int, originals: Originals) -> Fixture:
    """One small space among others, which hold the same kind of text."""

    def fill(path: Path, space: str) -> None:
        turns = originals()
        with closing(open_store(path)) as store:
            for number in range(spaces):
                name, indexes = f"{space}/{number}", range(7 * number, 7 * number + _OTHER_SPACE)
                if number == spaces // 2:
                    name, indexes = space, range(min(_SMALL_SPACE, len(turns)))
                times = {index: turns[index % len(turns)].episode.at for index in indexes}
                store.write(name, partial(repeat, turns, times))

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
        with closing(open_store(path)) as store:
            values, people = store.write(space, partial(_insert_entities, facts // FACTS_EACH))
            for first in range(0, len(people), _PEOPLE_AT_ONCE):
                some = dict(enumerate(people[first : first + _PEOPLE_AT_ONCE], first))
                store.write(space, partial(_insert_lives, some, values))

    return Fixture(f"facts-{facts}", fill)


def _linked(space: SpaceWriter, name: str, kind: str) -> Link:
    return link_changes({}, [Mention(name=name, type=kind)], [], space.time)[1][0]


def _insert_entities(count: int, space: SpaceWriter) -> tuple[Values, list[Link]]:
    """The people come in the order of their ids, in which the indexes fill fastest."""
    rules_in(space)
    values = {
        relation: [_linked(space, f"{word} {number}", kind) for number in range(_VALUES_EACH)]
        for relation, (word, kind) in _VALUES.items()
    }
    people = [_linked(space, person(number), "person") for number in range(count)]
    space.insert(link for links in (people, *values.values()) for link in links)
    return values, sorted(people, key=lambda link: link.entity_id)


def _insert_lives(people: dict[int, Link], values: Values, space: SpaceWriter) -> None:
    space.insert(
        row for number, link in people.items() for row in _life(number, link, values, space)
    )


def _life(number: int, subject: Link, values: Values, space: SpaceWriter) -> Iterator[Row]:
    now = space.time
    years = range(FIRST_YEAR, FIRST_YEAR + FACTS_EACH // len(values))
    for relation, links in values.items():
        for year in years:
            value, key = links[(number + year) % len(links)], f"{number:09}-{relation}-{year}"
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
