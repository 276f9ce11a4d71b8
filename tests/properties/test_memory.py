"""The whole engine, on both stores: the rules that hold for any story."""

from collections import Counter
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from tests.properties import oracle
from tests.properties.stories import (
    DAYS,
    OBJECTS,
    SUBJECTS,
    any_story,
    examples,
    line_of,
    plain_claims,
)

chances = st.randoms(use_true_random=True)
# These differ between two spaces that hold the same story.
INCIDENTAL = {"id", "space", "subject_id", "object_id", "recorded_at", "expired_at"}


def play(memory, story):
    """One write at a time, each read before the next arrives."""
    for method, arguments in story:
        getattr(memory, method)(**arguments)
        memory.flush()
    assert not memory.status().failed
    return memory


def play_at_once(memory, story):
    memory.add_facts([arguments for method, arguments in story if method == "add_fact"])
    memory.add_many([arguments for method, arguments in story if method == "add"])
    memory.flush()
    assert not memory.status().failed
    return memory


def content(memory, known_at=None):
    facts = memory.timeline(known_at=known_at)
    return Counter(fact.model_dump_json(exclude=INCIDENTAL) for fact in facts)


def names(memory, known_at=None):
    return [(entity.name, entity.aliases) for entity in memory.entities(known_at=known_at)]


def latest_time(memory):
    """The system time of the space's last write. A server's clock may differ from ours."""
    return memory._session.store.space(memory.space).last_time() or datetime(2000, 1, 1, tzinfo=UTC)


def write_of(said, is_structured):
    common = {"id": f"e{said.seq}", "at": oracle.day(said.at)}
    if not is_structured:
        return "add", common | {"text": line_of(said), "seq": said.seq}
    start = None if said.kind == "holds" else oracle.day(said.time)
    edge = dict(zip(("subject", "relation", "object"), said.edge, strict=True))
    return "add_fact", common | edge | {"valid_at": start, "invalid_at": oracle.day(said.until)}


def check_against_oracle(memory, claims):
    def edge(fact):
        return fact.subject, fact.relation, fact.object

    facts = memory.timeline()
    oracle.check([(edge(f), f.valid_at, f.invalid_at) for f in facts], claims, range(DAYS + 6))
    for moment in map(oracle.day, (2, 7)):
        assert memory.facts(as_of=moment) == [
            fact
            for fact in facts
            if (fact.valid_at or moment) <= moment
            if not fact.invalid_at or moment < fact.invalid_at
        ]


@examples(9)
@given(plain_claims(), st.data())
def test_text_agrees_with_the_oracle_in_any_order_of_arrival(new_memory, claims, data):
    arrival = data.draw(st.permutations(claims))
    check_against_oracle(play(new_memory(), [write_of(said, False) for said in arrival]), claims)


@examples(9)
@given(plain_claims(kinds=("starts", "starts", "holds", "during")), st.data())
def test_facts_agree_with_the_oracle_through_retract_merge_and_forget(new_memory, claims, data):
    memory = play(new_memory(), [write_of(said, True) for said in claims])
    check_against_oracle(memory, claims)
    struck, alias, into = set(), None, None
    for edit in data.draw(st.permutations(["retract", "merge", "forget"])):
        objects = sorted({said.object for said in claims})
        if edit == "retract" and (facts := memory.timeline()):
            fact = data.draw(st.sampled_from(facts))
            memory.retract(fact.id)
            struck = set(fact.episode_ids)
        elif edit == "merge" and len(objects) > 1:
            # Neighbours in the alphabet, so that ties still fall the same way.
            into, alias = objects[:2]
            memory.merge(alias, into)
        elif edit == "forget":
            said = data.draw(st.sampled_from(claims))
            memory.forget(f"e{said.seq}")
            claims = [other for other in claims if other != said]
        # A merge falls with the last episode that names its target.
        renamed = {alias: into} if any(said.object == into for said in claims) else {}
        standing = [
            said._replace(object=renamed.get(said.object, said.object))
            for said in claims
            if f"e{said.seq}" not in struck
        ]
        check_against_oracle(memory, standing)


@examples(4)
@given(chances)
def test_any_order_of_arrival_ends_in_the_same_timelines(new_memory, chance):
    story = any_story(chance, 10)
    one, other = (play(new_memory(), chance.sample(story, len(story))) for _ in range(2))
    assert content(one) == content(other)


@examples(2)
@given(chances, st.sampled_from([3, 100]))
def test_a_partial_rerun_equals_a_full_one(new_memory, chance, rarity):
    story = any_story(chance, 100, rarity)
    piecemeal = play(play_at_once(new_memory(), story[:70]), story[70:])
    # With one episode in each thread, all that a slot has been told is derived in one go.
    assert content(piecemeal) == content(play_at_once(new_memory(), story[::-1]))


def seen(memory, known_at):
    passages = memory.search("Ada Bram", known_at=known_at, as_of="2020-01-08", limit=99).passages
    return (
        memory.timeline(known_at=known_at),
        memory.facts(as_of="2020-01", known_at=known_at),
        memory.entities(known_at=known_at),
        memory.episodes(known_at=known_at),
        sorted(passage.episode_id for passage in passages),
    )


@examples(3)
@given(chances)
def test_what_was_known_at_a_past_time_never_changes(new_memory, chance):
    memory, past = new_memory(), {}
    for write in any_story(chance, 10):
        play(memory, [write])
        edit, entities = chance.random(), memory.entities()
        if edit < 0.2 and (facts := memory.timeline()):
            memory.retract(chance.choice(facts).id)
        elif edit < 0.4 and len(entities) > 1:
            memory.merge(*(entity.id for entity in chance.sample(entities, 2)))
        elif edit < 0.6 and (aliases := [name for one in entities for name in one.aliases]):
            memory.unmerge(chance.choice(aliases))
        past[latest_time(memory)] = seen(memory, None)
    for known_at, then in past.items():
        assert seen(memory, known_at) == then


@examples(4)
@given(chances)
def test_forget_equals_never_having_added(new_memory, chance):
    story = any_story(chance, 8)
    forgotten = chance.choice(story)
    if chance.random() < 0.5:
        alias, into = chance.sample(chance.choice([SUBJECTS, OBJECTS]), 2)
        story.insert(chance.randrange(len(story)), ("merge", {"entity": alias, "into": into}))
        edge = {"subject": alias, "relation": "knows", "object": into}
        story.insert(0, ("add_fact", edge | {"at": oracle.day(0)}))
    erased, never, moments = new_memory(), new_memory(), []
    for write in story:
        play(erased, [write])
        play(never, [] if write is forgotten else [write])
        moments.append((latest_time(erased), latest_time(never)))
    erased.forget(forgotten[1]["id"])
    erased.flush()
    # An episode that leant on the forgotten one is read again now, which does not rewrite the past.
    is_read_again = any(" they " in arguments.get("text", "") for _, arguments in story)
    for one, other in [(None, None), *([] if is_read_again else moments)]:
        assert content(erased, one) == content(never, other)
        assert names(erased, one) == names(never, other)
    assert [one.text for one in erased.episodes()] == [one.text for one in never.episodes()]
