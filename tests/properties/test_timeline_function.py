"""The pure timeline function against the oracle."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from graphengine.language.protocols import Reading
from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode
from graphengine.model.timeline import Entry, timeline
from tests.fakes import RuleExtractor
from tests.properties import oracle
from tests.properties.stories import DAYS, any_story, examples, line_of, plain_claims

ONE_SLOT = ["many_to_one", "many_to_many"]


def entries(text, at, seq, relation):
    episode = Episode(id=f"e{seq}", space="s", text=text, at=at, seq=seq, recorded_at=oracle.day(0))
    return [
        Entry.of(
            Claim.of(statement, episode, "rules", episode.recorded_at),
            statement.object and statement.object.name,
            statement.object.name if statement.object else "",
            one_at_a_time=relation != "many_to_many",
        )
        for statement in RuleExtractor().extract([Reading(episode)], None)[0]
    ]


def intervals(slot):
    return [
        (one.value, one.start, one.end, sorted(entry.claim.id for entry in one.supports))
        for one in timeline(slot).intervals
    ]


@examples(300)
@given(plain_claims(ONE_SLOT))
def test_it_agrees_with_the_oracle(claims):
    claims, relation = [said._replace(subject="Ada") for said in claims], claims[0].relation
    slot = [
        entry
        for said in claims
        for entry in entries(line_of(said), oracle.day(said.at), said.seq, relation)
    ]
    found = [
        (("Ada", relation, value), start and start.time, end and end.time)
        for value, start, end, _ in intervals(slot)
    ]
    oracle.check(found, claims, range(-1, DAYS + 6))


@examples(150)
@given(st.randoms(use_true_random=True), st.sampled_from(ONE_SLOT))
def test_any_claims_in_any_order_give_the_same_sound_intervals(chance, relation):
    slot = [
        entry
        for method, write in any_story(chance, 15)
        if method == "add"
        for entry in entries(write["text"], write["at"], write["seq"], relation)
    ]
    found = intervals(slot)
    assert intervals(chance.sample(slot, len(slot))) == found
    assert all(start.time < end.time for _, start, end, _ in found if start and end)
    assert all(supports for *_, supports in found)
    for one, other in combinations(timeline(slot).intervals, 2):
        assert one.id != other.id
