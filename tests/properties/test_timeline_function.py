"""The timeline function, and its reruns, with no store: fast enough for many stories."""

from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from graphengine.ingest.replay import replay_facts
from graphengine.language.protocols import Reading
from graphengine.model.claims import Claim
from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact, Link
from graphengine.model.ontology import Ontology
from graphengine.model.timeline import Entry, timeline
from tests.fakes import RuleExtractor
from tests.properties import oracle
from tests.properties.stories import DAYS, any_story, examples, line_of, plain_claims

T0 = oracle.day(0)
ONE_SLOT = ["many_to_one", "many_to_many"]


def read(text, at, seq, arrival=0):
    recorded_at = oracle.day(arrival)
    episode = Episode(id=f"e{seq}", space="s", text=text, at=at, seq=seq, recorded_at=recorded_at)
    (statements,) = RuleExtractor().extract([Reading(episode)], None)
    return [Claim.of(statement, episode, "rules", recorded_at) for statement in statements]


def entries(text, at, seq, relation):
    return [
        Entry.of(claim, value, value or "", one_at_a_time=relation != "many_to_many")
        for claim in read(text, at, seq)
        for value in [claim.object and claim.object.name]
    ]


def derived(claims):
    """The facts and evidence that stand after each claim has arrived at its own system time."""
    links = [
        Link(
            mention=m, entity_id=m.name, entity_name=m.name, entity_type="", keys=(), recorded_at=T0
        )
        for m in {mention for claim in claims for mention in claim.mentions}
    ]
    rows = replay_facts("s", claims, links, {T0: Ontology(oracle.RELATIONS)})
    return [row.model_copy(update={"recorded_at": T0}) for row in rows if not row.expired_at]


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


@examples(200)
@given(plain_claims())
def test_every_cardinality_agrees_with_the_oracle(told):
    claims = [c for s in told for c in read(line_of(s), oracle.day(s.at), s.seq, arrival=s.seq)]
    found = [
        ((row.subject, row.relation, row.object), row.valid_at, row.invalid_at)
        for row in derived(claims)
        if isinstance(row, Fact)
    ]
    oracle.check(found, told, range(-1, DAYS + 6))


@examples(25)
@given(st.randoms(use_true_random=True), st.sampled_from([3, 1000]))
def test_rerunning_a_stretch_for_each_claim_equals_one_full_run(chance, rarity):
    writes = [write for method, write in any_story(chance, 60, rarity) if method == "add"]
    check_reruns([c for w in writes for c in read(w["text"], w["at"], w["seq"], w["seq"])])


def test_an_end_that_closes_nothing_ignores_later_intervals_of_its_value():
    lines = [
        "ends Ada many_to_one Quito until 2014",
        "starts Ada many_to_one Riga from 2015-10",
        "starts Ada many_to_one Oslo from 2017-01",
        "starts Ada many_to_one Quito from 2018-06",
        "starts Ada many_to_one Quito from 2014-09-27",
        "ends Ada many_to_one Quito until 2014-07-16",
    ]
    check_reruns([claim for n, line in enumerate(lines) for claim in read(line, T0, n, n)])


def check_reruns(claims):
    at_once = [claim.model_copy(update={"recorded_at": T0}) for claim in claims]
    assert Counter(derived(claims)) == Counter(derived(at_once))
