"""Every store: listing, filtering and searching episodes."""

import math
from contextlib import closing
from dataclasses import replace
from datetime import timedelta, timezone

import pytest

from graphengine.model.episodes import Chunk, Vector
from graphengine.model.periods import Period
from graphengine.stores import open_store
from graphengine.stores.protocol import EpisodeFilter, FactFilter
from tests.stores.records import (
    ANY,
    day,
    days,
    direction,
    episode,
    evidence,
    fact,
    found,
    ids,
    inside,
    passage,
    put,
)

# Each filter, and the episodes of `cast` that pass it.
FILTERS = [
    (ANY, "abcd"),
    (EpisodeFilter(ids=["a", "d", "unknown"]), "ad"),
    (EpisodeFilter(known_at=day(12)), "abd"),
    (EpisodeFilter(known_at=day(9)), ""),
    (EpisodeFilter(said=days(2, 4)), "bc"),
    (EpisodeFilter(said=days(None, 2)), "a"),
    (EpisodeFilter(said=days(4, None)), "d"),
    (EpisodeFilter(as_of=days(0, 3)), "ab"),
    (EpisodeFilter(as_of=days(9, None)), "abcd"),
    (EpisodeFilter(kinds=["fact", "merge"]), "d"),
    (EpisodeFilter(speakers=["Ada"]), "ac"),
    (EpisodeFilter(speaker_ids=["1", "2"]), "a"),
    (EpisodeFilter(roles=["assistant", "tool"]), "b"),
    (EpisodeFilter(threads=["t"]), "ab"),
    (EpisodeFilter(threads=[None]), "d"),
    (EpisodeFilter(threads=[""]), "c"),
    (EpisodeFilter(threads=[None, "t"]), "abd"),
    (EpisodeFilter(sources=["cv"]), "c"),
    (EpisodeFilter(metadata={"n": [1]}), "ab"),
    (EpisodeFilter(metadata={"n": ["1"]}), "c"),
    (EpisodeFilter(metadata={"n": [True]}), "d"),
    (EpisodeFilter(metadata={"tags": ["y", "z"]}), "ab"),
    (EpisodeFilter(metadata={"tags": ["x"], "n": [1, "1"]}), "a"),
    (EpisodeFilter(metadata={"note": [None]}), "c"),
    (EpisodeFilter(metadata={"inner": ["y"]}), ""),
    (EpisodeFilter(metadata={"n": []}), ""),
    (EpisodeFilter(speakers=["Ada"], threads=["t"], known_at=day(20), said=days(0, 9)), "a"),
    *(
        (EpisodeFilter(**{field: []}), "")
        for field in ("ids", "kinds", "speakers", "speaker_ids", "roles", "threads", "sources")
    ),
]


def cast():
    fields = {
        "a": {"speaker": "Ada", "speaker_id": "1", "thread": "t", "recorded": 10},
        "b": {"role": "assistant", "thread": "t", "recorded": 12},
        "c": {"speaker": "Ada", "thread": "", "source": "cv", "recorded": 13},
        "d": {"kind": "fact", "recorded": 11},
    }
    metadata = {
        "a": {"n": 1, "tags": ["x", "y"]},
        "b": {"n": 1.0, "tags": "z"},
        "c": {"n": "1", "note": None},
        "d": {"n": True, "tags": {"inner": "y"}},
    }
    return [
        passage(name, "word", 10 * at, at=at, metadata=metadata[name], **fields[name])
        for at, name in enumerate("abcd", 1)
    ]


def assert_passing(reader, where, expected):
    """Each read that takes a filter agrees."""
    assert "".join(ids(reader.episodes(where))) == expected, where
    assert reader.count_episodes(where) == len(expected), where
    assert "".join(found(reader.chunks(where))) == expected[::-1], where
    assert "".join(sorted(found(reader.matching(["word"], where, 9)))) == expected, where
    assert "".join(sorted(found(reader.nearest(direction(0), where, 9)))) == expected, where


