"""What is made of marks that only make sense beside other words or earlier marks."""

import pytest


@pytest.mark.parametrize("back", ["back at [the old rate|+]", "we went back to [it|+]"])
def test_a_description_or_a_pronoun_means_the_value_before(script, back):
    script.tell("the fee is [$40|=]", "2024-01-10")
    script.tell("up to [$55|+] now", "2024-10-01")
    script.tell(back, "2025-01-01")
    assert script.ask("What is the fee?") == ["$40"]


def test_rejoining_brings_back_what_had_ended(script):
    script.tell("I sing with [Vox Nova|=]", "2022-01-10")
    script.tell("left [Vox Nova|- today] today", "2023-01-10")
    script.tell("missed it, so I [rejoined|+]", "2024-01-10")
    assert script.ask("Which choir am I in?") == ["Vox Nova"]


def test_a_change_called_off_twice_over_takes_nothing_else_with_it(script):
    script.tell("the depot is in [Ghent|=]", "2024-01-10")
    script.tell("it goes to [Porto|+ on 1 May] on 1 May", "2024-03-01")
    script.tell("forget [Porto|x]. Really, [it is all off|c]", "2024-04-01")
    assert script.ask("Where is the depot?") == ["Ghent"]


def test_a_cancelled_event_has_no_date(script):
    script.tell("the [roof survey|+ on 9 May] is on 9 May", "2024-03-01")
    script.tell("they [called it off|c]", "2024-04-01")
    assert script.ask("When did the roof survey happen?") == []


def test_a_stated_absence_is_a_no(script):
    script.tell("we [don't have a garden|0]", "2024-03-01")
    assert script.ask("Do we have a garden?") == ["no"]


def test_giving_something_up_ends_it(script):
    script.tell("I [gave up sugar|+ in 2021] in 2021", "2024-03-01")
    assert script.ask("Did I take sugar in 2023?") == ["no"]


@pytest.mark.parametrize(
    "spell", ["[Tom|~] has it while Ines is away", "[Tom|~ until December] has it until December"]
)
def test_a_spell_under_way_starts_when_it_is_told(script, spell):
    script.tell("the pager is with [Ines|=]", "2024-01-10")
    script.tell(spell, "2024-05-01")
    assert script.ask("Who had the pager in June 2024?") == ["Tom"]
    assert script.ask("Who had the pager in March 2024?") == ["Ines"]


def test_a_past_spell_with_no_dates_displaces_nothing(script):
    script.tell("the pager is with [Ines|=]", "2024-01-10")
    script.tell("[Tom|~] had it for a while, years back", "2024-05-01")
    assert script.ask("Who has the pager?") == ["Ines"]


def test_each_in_a_chain_starts_where_the_last_ended(script):
    script.tell(
        "played [viola|~ from 2010 to 2014] from 2010 to 2014, then [cello|~ until 2019] until "
        "2019, and [bass|=] ever since",
        "2024-05-01",
    )
    answers = [script.ask(f"What did I play in {year}?") for year in (2012, 2017, 2022)]
    assert answers == [["viola"], ["cello"], ["bass"]]


def test_a_date_alone_can_correct_a_change(script):
    script.tell("started at [Norde|+ on 4 March] on 4 March", "2024-03-20")
    script.tell("sorry, that was [6 March|!]", "2024-03-21")
    assert script.ask("When did I start at Norde?") == ["2024-03-06"]


def test_a_postponement_is_no_cancellation(script):
    script.tell("rain again here in [Ghent|=]", "2024-01-10")
    script.tell("we move to [Porto|+ on 1 May] on 1 May", "2024-03-01")
    script.tell("[Porto|x] is delayed. We go on 1 July", "2024-04-01")
    assert script.ask("When did I move to Porto?") == ["2024-07-01"]


def test_a_correction_may_name_the_mistake_again(script):
    script.tell("the leak is from the [boiler|=]", "2024-01-10")
    script.tell("wrong, it is the [gutter|!]. The [boiler|=] is sound", "2024-01-20")
    assert script.ask("Where is the leak from?") == ["gutter"]


