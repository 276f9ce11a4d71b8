"""Superseded and corrected passages say so, and give way."""


def by_id(result):
    return {passage.episode_id: passage for passage in result.passages}


def test_a_change_outranks_what_it_superseded(memory):
    memory.add("I live in Ghent, and love where I live.", id="old", at="2021-01-01")
    memory.add("I moved to Turku.", id="new", at="2023-01-01")
    result = memory.search("Do I live in Ghent?")
    assert list(by_id(result)) == ["new", "old"]
    assert by_id(result)["old"].superseded_by == ("new",)
    assert by_id(result)["new"].superseded_by == ()
    assert [fact.object for fact in result.facts] == ["Turku"]
    assert list(by_id(memory.search("Do I live in Ghent?", limit=1))) == ["new"]


def test_a_question_about_the_past_keeps_the_old_passage_first(memory):
    memory.add("I live in Ghent.", id="old", at="2021-01-01")
    memory.add("I moved to Turku.", id="new", at="2023-01-01")
    result = memory.search("Where did I live in 2021?")
    assert list(by_id(result)) == ["old", "new"]
    assert [fact.object for fact in result.facts] == ["Ghent"]
    [then] = memory.search("Where do I live?", as_of="2022").passages
    assert (then.episode_id, then.superseded_by) == ("old", ())


def test_the_current_value_leads_a_long_chain_of_changes(memory):
    towns = [f"Town{letter}" for letter in "abcdefghijklmnopqrst"]
    memory.add_many(
        {"text": f"I live in {town}.", "id": town, "at": f"{2000 + year}-01-01"}
        for year, town in enumerate(towns)
    )
    found = by_id(memory.search("Is Towna home?", legs=["bm25", "embedding"]))
    order = list(found)
    assert order[0] == towns[-1]
    for key, passage in found.items():
        assert bool(passage.superseded_by) == (key != towns[-1])
        assert all(order.index(k) < order.index(key) for k in passage.superseded_by if k in found)


def test_a_correction_outranks_the_mistake_whatever_the_tense(memory):
    memory.add("I moved to Ghent.", id="wrong", at="2023-01-01T10:00")
    memory.add("Sorry, I moved to Genk.", id="right", at="2023-01-01T10:01")
    found = by_id(memory.search("When did I move to Ghent?"))
    assert list(found) == ["right", "wrong"]
    assert (found["wrong"].corrected_by, found["right"].corrected_by) == (("right",), ())


def test_a_retracted_passage_is_marked_and_goes_last(memory):
    memory.add("I work at Calder.", id="wrong", at="2023-01-01")
    memory.add("The bus was late.", id="other", at="2023-02-01")
    retraction = memory.retract(memory.facts()[0].id)
    result = memory.search("I work at Calder")
    assert list(by_id(result)) == ["other", "wrong"]
    assert by_id(result)["wrong"].corrected_by == (retraction,)
    assert not result.facts


def test_only_the_part_of_a_long_text_that_was_superseded_is_marked(memory):
    memory.add("I live in Ghent.\n\n" + "The canals freeze in winter. " * 60, at="2021-01-01")
    memory.add("I moved to Turku.", at="2023-01-01")
    passages = memory.search("Ghent canals").passages
    assert len(passages) > 2
    assert all(bool(one.superseded_by) == ("Ghent" in one.text) for one in passages)


def test_an_old_version_of_a_document_is_superseded(memory):
    for number, text in enumerate(["Refunds take 30 days.", "Money is returned within a week."]):
        memory.add(text, id=f"v{number}", at=f"202{number}-01-01", role="document", source="terms")
    found = by_id(memory.search("How many days do refunds take?"))
    assert list(found) == ["v1", "v0"]
    assert found["v0"].superseded_by == ("v1",)
    assert by_id(memory.search("refunds", as_of="2020-06"))["v0"].superseded_by == ()
