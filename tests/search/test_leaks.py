"""No leg, hop, profile or context shows what was recorded after `known_at`, or in another space."""

import json
import uuid

from hypothesis import given, settings
from hypothesis import strategies as st

from graphengine.retrieve.search import LEGS

PEOPLE = ["Ana", "Ben", "Cai"]
SECRET = "Zanzibar"
QUERIES = ["Where does Ana live?", "Where did Ben work in 2021?", "Who is Cai's manager?"]
WRITE = st.tuples(
    st.sampled_from(["live", "move", "correct", "work", "manager", "version", "retract", "merge"]),
    st.permutations(PEOPLE),
    st.integers(0, 3),
    st.integers(2019, 2023),
)
SENTENCES = {
    "live": "I live in {}.",
    "move": "I moved to {}.",
    "correct": "Sorry, I live in {}.",
    "work": "I work at {}.",
    "version": "I work at {} now.",
}


def write(memory, writes, word):
    """Every name of a place, and every id, holds `word`."""
    for index, (kind, (person, other, _), number, year) in enumerate(writes):
        at, key = f"{year}-06-01", f"{word}-{index}"
        if kind in SENTENCES:
            text = SENTENCES[kind].format(f"{word}{number}")
            source = "page" if kind == "version" else None
            memory.add(text, speaker=person, at=at, id=key, source=source)
        elif kind == "manager":
            memory.add_fact(person, "reports_to", other, valid_at=at, at=at, id=key)
        elif kind == "retract" and (facts := memory.facts()):
            memory.retract(facts[number % len(facts)].id)
        elif kind == "merge":
            memory.add_fact(f"{word} {index}", "lives_in", f"{word}{number}", at=at, id=key)
            if memory.entities(person):
                memory.merge(person, f"{word} {index}")
    memory.flush()


def reads(memory, query, **when):
    """All that the reads show, in no order: ranking may drift, but nothing else may."""
    searches = [memory.search(query, limit=50, legs=legs, **when) for legs in (None, *zip(LEGS))]
    blocks = [memory.context(query, max_tokens=5000, **when), memory.profile("Ana", **when)]
    walks = [memory.neighbours("Ana", hops=3, **when), *memory.paths("Ana", "Ben", **when)]
    records = [*searches, *blocks, *(fact for walk in walks for fact in walk)]
    exact = {
        *(one.model_dump_json(exclude={"score", "legs"}) for one in searches[0].passages),
        *(fact.model_dump_json() for walk in walks for fact in walk),
        blocks[1].text,
    }
    return json.dumps([record.model_dump(mode="json") for record in records]), exact


@settings(max_examples=8)
@given(
    early=st.lists(WRITE, min_size=3, max_size=6),
    late=st.lists(WRITE, min_size=3, max_size=6),
    query=st.sampled_from(QUERIES),
    as_of=st.sampled_from(["2021", "2030"]),
)
def test_reads_show_nothing_from_later_or_elsewhere(memory, early, late, query, as_of):
    own, other = (memory.in_space(uuid.uuid4().hex) for _ in range(2))
    opening = ("live", PEOPLE, 0, 2018)
    write(other, [opening, *late], SECRET)
    write(own, [opening, *early], "Harbour")
    shown, before = reads(own, query, as_of=as_of)
    assert "Harbour" in shown
    assert SECRET not in shown

    moment = own.episode(own.add("That is all.", at="2040-01-01")).recorded_at
    write(own, [*late, opening], SECRET)
    assert SECRET in own.search(SECRET).model_dump_json()
    shown, after = reads(own, query, as_of=as_of, known_at=moment)
    assert SECRET not in shown
    assert after == before
