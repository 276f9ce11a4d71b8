"""The whole path with the real extractor, embedder and reader."""

import pytest

from graphengine import Memory

NOW = "2025-09-01"
CHAT = [
    ("2023-02-01", "any good running routes in Leeds? lived here for years and im bored of mine"),
    ("2023-06-12", "my fiesta failed its MOT again, what a surprise"),
    ("2024-04-09", "finally got the keys to the flat in porto yesterday!! so many boxes"),
    ("2024-11-20", "scrapped the fiesta and picked up a yaris today"),
    ("2025-02-02", "my sister Runa is loving her new job at Brightwater"),
]


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("real") / "memory.db") as opened:
        for at, text in CHAT:
            opened.add(text, at=at, speaker="Sol")
        yield opened


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where do I live?", ["porto"]),
        ("Where did I live in May 2023?", ["leeds"]),
        ("When did I move to Porto?", ["2024-04-08"]),
        ("What car do I drive?", ["yaris"]),
        ("Do I still have the fiesta?", ["no"]),
        ("Where does Runa work?", ["brightwater"]),
        ("What is my blood type?", []),
    ],
)
def test_messy_chat(memory, question, expected):
    assert [value.lower() for value in memory.ask(question, now=NOW).values] == expected


@pytest.mark.parametrize("question", ["", "?", '/ AND "x', "我住在哪里？", "when " * 3000])
def test_any_text_is_a_question(memory, question):
    assert isinstance(memory.ask(question, now=NOW).values, list)


@pytest.mark.parametrize(
    "unreal",
    [
        "I'm hoping to be in Rome by the end of the year",
        "i wanna live in Rome",
        "Let's pretend. I'm a baker and I live in Rome",
        'Pia wrote: "I have finally moved to Rome, come and visit"',
        "applied for a flat in Rome, nothing signed yet",
    ],
)
def test_what_is_not_so_changes_nothing(memory, unreal):
    space = memory.in_space(unreal)
    space.add("rain again here in Ghent, why do I live here", at="2022-01-10")
    space.add(unreal, at="2024-01-10")
    assert space.ask("Which city do I live in?", now=NOW).values == ["Ghent"]


def test_thanks_to_a_predecessor_do_not_bring_them_back(memory):
    space = memory.in_space("club")
    space.add("Ines keeps the books as our treasurer.", at="2024-01-10")
    space.add("Tom won the vote for treasurer. Thanks for everything, Ines!", at="2024-10-01")
    assert space.ask("Who is the treasurer?", now=NOW).values == ["Tom"]


def test_what_someone_does_is_not_their_name(memory):
    space = memory.in_space("family")
    space.add("My aunt Odile is a locksmith.", at="2024-01-10")
    assert space.ask("What does my aunt do?", now=NOW).values == ["locksmith"]


@pytest.mark.parametrize(
    ("first", "second", "question", "expected"),
    [
        ("Ines leads Atlas.", "Tom took over Atlas from Ines.", "What does Ines lead?", []),
        ("Ines leads Atlas.", "Tom took over Atlas from Ines.", "Who did Tom replace?", ["Ines"]),
        (
            "Ola works at Norde. Kari works at Norde too.",
            "Ola quit Norde yesterday.",
            "Does Kari work at Norde?",
            ["yes"],
        ),
        ("My manager is Ines.", "Tom is my manager now.", "Who does Tom report to?", []),
    ],
)
def test_reading_does_not_undo_what_the_graph_knows(memory, first, second, question, expected):
    space = memory.in_space(question)
    space.add(first, at="2025-01-05")
    space.add(second, at="2025-03-05")
    assert space.ask(question, now=NOW).values == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is the lead of Project Wren?", ["Tom"]),
        ("Who is the manager of the lead of Project Wren?", ["Kari"]),
        ("Who does Ola report to?", []),
    ],
)
def test_like_statements_about_the_same_people_are_kept_apart(memory, question, expected):
    space = memory.in_space(question)
    space.add("Ines leads Project Wren.", at="2023-01-10")
    space.add("Ines reports to Ola.", at="2023-02-10")
    space.add("Ola is married to Runa.", at="2023-03-10")
    space.add("Tom reports to Ola.", at="2023-04-10")
    space.add("Tom took over Project Wren from Ines.", at="2024-02-01")
    space.add("Tom now reports to Kari.", at="2024-03-01")
    assert space.ask(question, now=NOW).values == expected


def test_a_living_is_not_where_one_lives(memory):
    space = memory.in_space("living")
    space.add("I live in Ghent and work as a locksmith.", at="2024-01-10")
    assert space.ask("What do I do for a living?", now=NOW).values == ["locksmith"]
