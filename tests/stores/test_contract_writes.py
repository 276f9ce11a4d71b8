"""Every store: transactions, system time, spaces, and what comes back as it went in."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest

from graphengine.errors import GraphEngineError
from graphengine.model.claims import Claim, Mention
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import TICK, Period
from graphengine.stores import open_store
from graphengine.stores.protocol import ROW_TYPES, ClaimFilter, EpisodeFilter, FactFilter, SlotQuery
from tests.stores.records import (
    ANY,
    claim,
    day,
    direction,
    dumped,
    episode,
    everything,
    evidence,
    fact,
    found,
    ids,
    inside,
    link,
    mention,
    one_of_each,
    passage,
    put,
)

ODD_TEXTS = {
    "nul": "a\0b",
    "quotes": "'\"`\\u0000%_*{}$x;--",
    "scripts": "東京😀é\u202e",
    "long": "long" * 5000,
}


def reads(reader):
    """The result of each read that the rows of `one_of_each` answer."""
    ada = mention("Ada").id
    return [
        reader.last_time(),
        reader.settings(),
        reader.episodes(ANY),
        reader.count_episodes(ANY),
        reader.surroundings(["e"], 1, 1, ANY),
        reader.last_seqs(["word"]),
        reader.speakers(),
        reader.forgotten(["gone"]),
        reader.chunks(ANY),
        reader.matching(["word"], ANY, 5),
        reader.nearest(direction(0), ANY, 5),
        reader.vectors(["e"]),
        reader.term_counts(["word"]).chunks,
        reader.term_counts(["word"]).holding.get("word"),
        reader.claims(ClaimFilter()),
        reader.claims(ClaimFilter(relies_on=["e"])),
        reader.slots([SlotQuery("lives_in", "subject", frozenset([ada]))])[0],
        reader.mentions_in_use([ada]),
        reader.links(keys=["key of word"]),
        reader.entity_ids(),
        reader.facts(FactFilter()),
        reader.count_facts(FactFilter()),
        reader.edges(["ada"], FactFilter(), 5).get("ada"),
        reader.evidence(),
        reader.pending(),
        everything(reader),
    ]


def test_a_space_never_sees_another_and_reading_does_not_create_it(store, space):
    assert all(reads(put(store, space, one_of_each())))
    other = store.space(f"{space} ")
    assert other.name == f"{space} "
    assert not any(reads(other))
    assert other.name not in store.spaces()


def test_rows_go_into_the_space_that_is_written_in_any_order(store, space):
    rows = one_of_each()
    store.write(space, lambda writer: writer.insert(reversed(rows)))
    assert everything(store.space(space)) == [inside(space, row) for row in rows]


def test_a_write_returns_its_result_and_outlives_the_connection(db, space):
    with closing(open_store(db)) as first:
        assert (
            first.write(space, lambda writer: writer.insert(one_of_each()) or writer.name) == space
        )
    with closing(open_store(db)) as second:
        assert all(reads(second.space(space)))


def test_a_writer_reads_its_own_writes(store, space):
    def work(writer):
        assert not any(reads(writer)[1:])
        writer.insert(one_of_each())
        assert all(reads(writer)[1:])
        writer.delete_episodes(["e"])
        assert writer.nearest(direction(0), ANY, 5) == writer.matching(["word"], ANY, 5) == []

    store.write(space, work)


def test_an_exception_undoes_everything_and_passes_through(store, space):
    reader = put(store, space, one_of_each())
    before = reads(reader)

    def work(writer):
        writer.delete_episodes(["e"])
        writer.insert(passage("undone", "word"))
        writer.expire([fact("f")])
        assert found(writer.nearest(direction(0), ANY, 5)) == ["undone"]
        assert found(writer.matching(["word"], ANY, 5)) == ["undone"]
        raise KeyError("mine")

    for name in (space, f"{space} new"):
        with pytest.raises(KeyError, match="mine"):
            store.write(name, work)
    assert reads(reader) == before
    assert f"{space} new" not in store.spaces()


def test_a_read_neither_waits_for_a_write_nor_sees_it_early(store, space):
    reader = put(store, space, passage("old", "word"))

    def work(writer):
        writer.insert(passage("new", "word"))
        assert ids(pool.submit(reader.episodes, ANY).result(30)) == ["old"]
        assert found(pool.submit(reader.nearest, direction(0), ANY, 5).result(30)) == ["old"]

    with ThreadPoolExecutor(1) as pool:
        store.write(space, work)
    assert ids(reader.episodes(ANY)) == ["new", "old"]


def test_system_time_is_the_clock_taken_once(store, space):
    first, again = store.write(space, lambda writer: (writer.time, writer.time))
    assert first == again == store.space(space).last_time()
    assert first.utcoffset() == timedelta(0)
    assert abs(first - datetime.now(UTC)) < timedelta(minutes=5)


def test_system_time_never_goes_back(store, space):
    future = datetime(2999, 1, 1, tzinfo=UTC)
    store.write(space, lambda writer: writer.carry_time(future))
    assert store.space(space).last_time() == future
    store.write(space, lambda writer: writer.carry_time(day(0)))
    assert store.write(space, lambda writer: writer.time) == future + 2 * TICK
    assert store.write(f"{space} other", lambda writer: writer.time) < future


def test_writes_from_threads_and_connections_take_turns(db, store, space):
    start = threading.Barrier(4)

    def count_up(writer):
        seq = writer.last_seqs([None]).get(None, -1) + 1
        writer.insert([episode(f"e{seq}", seq=seq, recorded_at=writer.time)])

    def run(own):
        start.wait()
        for _ in range(5):
            own.write(space, count_up)

    with closing(open_store(db)) as second, ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [store, store, second, second]))
    episodes = store.space(space).episodes(ANY)
    assert [row.seq for row in episodes] == list(range(20))
    assert [row.recorded_at for row in episodes] == sorted({row.recorded_at for row in episodes})


def test_a_row_replaces_the_one_with_its_key(store, space):
    reader = put(store, space, one_of_each())
    reads(reader)
    replacements = [
        Settings(document="{}", recorded_at=day(0)),
        *passage("e", "other", 90, at=3, speaker="Bo"),
        Tombstone(id_hash="gone"),
        claim("c", object="Rome"),
        link("word", "other", keys=("new key",)),
        fact("f", subject="bo", object="rome"),
        evidence("f", "e", claim_id="c", expired=5),
        Job(episode_id="e", attempts=2),
    ]
    put(store, space, replacements)
    assert everything(reader) == [inside(space, row) for row in replacements]
    assert reader.matching(["word"], ANY, 5) == []
    assert reader.term_counts(["other"]) == (1, {"other": 1})
    later = EpisodeFilter(said=Period(start=day(3)))
    assert [round(hit.score, 3) for hit in reader.nearest(direction(90), later, 5)] == [1]
    assert [speaker.name for speaker in reader.speakers()] == ["Bo"]
    assert reader.links(keys=["key of word"]) == reader.claims(ClaimFilter(relies_on=["e"])) == []
    assert reader.facts(FactFilter(entity_ids=["ada"])) == []


def test_replacing_an_episode_keeps_its_chunks_vectors_and_job(store, space):
    put(store, space, passage("e", "word"), Job(episode_id="e"))
    reader = put(store, space, episode("e", text="word", seq=4))
    assert [hit.episode.seq for hit in reader.nearest(direction(0), ANY, 5)] == [4]
    assert reader.pending() == 1


def test_settings_are_versioned(store, space):
    versions = [Settings(document=f'{{"n": {n}}}', recorded_at=day(n)) for n in range(3)]
    reader = put(store, space, versions[2], versions[0], versions[1])
    assert reader.settings() == versions[2:]
    assert reader.settings(history=True) == versions


def versions(recorded, expired=None):
    times = {"recorded": recorded, "expired": expired}
    return [claim("c", **times), link("Ada", "ada", **times), fact("f", **times)] + [
        evidence("f", "e", role=role, **times) for role in ("ends", "supports")
    ]


def test_expire_stamps_only_the_rows_with_those_keys(store, space):
    reader = put(store, space, versions(0, 1), versions(1))
    *named, spared = versions(1)
    time = store.write(space, lambda writer: writer.expire(iter(named)) or writer.time)
    expected = [row.model_copy(update={"expired_at": time}) for row in named]
    expected += [spared, *versions(0, 1)]
    assert set(everything(reader)) == {inside(space, row) for row in expected}
    assert reader.facts(FactFilter()) == reader.claims(ClaimFilter()) == reader.links() == []
    assert ids(reader.facts(FactFilter(known_at=time - TICK))) == ["f"]
    assert reader.mentions_in_use([mention("Ada").id]) == set()


def test_delete_erases_only_the_rows_with_those_keys(store, space):
    reader = put(store, space, versions(0, 1), versions(1))
    store.write(space, lambda writer: writer.delete(iter(versions(0, 1))))
    assert set(everything(reader)) == {inside(space, row) for row in versions(1)}
    assert reader.facts(FactFilter(known_at=day(0))) == reader.links(known_at=day(0)) == []


@pytest.mark.parametrize("method", ["delete_episodes", "erase_text"])
def test_erasing_an_episode_takes_its_chunks_index_entries_vectors_and_job(store, space, method):
    kept = [*passage("kept", "shared", 10), Job(episode_id="kept")]
    reader = put(store, space, passage("e", "shared secret"), Job(episode_id="e"), kept)
    assert (
        len(reader.nearest(direction(0), ANY, 5)) == len(reader.matching(["shared"], ANY, 5)) == 2
    )
    store.write(space, lambda writer: getattr(writer, method)(["e", "unknown"]))
    texts = {row.id: row.text for row in reader.episodes(ANY)}
    assert texts == {"kept": "shared"} | ({"e": ""} if method == "erase_text" else {})
    assert [row for kind in (Chunk, Vector, Job) for row in dumped(reader, kind)] == kept[1:]
    assert found(reader.nearest(direction(0), ANY, 1)) == ["kept"]
    assert found(reader.matching(["shared", "secret"], ANY, 5)) == ["kept"]
    counts = reader.term_counts(["shared", "secret"])
    assert (counts.chunks, counts.holding["shared"], counts.holding.get("secret", 0)) == (1, 1, 0)


def test_erasing_stays_inside_the_space(store, space):
    other = put(store, f"{space} other", one_of_each())
    before = reads(other)
    put(store, space, one_of_each())

    def work(writer):
        writer.expire([fact("f"), claim("c")])
        writer.delete([link("word", "word"), evidence("f", "e", claim_id="c")])
        writer.delete_vectors()
        writer.erase_text(["e"])
        writer.delete_episodes(["e"])

    store.write(space, work)
    store.drop_space(space)
    store.scrub()
    assert reads(other) == before


def test_a_dropped_space_is_as_if_never_written(store, space):
    reader = put(store, space, one_of_each())
    reads(reader)
    for _ in range(2):
        store.drop_space(space)
        assert space not in store.spaces()
        assert not any(reads(reader))
    put(store, space, passage("new", "word"))
    assert found(reader.nearest(direction(0), ANY, 5)) == ["new"]
    assert found(reader.matching(["word"], ANY, 5)) == ["new"]


def test_spaces_are_listed_in_order(store, space):
    names = [space + ending for ending in ("", "B", "a", "é")]
    for name in reversed(names):
        store.write(name, lambda writer: None)
    assert [name for name in store.spaces() if name.startswith(space)] == names


def test_tombstones_are_found(store, space):
    reader = put(store, space, Tombstone(id_hash="a"), Tombstone(id_hash="b"))
    assert reader.forgotten(["a", "c"]) == {"a"}
    assert reader.forgotten([]) == set()


@pytest.mark.parametrize("limit", [1, 2, 4, 5])
def test_dump_pages_through_every_row_once(store, space, limit):
    rows = []
    for n in range(4):
        times = {"recorded": n, "expired": n + 1}
        rows += [*passage(f"e{n}", "word"), Job(episode_id=f"e{n}"), Tombstone(id_hash=str(n))]
        rows += [claim("c", **times), link("Ada", "ada", **times), fact("f", **times)]
        rows += [evidence("f", "e0", **times), Settings(document="{}", recorded_at=day(n))]
    reader = put(store, space, rows)
    for kind in ROW_TYPES:
        assert len(reader.dump(kind, None, limit)[0]) == min(limit, 4)
        expected = [inside(space, row) for row in rows if type(row) is kind]
        paged = dumped(reader, kind, limit)
        assert len(paged) == 4
        assert all(row in paged for row in expected)


def test_a_facts_episode_ids_are_not_stored(store, space):
    reader = put(store, space, fact("f", episode_ids=("given",)))
    assert [row.episode_ids for row in reader.facts(FactFilter()) + dumped(reader, Fact)] == [
        (),
        (),
    ]


@pytest.mark.parametrize("text", ODD_TEXTS.values(), ids=ODD_TEXTS)
def test_any_text_round_trips_and_can_be_looked_up(store, space, text):
    name = space + text
    rows = [
        *passage(text, text, speaker=text, speaker_id=text, thread=text, source=text),
        claim("c", text, text, relation=text, episode_id=text, relies_on=(text,)),
        link(text, "entity", entity_name=text, entity_type=text),
        fact("f", relation=text, text=text, author=text),
        evidence("f", text, claim_id="c"),
        Job(episode_id=text, cause=text),
    ]
    rows[0] = rows[0].model_copy(update={"metadata": {text: text}})
    reader = put(store, name, rows)
    assert name in store.spaces()
    assert everything(reader) == [inside(name, row) for row in rows]
    for values, expected in ([text], 1), ([text, "x"], 1), ([text[:1], text + "x"], 0):
        for field in ("ids", "speakers", "speaker_ids", "threads", "sources"):
            assert reader.count_episodes(EpisodeFilter(**{field: values})) == expected, field
        assert reader.count_episodes(EpisodeFilter(metadata={text: values})) == expected
        assert len(reader.matching(values, ANY, 5)) == expected
        assert len(reader.claims(ClaimFilter(relies_on=values, relations=values))) == expected
    assert reader.speakers() == [(text, text, "user")]
    assert reader.last_seqs([text]) == {text: 0}
    assert [row.episode_ids for row in reader.facts(FactFilter(relations=[text]))] == [(text,)]
    assert store.lease(text, [name, "x"], 1, 60).space == name
    assert store.write(name, lambda writer: writer.finish(text, [text, "x"])) == {text}


@pytest.mark.parametrize(
    "moment",
    [
        datetime(1, 1, 1, tzinfo=timezone(timedelta(hours=14))),
        datetime(1883, 5, 6, 7, 8, 9, tzinfo=timezone(-timedelta(minutes=36, seconds=45))),
        datetime(2024, 2, 29, 23, 0, 0, 1, tzinfo=timezone(timedelta(hours=5, minutes=45))),
        datetime(9999, 12, 31, 23, 59, 59, 999998, tzinfo=timezone(timedelta(hours=-12))),
    ],
    ids=str,
)
def test_times_keep_their_offset(store, space, moment):
    instant = Period.instant(moment)
    rows = [
        episode("e", at=moment),
        claim("c", start=instant, end=instant).model_copy(update={"at": moment}),
        fact("f", valid_at=moment, invalid_at=instant.end),
    ]
    reader = put(store, space, rows)
    stored = [
        *reader.episodes(EpisodeFilter(said=instant)),
        *reader.claims(ClaimFilter()),
        *reader.facts(FactFilter(valid=instant)),
    ]
    assert [row.model_dump_json() for row in stored] == [
        inside(space, row).model_dump_json() for row in rows
    ]


def test_every_field_round_trips(store, space):
    year = Period(start=day(0), end=day(366), precision="year")
    metadata = {"a": [1, 2.5, None, {"b": True}], "big": 2**70, "empty": {}}
    someone = Mention(name="Ada", type="person", key="crm-1", loose=True)
    rows = [
        episode("e", kind="fact", role="tool", seq=-(2**40), speaker_id="", metadata=metadata),
        claim(
            "c", object=None, kind="retracts", start=year, end=year, exclusive=False, corrects=True,
            span=(2, 9), relies_on=("z", "a"), author=None, seq=3, extractor="v2", target="e",
        ).model_copy(update={"subject": someone}),
        link("Ada", "ada", 1, 2, keys=("z", "a")).model_copy(update={"mention": someone}),
        fact(
            "f", valid=(None, 4), valid_at_precision="month", valid_at_stated=True, is_event=True,
            invalid_at_precision="day", invalid_at_stated=True,
        ),
        evidence("f", "e", 1, 2, role="outranked"),
        Job(episode_id="e", again=True, attempts=3, failed=True, cause="why", not_before=day(9)),
    ]  # fmt: skip
    reader = put(store, space, rows)
    for kind, row in zip((Episode, Claim, Link, Fact, Evidence, Job), rows, strict=True):
        assert dumped(reader, kind) == [inside(space, row)]


def test_large_batches(store, space):
    names = [f"e{n:04}" for n in range(1500)]
    reader = put(store, space, [episode(name) for name in names])
    absent = [f"x{n}" for n in range(40_000)]
    assert ids(reader.episodes(EpisodeFilter(ids=absent + names))) == names


def test_a_closed_store_refuses_with_our_own_error(db, space):
    store = open_store(db)
    store.close()
    store.close()
    with pytest.raises(GraphEngineError):
        store.space(space).episodes(ANY)
    with pytest.raises(GraphEngineError):
        store.write(space, lambda writer: None)