def test_every_read_applies_every_condition(store, space):
    support = [row for name in "abcd" for row in (fact(name, valid=(50, 51)), evidence(name, name))]
    reader = put(store, space, *cast(), support)
    for where, expected in FILTERS:
        assert_passing(reader, where, expected)
        assert "".join(ids(reader.facts(FactFilter(evidence=where)))) == expected, where
        _, later = reader.surroundings(["a"], 0, 5, where)["a"]
        assert ids(later) == ["b"] * ("b" in expected), where


def test_as_of_keeps_a_later_episode_that_supports_a_fact_valid_then(store, space):
    reader = put(store, space, *(passage(name, "word", at=100) for name in "abcde"))
    then = EpisodeFilter(as_of=days(5, 6))
    assert_passing(reader, then, "")
    put(
        store,
        space,
        [fact("then", valid=(None, 6), recorded=1), fact("over", valid=(0, 5))],
        [fact("redated", valid=(0, 9), expired=3), fact("redated", valid=(6, 9), recorded=3)],
        [evidence("then", "a", 2), evidence("then", "b", role="ends"), evidence("over", "c")],
        [evidence("redated", "d"), evidence("then", "e", 1, expired=2)],
    )
    for known_at, expected in (None, "a"), (0, "d"), (1, "de"), (2, "ad"), (3, "a"):
        assert_passing(reader, replace(then, known_at=day(known_at)), expected)
    put(store, space, fact("over", expired=4, valid=(0, 5)), fact("over", valid=(0, 7), recorded=4))
    assert_passing(reader, then, "ac")


def test_episodes_are_ordered_by_instant_then_seq_then_id(store, space):
    east = day(1).astimezone(timezone(timedelta(hours=14))) - timedelta(hours=1)
    rows = [episode("z", east), episode("y", 1, seq=2), episode("B", 1, seq=10)]
    rows += [episode("a", 1, seq=10), episode("m", 2)]
    reader = put(store, space, rows[::-1])
    assert reader.episodes(ANY) == [inside(space, row) for row in rows]
    assert ids(reader.episodes(ANY, limit=2, offset=1)) == ["y", "B"]
    assert ids(reader.episodes(ANY, offset=3)) == ["a", "m"]
    assert ids(reader.episodes(ANY, limit=3, offset=1, newest_first=True)) == ["a", "B", "y"]
    assert reader.episodes(ANY, limit=0) == reader.episodes(ANY, offset=5) == []