def test_a_date_may_count_from_the_one_before(script):
    script.tell(
        "[Ines|- on 31 May] left on 31 May. And [Tom|+ two days later] began two days later",
        "2024-06-20",
    )
    assert script.ask("When did Tom begin?") == ["2024-06-02"]


def test_an_end_is_asked_for_in_its_own_words(script):
    script.tell("in a [cast|= since March] since March", "2024-04-01")
    script.tell("they [took it off|0 yesterday] yesterday", "2024-05-03")
    assert script.ask("When did they take the cast off?") == ["2024-05-02"]
    assert script.ask("When did I get the cast?") == ["2024-03"]


def test_leaving_from_something_asks_for_its_end(script):
    script.tell("on the [board|= since 2019] since 2019", "2022-04-01")
    script.tell("left the [board|- yesterday] yesterday", "2024-05-03")
    assert script.ask("When did I resign from the board?") == ["2024-05-02"]


def test_a_like_title_is_not_the_same_title(script):
    script.tell("I am a [junior editor|=]", "2020-01-10")
    script.tell("now plain [editor|+]", "2022-01-10")
    script.tell("made [chief editor|+]", "2024-01-10")
    assert script.ask("Was I a chief editor in 2023?") == ["no"]
    assert script.ask("Was I a deputy editor in 2021?") == ["no"]
    assert script.ask("Am I a chief editor?") == ["yes"]


def test_a_short_question_about_a_quality_is_not_open(script):
    script.tell("Ada is [left-handed|=]", "2020-01-10")
    assert script.ask("Is Ada ambidextrous?") == ["no"]


def test_what_began_later_is_a_change_and_no_correction(script):
    script.tell("in goal for [Vale Rovers|=] again", "2022-05-14")
    script.tell("signed for [Tarn United|! on 25 September] on 25 September", "2023-10-01")
    assert script.ask("Who did I play for in February 2023?") == ["Vale Rovers"]


def test_a_return_after_a_spell_does_not_share_its_dates(script):
    spell = "From 4 May to 15 June"
    script.tell("the kiln runs at [900|=]", "2024-02-12")
    script.tell(f"{spell} it runs at [950|~ {spell}]. After that, [900|+ {spell}]", "2024-04-28")
    assert script.ask("How hot was the kiln on 20 May 2024?") == ["950"]
    assert script.ask("How hot is the kiln?") == ["900"]


def test_a_negated_verb_does_not_assert_its_object(script):
    script.tell("I don't eat [pork|=]", "2024-02-12")
    assert script.ask("Do I eat pork?") == ["no"]


def test_a_prank_changes_nothing(script):
    script.tell("our chair is [Ottilie|=]", "2024-02-12")
    script.tell("for April Fools, say that [the cat|+] is our new chair", "2025-04-01")
    assert script.ask("Who is our chair?") == ["Ottilie"]


def test_a_personal_pronoun_means_the_name_that_opens_the_episode(script):
    script.tell("Tom answers to [Ola Berg|=]", "2023-01-10")
    script.tell("Ines Holm is head of sales. Tom answers to [her|+]", "2024-01-10")
    assert script.ask("Who is Tom's boss?") == ["Ines Holm"]


def test_a_word_that_merely_opens_the_episode_is_no_name(script):
    script.tell("Work is grim. Tom answers to [her|=]", "2024-01-10")
    assert script.ask("Who is Tom's boss?") == []


def test_the_same_again_is_no_new_value(script):
    script.tell("Norde signed for the [Basic tier|+]", "2023-01-10")
    script.tell("Norde renewed. [Same tier|=]", "2024-01-10")
    assert script.ask("Which tier is Norde on?") == ["Basic tier"]


def test_going_back_to_a_sort_of_place_is_going_back_to_the_one_named(script):
    script.tell("I work at [Oakfield Brewery|=]", "2022-01-10")
    script.tell("started at [Norde|+]", "2023-01-10")
    script.tell("hated it, so I am back at the [brewery|+]", "2024-01-10")
    assert script.ask("Where do I work?") == ["Oakfield Brewery"]
