import pytest

from graphengine import InputError, Memory, Rows


def ids(result):
    return [passage.episode_id for passage in result.passages]


def test_words_and_meaning_each_find_a_passage(memory, small_talk):
    memory.add_many(small_talk)
    memory.add("The locker code is QX-4471.", id="code", at="2022-01-05T00:01")
    memory.add("My physician prescribed antibiotics.", id="ill", at="2022-03-01")
    by_words = memory.search("qx-4471").passages[0]
    by_meaning = memory.search("What medicine did the doctor give?").passages[0]
    assert (by_words.episode_id, by_meaning.episode_id) == ("code", "ill")
    assert "bm25" in by_words.legs
    assert by_meaning.legs == ("embedding",)


def test_results_are_rows_in_order_with_no_relevance_floor(memory, small_talk):
    assert ids(memory.search("anything")) == []
    memory.add_many(small_talk)
    result = memory.search("?!", limit=5)
    scores = [passage.score for passage in result.passages]
    assert len(scores) == 5
    assert scores == sorted(scores, reverse=True)
    assert isinstance(result.passages, Rows) and isinstance(result.facts, Rows)
    assert len(memory.search("chess", limit=10**30).passages) == len(small_talk)


@pytest.mark.parametrize(
    ("query", "text"),
    [("猫", "我的猫很可爱"), ("The Who", "I saw The Who play."), ('a" OR b:*', 'say a" OR b:*')],
)
def test_any_text_is_found_verbatim(memory, small_talk, query, text):
    memory.add_many([*small_talk, "今天下雨了", "我喜欢喝茶", {"text": text, "id": "wanted"}, "狗"])
    assert ids(memory.search(query))[0] == "wanted"


def test_text_is_searchable_before_it_is_embedded(db, space):
    with Memory(db, space=space, worker=False) as memory:
        memory.add_many(["The kiln cracked.", "Lunch is at noon."])
        texts = [passage.text for passage in memory.search("kiln", wait=0).passages]
    assert texts == ["The kiln cracked.", "Lunch is at noon."]


def test_a_long_document_gives_the_passage_with_its_offsets(memory):
    filler = "The committee reviewed the usual items and found nothing to change. " * 40
    text = f"{filler}\n\nThe spare key hangs behind the boiler.\n\n{filler}"
    memory.add(text, role="document")
    best = memory.search("Where is the spare key?").passages[0]
    assert "behind the boiler" in best.text
    assert best.text == text[best.start : best.end]


def test_the_named_speaker_comes_first(local):
    local.add("I play the oboe.", speaker="Ines Duarte", id="ines", at="2024-01-01")
    local.add("I play the tuba, Ines.", speaker="Tomek", id="tomek", at="2024-02-01")
    assert ids(local.search("Which instrument does ines play?"))[0] == "ines"
    assert ids(local.search("Which instrument does Tomek play?"))[0] == "tomek"
    assert ids(local.search("Which instrument do I play?", speaker="Ines Duarte"))[0] == "ines"


def test_a_reply_is_found_through_its_question(memory, small_talk):
    memory.add_many(small_talk * 3)
    memory.add("What did you name the new ferret?", speaker="Ola", at="2024-05-01T10:00")
    memory.add("Biscuit!", speaker="Per", id="reply", at="2024-05-01T10:01")
    assert "reply" in ids(memory.search("What is the name of the ferret?", limit=2))


def test_a_slow_reply_in_several_messages_is_found_through_its_question(local, small_talk):
    local.add_many(small_talk * 3)
    local.add("what did you name the new ferret?", speaker="Ola", at="2024-05-01T22:00")
    local.add("haha", speaker="Per", at="2024-05-02T08:00")
    local.add("biscuit", speaker="Per", id="reply", at="2024-05-02T08:01")
    assert "reply" in ids(local.search("What is the name of the ferret?", limit=3))


def test_documents_that_arrive_together_lend_each_other_nothing(local):
    texts = ["Refunds take ten days.", "The canteen closes at three."]
    local.add_many({"text": text, "role": "document", "at": "2024-01-01"} for text in texts)
    found = local.search("refunds", legs=["bm25", "neighbours"])
    assert [passage.text for passage in found.passages] == texts[:1]


def test_the_user_s_words_outrank_the_assistant_s_unless_those_are_asked_for(local):
    local.add("What should I feed my beagle Otto?", id="user", at="2024-05-01T10:00")
    reply = "Feed a beagle like Otto two small meals of Orijen or Acana."
    local.add(reply, role="assistant", id="assistant", at="2024-05-01T10:01")
    assert ids(local.search("What is my beagle called?"))[0] == "user"
    assert ids(local.search("Can you remind me what my beagle is called?"))[0] == "user"
    assert ids(local.search("What did you tell me about my beagle?"))[0] == "assistant"


def test_with_two_people_named_a_passage_about_either_beats_a_stranger_s(local):
    for day, name in enumerate(["Ines", "Tomek", "Ola"], 1):
        local.add("I play the oboe.", speaker=name, id=name, at=f"2024-01-0{day}")
    assert ids(local.search("What do Ines and Tomek play?")) == ["Ines", "Tomek", "Ola"]


