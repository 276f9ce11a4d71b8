import pytest

from graphengine import Memory
from tests.fakes import HashEmbedder, RuleExtractor

NOW = "2025-06-18"
FACTS = [
    ("Mara", "lives_in", "Berlin", "2019-04", None),
    ("Mara", "lives_in", "Lisbon", "2023-03-04", None),
    ("Mara", "works_as", "surveyor", "2018", None),
    ("Mara", "works_at", "Halden", "2018", None),
    ("Mara", "works_at", "Norde", "2021-09-01", None),
    ("Mara", "works_at", "Quill", "2024-02-05", None),
    ("Mara", "owns", "kayak", "2020", "2022-08-01"),
    ("Mara", "speaks", "German", "2015", None),
    ("Mara", "speaks", "Portuguese", "2023", None),
    ("Ines", "leads", "Atlas", "2022-01", None),
    ("Tom", "leads", "Atlas", "2024-05", None),
    ("Ines", "lives_in", "Porto", "2020", None),
    ("Tom", "lives_in", "Leeds", "2020", None),
    ("Tom", "lives_in", "York", "2025-01", None),
]
ANSWERS = {
    "Where does Mara live?": ["Lisbon"],
    "Where did Mara live in 2020?": ["Berlin"],
    "Where did Mara live in 2023?": ["Berlin", "Lisbon"],
    "Where did Mara live in 2010?": [],
    "Where does Mara work?": ["Quill"],
    "Which employer did Mara work for in 2022?": ["Norde"],
    "When did Mara move to Lisbon?": ["2023-03-04"],
    "When did Mara move to Berlin?": ["2019-04"],
    "Where did Mara work before Norde?": ["Halden"],
    "Where did Mara work after Norde?": ["Quill"],
    "Where did Mara work when Tom led Atlas?": ["Quill"],
    "Does Mara live in Berlin?": ["no"],
    "Did Mara ever live in Berlin?": ["yes"],
    "Does Mara still own the kayak?": ["no"],
    "Which languages does Mara speak?": ["German", "Portuguese"],
    "Who led Atlas in 2023?": ["Ines"],
    "Where does the lead of Atlas live?": ["York"],
    "Where did the lead of Atlas live in 2023?": ["Porto"],
    "Where did the lead of Atlas live in June 2024?": ["Leeds"],
    "Where does Mara's dentist live?": [],
    "What is Mara's shoe size?": [],
}


@pytest.fixture
def memory(db, space):
    with Memory(db, space=space, extractor=RuleExtractor(), embedder=HashEmbedder()) as opened:
        yield opened


def test_each_kind_of_question(memory):
    fields = ("subject", "relation", "object", "valid_at", "invalid_at")
    memory.add_facts([dict(zip(fields, row, strict=True)) for row in FACTS])
    given = {one: memory.ask(one, now=NOW, reader=False).values for one in ANSWERS}
    assert given == ANSWERS


def test_an_answer_cites_its_facts_and_words(memory):
    episode_id = memory.add("starts Ada lives_in Oslo from 2020-03", at="2021-01-01")
    answer = memory.ask("Where did Ada live in 2022?", reader=False)
    assert answer.facts == memory.facts("Ada")
    assert [passage.episode_id for passage in answer.passages] == [episode_id]
    assert answer.period.start.year == 2022
    assert answer.text == "Oslo (Ada lives in Oslo, from 2020-03)"


def test_a_sighting_is_no_answer_to_when(memory):
    memory.add("holds Ada lives_in Oslo", at="2021-01-01")
    assert memory.ask("When did Ada move to Oslo?", reader=False).values == []


def test_a_correction_shows_only_under_known_at(memory):
    memory.add("starts Ada lives_in Oslo", at="2021-01-01")
    before = memory.facts()[0].recorded_at
    memory.add("holds Ada lives_in Bergen sorry", at="2021-01-02")
    question = "Where does Ada live?"
    assert memory.ask(question, reader=False).values == ["Bergen"]
    assert memory.ask(question, known_at=before, reader=False).values == ["Oslo"]


def test_a_name_is_not_short_for_that_persons_relative(memory):
    memory.add_fact("Ruth's brother", "lives_in", "Oslo")
    assert memory.ask("Where does Ruth live?", reader=False).values == []


def test_with_several_users_it_asks_who_is_speaking(memory):
    memory.add("holds Ada lives_in Oslo", speaker="Ada")
    memory.add("holds Bo lives_in Malmo", speaker="Bo")
    unsure = memory.ask("Where do I live?", reader=False)
    assert unsure.values == []
    assert "speaker" in unsure.text
    assert memory.ask("Where do I live?", speaker="Bo", reader=False).values == ["Malmo"]


OWN_FACTS = [
    ("Mara", "works_at", "Halden Marine", "2018", None),
    ("Mara", "reports_to", "Tom Berg", "2020", None),
    ("Ruth", "reports_to", "Mara", "2020", None),
    ("Mara", "married_to", "Jonas", "2019", None),
    ("Mara", "teaches", "chemistry", "2019", None),
    ("Mara", "lives_in", "Berlin", "2019", None),
    ("Mara", "lives_in", "Lisbon", "2023", None),
    ("Tom Berg", "leads", "Team Plover", "2020", None),
    ("Ines", "leads", "Team Kestrel", "2020", None),
]
OWN_ANSWERS = {
    "Do I work at Halden Marine?": ["yes"],
    "Don't I work at Halden Marine?": ["yes"],
    "Is Tom Berg my manager?": ["yes"],
    "Am I Ruth's manager?": ["yes"],
    "Am I Tom Berg's manager?": ["no"],
    "Am I married?": ["yes"],
    "Who does Tom Berg manage?": ["Mara"],
    "Who does Tom Berg report to?": [],
    "What does Ines lead?": ["Team Kestrel"],
    "Does Tom Berg lead Team Kestrel?": ["no"],
    "What do I teach?": ["chemistry"],
    "Where do I teach?": [],
    "Where did I marry Jonas?": [],
    "Where did I move from?": ["Berlin"],
    "Who did I move with?": [],
    "Why did I move?": [],
    "Who used to live in Berlin?": ["Mara"],
}


def test_a_relation_is_read_from_the_side_that_is_asked_about(memory):
    memory.add("Good morning", speaker="Mara")
    fields = ("subject", "relation", "object", "valid_at", "invalid_at")
    memory.add_facts([dict(zip(fields, row, strict=True)) for row in OWN_FACTS])
    given = {
        one: memory.ask(one, now=NOW, speaker="Mara", reader=False).values for one in OWN_ANSWERS
    }
    assert given == OWN_ANSWERS
