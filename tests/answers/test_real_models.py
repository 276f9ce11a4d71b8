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
