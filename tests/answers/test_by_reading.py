import sys

import pytest

HOME = "Where do I live?"


def test_read_values_go_through_the_timeline_whatever_their_order(script):
    script.tell("got the keys in [Porto|+ yesterday] yesterday", "2024-03-05")
    script.tell("rain again here in [Ghent|=]", "2022-01-10")
    assert script.ask(HOME) == ["Porto"]
    assert script.ask("Where did I live in 2023?") == ["Ghent"]
    assert script.ask("Where did I live in 2020?") == []
    assert script.ask("When did I move to Porto?") == ["2024-03-04"]
    assert script.ask("Where did I live before Porto?") == ["Ghent"]


def test_an_end_leaves_nothing_in_its_place(script):
    script.tell("my [van|=] needs tyres", "2022-01-10")
    script.tell("[sold it|0 today] today", "2023-05-02")
    assert script.ask("What do I drive?") == []
    assert script.ask("Do I still have the van?") == ["no"]


def test_a_cancelled_announcement_never_takes_effect(script):
    script.tell("rain again here in [Ghent|=]", "2024-01-10")
    script.tell("we move to [Porto|+ on 1 May] on 1 May", "2024-03-01")
    script.tell("[the move is off|c]", "2024-04-01")
    assert script.ask(HOME) == ["Ghent"]
    assert script.ask("When did I move to Porto?") == []


def test_values_may_coexist(script):
    script.coexists = 1.0
    script.tell("fed [Pip|=]", "2022-01-10")
    script.tell("brought home [Moss|+]", "2023-01-10")
    assert script.ask("Which pets do I have?") == ["Pip", "Moss"]


def test_the_assistants_words_are_no_facts(script):
    script.tell("rain again here in [Ghent|=]", "2022-01-10")
    script.tell("You live in [Paris|=]", "2023-01-10", role="assistant")
    assert script.ask(HOME) == ["Ghent"]


def test_a_later_episode_that_the_extractor_missed_supersedes_the_graph(script):
    script.memory.add("holds Ada lives_in Oslo", at="2021-01-01")
    script.tell("Ada's boxes are unpacked in [Bergen|+]", "2023-01-01")
    assert script.ask("Where does Ada live?") == ["Bergen"]
    assert script.ask("Where did Ada live in 2022?") == ["Oslo"]
    assert script.ask("Where does Ada live?", reader=False) == ["Oslo"]


def test_the_reader_can_point_to_a_slot_that_the_question_does_not_name(script):
    script.tell("holds Ada works_at [Norde|=]", "2021-01-01")
    script.memory.add("starts Ada works_at Quill", at="2023-01-01")
    answer = script.memory.ask("Who pays Ada?")
    assert answer.values == ["Quill"]
    assert answer.facts == script.memory.facts("Ada")


def test_a_step_on_the_way_is_not_the_answer(script):
    script.memory.add("holds Ines leads Atlas\nholds Ines lives_in Oslo", at="2021-01-01")
    script.tell("kudos to [Ines|+], who lives for Atlas", "2023-01-01")
    assert script.ask("Where does the person who leads Atlas live?") == ["Oslo"]


def test_a_bare_statement_on_another_matter_changes_nothing(script):
    script.memory.add("holds Tom leads Atlas", at="2021-01-01")
    script.tell("starts Tom reports_to [Kari|+]", "2023-01-01")
    assert script.ask("Who leads Atlas?") == ["Tom"]


def test_what_was_retracted_does_not_come_back_by_reading(script):
    script.tell("holds Ada lives_in [Oslo|=]", "2021-01-01")
    script.memory.retract(script.memory.facts()[0].id)
    assert script.ask("Where does Ada live?") == []


def test_a_new_version_of_a_document_ends_what_it_drops(script):
    page = {"role": "document", "source": "rota"}
    script.tell("Pager: [Ines|=]. Tier 2.", "2024-01-01", **page)
    script.tell("Tier 2.", "2025-01-01", **page)
    assert script.ask("Who has the pager?") == []
    assert script.ask("Who had the pager in June 2024?") == ["Ines"]


def test_reading_obeys_known_at(script):
    first = script.tell("rain again here in [Ghent|=]", "2022-01-10")
    script.memory.flush()
    script.tell("got the keys in [Porto|+]", "2024-03-05")
    assert script.ask(HOME, known_at=script.memory.episode(first).recorded_at) == ["Ghent"]


@pytest.mark.parametrize(
    "unreal",
    [
        "If I had the money I'd move to [Rome|+ tomorrow] tomorrow",
        "Moved to [Mars|+]. April fools!",
        "There's a rumour that I moved to [Rome|+]. As if.",
        "Ola proposed that we all go to [Rome|+]; the motion was defeated.",
        "No, that is out of date.\n> You live in [Rome|=], don't you",
    ],
)
def test_what_is_not_so_changes_nothing(script, unreal):
    script.tell("rain again here in [Ghent|=]", "2022-01-10")
    script.tell(unreal, "2024-01-10")
    assert script.ask(HOME) == ["Ghent"]


