"""Any text is a query, and any episode is found by its own words."""

QUERIES = [
    "",
    " ",
    "a/b\\c",
    '"unclosed',
    "it's",
    "AND",
    "tea AND NOT (figs OR",
    "NEAR(tea figs) text:tea* ^2 ~ [a TO b] {x}",
    "'; DROP TABLE episodes; --",
    "}) DETACH DELETE n //",
    "%s {0} $name \x00",
    "我住在哪里?",
    "🌧",
    "in the year 99999, on 31 February",
    " ".join(f"w{number}" for number in range(5000))[:20_000],
]


def test_any_text_is_a_valid_query(memory):
    episode_id = memory.add("holds Ada likes tea")
    for query in QUERIES:
        assert {one.episode_id for one in memory.search(query).passages} <= {episode_id}
        assert memory.ask(query, reader=False).values == []
        assert str(memory.context(query)) is not None
        assert memory.facts(query) == memory.entities(query) == []
    assert len(memory.episodes()) == 1


def test_an_episode_that_gave_no_fact_is_found_by_its_words(memory):
    texts = {
        "北京": "我上个月搬到了北京。",
        "กรุงเทพ": "ฉันอยู่ที่กรุงเทพมหานคร",
        "Казани": "Я живу в Казани",
        "src/app.py": "See src/app.py for that",
        "to be or not": "To be or not to be",
    }
    memory.add_many(texts.values())
    for query, text in texts.items():
        assert memory.search(query, legs=["bm25"]).passages[0].text == text
    assert not memory.timeline()