def test_surroundings_are_the_nearest_of_the_thread_that_pass(store, space):
    thread = [episode(f"t{n}", n // 4, thread="t", seq=n // 2, recorded=n % 2) for n in range(7)]
    reader = put(store, space, thread, episode("n0", 0), episode("n1", 9), episode("u", thread="u"))

    def around(names, before, after, where=ANY):
        result = reader.surroundings(names, before, after, where)
        return {name: (ids(earlier), ids(later)) for name, (earlier, later) in result.items()}

    assert around(["t3", "n0", "u", "unknown"], 2, 1) == {
        "t3": (["t1", "t2"], ["t4"]),
        "n0": ([], ["n1"]),
        "u": ([], []),
    }
    early = EpisodeFilter(known_at=day(0))
    assert around(["t3"], 2, 2, early) == {"t3": (["t0", "t2"], ["t4", "t6"])}
    assert around(["t3"], 0, 0) == {"t3": ([], [])}
    assert around([], 1, 1) == {}


def test_last_seqs_are_the_highest_not_the_latest(store, space):
    rows = [episode("a", 0, thread="t", seq=7), episode("b", 1, thread="t", seq=2)]
    reader = put(store, space, rows, episode("c", seq=0), episode("d", thread="", seq=-3))
    assert reader.last_seqs(["t", None, "", "unknown"]) == {"t": 7, None: 0, "": -3}
    store.write(space, lambda writer: writer.delete_episodes(["a", "c"]))
    assert reader.last_seqs(["t", None]) == {"t": 2}


def test_speakers_are_those_with_a_text_episode(store, space):
    put(store, space, episode("late", speaker="Bo", recorded=5), episode("f", kind="fact"))
    reader = put(
        store,
        space,
        episode("early", speaker="Bo", recorded=1),
        episode("keyed", speaker="Bo", speaker_id="7", recorded=2),
        episode("bot", speaker="Al", role="assistant", recorded=3),
    )
    al, bo, keyed = ("Al", None, "assistant"), ("Bo", None, "user"), ("Bo", "7", "user")
    assert reader.speakers() == [al, bo, keyed]
    assert reader.speakers(day(1)) == [bo]
    store.write(space, lambda writer: writer.delete_episodes(["early", "bot"]))
    assert reader.speakers() == [bo, keyed]
    assert reader.speakers(day(4)) == [keyed]


def test_chunks_come_newest_episode_first_then_by_start(store, space):
    chunks = [
        Chunk(episode_id=name, start=start, end=start + 2, terms=("b", "a", "b")[:start])
        for name in ("new", "old")
        for start in (0, 3, 10)
    ]
    reader = put(store, space, episode("old", 0), episode("new", 1), chunks[::-1])
    hits = reader.chunks(ANY)
    assert [hit.chunk for hit in hits] == chunks
    assert hits[0][1:] == (inside(space, episode("new", 1)), 0)
    assert reader.chunks(ANY, limit=4) == hits[:4]


def test_matching_ranks_by_bm25(store, space):
    texts = {
        "both": "rare common x x",
        "twice": "rare rare x x",
        "once": "rare x x x",
        "long": "rare " + "x " * 30,
        "none": "x x x x",
    }
    fillers = [passage(f"filler{n}", "common x x x") for n in range(12)]
    reader = put(store, space, *(passage(name, text) for name, text in texts.items()), *fillers)
    hits = reader.matching(["rare"], ANY, 10)
    assert (len(hits), found(hits)[0], found(hits)[-1]) == (4, "twice", "long")
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    ranked = found(reader.matching(["common", "rare", "absent"], ANY, 50))
    assert len(ranked) == 16
    assert ranked.index("both") < ranked.index("once") < ranked.index("filler0")
    assert len(reader.matching(["common"], ANY, 3)) == 3
    assert reader.matching([], ANY, 5) == reader.matching(["rare"], ANY, 0) == []


def test_terms_match_exactly_and_are_only_data(store, space):
    terms = ["run", "Run", "runs", "rún", "run*", "AND", "NOT", '"', "a b", "a", "a-b", "東京", "*"]
    rows = []
    for n, term in enumerate(terms):
        rows += [episode(f"e{n}"), Chunk(episode_id=f"e{n}", start=0, end=1, terms=(term,))]
    reader = put(store, space, rows)
    for n, term in enumerate(terms):
        assert found(reader.matching([term], ANY, 20)) == [f"e{n}"], term
    assert reader.term_counts(terms) == (len(terms), dict.fromkeys(terms, 1))
    assert reader.matching([""], ANY, 20) == []


def test_a_query_may_have_thousands_of_terms(store, space):
    reader = put(store, space, passage("e", "t2999"))
    assert found(reader.matching([f"t{n}" for n in range(3000)], ANY, 5)) == ["e"]


def test_term_counts_count_chunks_in_this_space(store, space):
    put(store, f"{space} other", passage("e", "a b c"))
    second = Chunk(episode_id="x", start=4, end=5, terms=("a",))
    reader = put(store, space, passage("x", "a a b"), second, passage("y", "d"))
    counts = reader.term_counts(["a", "b", "c"])
    assert counts.chunks == 3
    assert {term: n for term, n in counts.holding.items() if n} == {"a": 2, "b": 1}


def test_nearest_gives_cosines_best_first(store, space):
    angles = {"same": 0, "near": 30, "across": 90, "opposite": 180}
    unembedded = passage("waiting", "word")[:2]
    reader = put(store, space, unembedded, *(passage(n, "word", a) for n, a in angles.items()))
    hits = reader.nearest(direction(0), ANY, 10)
    assert found(hits) == list(angles)
    cosines = [math.cos(math.radians(angle)) for angle in angles.values()]
    assert [hit.score for hit in hits] == pytest.approx(cosines, abs=1e-3)
    assert found(reader.nearest(direction(100), ANY, 2)) == ["across", "near"]
    assert reader.nearest(direction(0), ANY, 0) == []


def test_filters_apply_before_the_cut(store, space):
    crowd = [passage(f"e{n}", "word word", n / 10, at=9, recorded=9) for n in range(300)]
    wanted = passage(
        "wanted", "word and many others", 170, role="tool", thread="t", metadata={"k": "v"}
    )
    put(store, f"{space} other", *crowd)
    reader = put(store, space, wanted, *crowd)
    for where in (
        EpisodeFilter(ids=["wanted"]),
        EpisodeFilter(known_at=day(1)),
        EpisodeFilter(said=days(0, 1)),
        EpisodeFilter(as_of=Period.instant(day(0))),
        EpisodeFilter(roles=["tool"]),
        EpisodeFilter(threads=["t"]),
        EpisodeFilter(metadata={"k": ["v"]}),
    ):
        assert found(reader.nearest(direction(0), where, 1)) == ["wanted"], where
        assert found(reader.matching(["word"], where, 1)) == ["wanted"], where


def test_searches_follow_the_writes_of_another_connection(db, store, space):
    reader = put(store, space, passage("a", "word", 40))

    def state():
        matched = sorted(found(reader.matching(["word"], ANY, 9)))
        assert reader.term_counts(["word"]).holding.get("word", 0) == len(matched)
        return "".join(found(reader.nearest(direction(0), ANY, 9))), "".join(matched)

    with closing(open_store(db)) as other:
        assert state() == ("a", "a")
        put(other, space, passage("b", "word", 20)[:2], passage("c", "word", 30))
        assert state() == ("ca", "abc")
        put(other, space, passage("b", "word", 20)[2])
        assert state() == ("bca", "abc")
        put(other, space, passage("a", "word", 10)[2])
        assert state() == ("abc", "abc")
        other.write(space, lambda writer: writer.delete_episodes(["a"]))
        put(other, space, passage("d", "word", 25))
        assert state() == ("bdc", "bcd")
        other.drop_space(space)
        put(other, space, passage("e", "word"))
        assert state() == ("e", "e")


def test_vectors_come_back_exactly(store, space):
    rows = passage("e", "word", 33)
    second = [Chunk(episode_id="e", start=5, end=6, terms=())]
    second += [Vector(episode_id="e", start=5, data=direction(71))]
    reader = put(store, space, rows, second, passage("other", "word"))
    assert set(reader.vectors(["e", "unknown"])) == {rows[2], second[1]}
    assert reader.vectors([]) == []
    assert [hit.chunk.start for hit in reader.nearest(direction(70), ANY, 2)] == [5, 0]


def test_another_embedders_vectors_may_follow_delete_vectors(store, space):
    reader = put(store, space, passage("e", "word"))
    assert found(reader.nearest(direction(0), ANY, 5)) == ["e"]
    store.write(space, lambda writer: writer.delete_vectors())
    assert reader.vectors(["e"]) == reader.nearest(direction(0), ANY, 5) == []
    assert found(reader.matching(["word"], ANY, 5)) == ["e"]
    longer = direction(0) + bytes(16)
    put(store, space, Vector(episode_id="e", start=0, data=longer))
    assert found(reader.nearest(longer, ANY, 5)) == ["e"]