def test_an_announced_change_can_be_corrected_and_postponed(script):
    script.tell("we move to [Porto|+ on 1 May] on 1 May", "2024-03-01")
    script.tell("typo, it is [Faro|!]", "2024-03-02")
    script.tell("the move to [Faro|+ 1 July] is postponed to 1 July", "2024-04-01")
    assert script.ask("Where have I lived?") == ["Faro"]
    assert script.ask("When did I move to Faro?") == ["2024-07-01"]


def test_the_old_value_is_back_after_a_spell(script):
    script.tell("the fee is [$40|=]", "2024-01-10")
    script.tell("it will be [$25|~ from 1 to 30 June] from 1 to 30 June", "2024-05-20")
    assert script.ask("What was the fee on 15 June 2024?") == ["$25"]
    assert script.ask("What was the fee in August 2024?") == ["$40"]


def test_a_question_is_also_read_under_a_things_other_name(script, monkeypatch):
    script.tell("Tilde charges us [$40|=]", "2024-01-10")
    script.tell("Tilde is now called Caret.", "2024-02-10")
    asked = []
    reading = sys.modules["graphengine.language.reader.reading"]
    monkeypatch.setattr(
        reading, "mark", lambda *given: asked.append(given[0]) or script.mark(*given)
    )
    assert script.ask("What does Caret charge?") == ["$40"]
    assert asked == ["What does Caret charge?", "What does Tilde charge?"]


def test_a_value_that_is_a_day_is_given_in_iso(script):
    script.tell("the audit is due [14 March|=]", "2025-01-10")
    assert script.ask("When is the audit due?") == ["2025-03-14"]


@pytest.mark.parametrize(
    ("said", "when"),
    [
        ("What a week. We repainted the boat shed last Friday!", ["2024-05-10"]),
        ("Yesterday was long. We repainted the boat shed.", ["2024-05-13"]),
        ("We just repainted the boat shed.", ["2024-05-14"]),
        ("We repainted the boat shed.", []),
        ("I wish we had repainted the boat shed last year.", []),
        ("We never repainted the boat shed last year.", []),
        ("Saw my dentist yesterday.", []),
    ],
)
def test_an_event_is_dated_by_the_sentence_that_tells_of_it(script, said, when):
    script.tell(said, "2024-05-14T10:00")
    assert script.ask("When did I repaint the boat shed?") == when


def test_a_year_can_be_the_value_that_is_asked_for(script):
    script.tell("the mill was built in [1790|=]", "2024-01-10")
    assert script.ask("In what year was the mill built?") == ["1790"]


def test_having_one_of_a_sort(script):
    script.tell("we have a ferret called [Moss|=]", "2024-01-10")
    assert script.ask("Do we have a ferret?") == ["yes"]
    assert script.ask("Do we have a parrot?") == ["no"]


def test_a_shared_common_noun_is_not_the_same_place(script):
    script.tell("the samples are in the [Larch freezer|=]", "2024-01-10")
    assert script.ask("Are the samples in the Birch freezer?") == ["no"]


def test_a_date_in_a_yes_or_no_question_may_be_the_value(script):
    script.tell("the regatta is on [15 June|=]", "2025-01-10")
    script.tell("regatta pushed to [20 July|+]", "2025-03-10")
    assert script.ask("Is the regatta on 20 July?") == ["yes"]
    assert script.ask("Is the regatta in July?") == ["yes"]
    assert script.ask("Is the regatta on 15 June?") == ["no"]
    assert script.ask("Was the regatta postponed?") == ["yes"]
    assert script.ask("When was the regatta originally?") == ["2025-06-15"]


def test_a_place_that_was_never_named_has_no_date(script):
    script.tell("went to [Paris|+ on 3 May] on 3 May", "2025-05-10")
    assert script.ask("When did I go to Paris?") == ["2025-05-03"]
    assert script.ask("When did I go to Tokyo?") == []


@pytest.mark.parametrize("anchor", ["me", "I did"])
def test_the_asker_can_be_what_a_question_is_relative_to(script, anchor):
    script.tell("[Ines|=] edits the newsletter", "2022-01-10", speaker="Sol")
    script.tell("the newsletter has gone to [me|+]", "2023-01-10", speaker="Sol")
    assert script.ask(f"Who edited the newsletter before {anchor}?") == ["Ines"]


def test_a_pronoun_can_be_what_a_question_is_relative_to(script):
    script.tell("the van is [Tom|=]'s", "2022-01-10")
    script.tell("the van went to [Ines|+]", "2023-01-10")
    assert script.ask("Who had Ines's van before her?") == ["Tom"]


def test_a_description_may_be_of_a_former_value(script, monkeypatch):
    script.memory.add("holds Ada reports_to Ines\nholds Ines lives_in Oslo", at="2021-01-01")
    script.memory.add("starts Ada reports_to Tom\nholds Tom lives_in Ghent", at="2023-01-01")
    script.tell("Ada's old boss was at the party", "2024-01-01")
    question = "Where does Ada's former boss live?"
    reading = sys.modules["graphengine.language.reader.reading"]
    described = {question: ((11, 28), 0.9)}
    monkeypatch.setattr(reading, "inner_description", described.get)
    assert script.ask(question) == ["Oslo"]