def test_a_period_boosts_what_was_said_or_happened_then(memory):
    memory.add("We went sailing yesterday.", id="june", at="2023-06-11")
    memory.add("We went sailing yesterday.", id="september", at="2023-09-11")
    memory.add("We went sailing back in March.", id="march", at="2023-12-11")
    for month in ("june", "september", "march"):
        result = memory.search(f"Did we go sailing in {month.title()} 2023?")
        assert ids(result)[0] == month
        assert len(result.passages) == 3


def test_as_of_applies_before_the_cut(memory):
    memory.add("The kettle is blue.", id="early", at="2020-01-01")
    memory.add_many({"text": f"Kettle colour note {n}.", "at": "2024-01-01"} for n in range(60))
    assert ids(memory.search("kettle colour", as_of="2021")) == ["early"]


def test_the_graph_reaches_what_the_words_do_not(memory):
    memory.add_fact("Yara", "reports_to", "Osei", valid_at="2020")
    hop = memory.add_fact("Osei", "lives_in", "Kumasi", valid_at="2020")
    memory.add_facts([(f"Person {n}", "lives_in", f"Town {n}") for n in range(50)])
    result = memory.search("Where does Yara's manager live?", limit=2)
    assert {fact.object for fact in result.facts} == {"Osei", "Kumasi"}
    assert hop in ids(memory.search("Where does Yara's manager live?", legs=["graph"]))
    assert hop in ids(memory.search("Where does Yara's manager live?", limit=5))


def test_a_hub_s_newest_edges_do_not_hide_the_relation_asked_for(memory):
    memory.add_fact("Yara", "lives_in", "Tromsø", valid_at="2001")
    memory.add_facts([("Yara", "collects", f"Stamp {n}", "2020") for n in range(40)])
    assert memory.search("Where does Yara live?", legs=["graph"]).facts[0].object == "Tromsø"


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"speaker": "Ana"}, {"a"}),
        ({"role": ["assistant", "document"]}, {"c"}),
        ({"thread": "t", "topic": "job"}, {"b"}),
        ({"metadata": {"role": "lead"}}, {"a"}),
        ({"speaker": []}, set()),
    ],
)
def test_where_filters_passages_and_facts(memory, where, expected):
    memory.add("I work at Nordvik.", id="a", speaker="Ana", metadata={"role": "lead"})
    memory.add("I work at Calder.", id="b", speaker="Ben", thread="t", metadata={"topic": "job"})
    memory.add("Both work hard.", id="c", role="assistant", thread="t")
    result = memory.search("Where do Ana and Ben work?", where=where)
    assert set(ids(result)) == expected
    assert {key for fact in result.facts for key in fact.episode_ids} == expected - {"c"}


def test_named_spaces_share_one_ranking(memory):
    shared = memory.in_space(f"{memory.space}-shared")
    memory.add("I ordered a lamp.", id="same")
    shared.add("Refunds take ten days.", id="same", role="document")
    result = memory.search("How long do refunds take?", spaces=[shared.space])
    assert [passage.space for passage in result.passages] == [shared.space, memory.space]


def test_recency_favours_the_newest(local):
    local.add("The printer toner is low.", id="old", at="2020-01-01")
    local.add("The office printer jammed.", id="new", at="2024-01-01")
    assert ids(local.search("printer toner"))[0] == "old"
    assert ids(local.search("is toner low in printers", recency=1))[0] == "new"


def test_diversity_passes_over_repeats(local):
    local.add_many({"text": "I love hiking in the Alps.", "at": f"202{n}-01-01"} for n in range(4))
    local.add("Sea kayaking is my other outdoor hobby.", id="other", at="2019-01-01")
    assert "other" not in ids(local.search("hiking hobby alps", limit=2))
    assert "other" in ids(local.search("hiking hobby alps", limit=2, diversity=0.7))


def test_the_reranker_widens_the_lead_of_a_true_answer(local):
    local.add("About 400,000 people live in Tallinn.", id="answer", at="2024-01-01")
    local.add("People say that many museums in Tallinn are lively.", at="2024-02-01")

    def lead(**options):
        result = local.search("How many people live in Tallinn?", **options)
        assert ids(result)[0] == "answer"
        return result.passages[0].score - result.passages[1].score

    assert lead(rerank=True) > lead() + 1


@pytest.mark.parametrize(
    "options",
    [
        {"limit": -1},
        {"limit": "3"},
        {"recency": 2},
        {"diversity": float("nan")},
        {"legs": ["sonar"]},
        {"legs": "bm25"},
        {"where": "role=user"},
        {"where": {"role": "robot"}},
        {"where": {"speaker": 7}},
        {"where": {"price": {"$gt": 3}}},
    ],
)
def test_bad_options_are_explained(local, options):
    with pytest.raises(InputError):
        local.search("anything", **options)
