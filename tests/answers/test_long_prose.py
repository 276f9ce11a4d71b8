"""Past times in articles, with a scripted reader."""

import pytest

from graphengine.retrieve.answers.sentences import sentences

FILLER = "".join(f"Her notebook number {n} is kept in the town archive. " for n in range(30))


def publish(script, marked):
    script.tell(f"Edda Voll\n\n{marked} {FILLER}", "2024-01-01", role="document")


def test_a_value_is_dated_by_the_story_so_far(script):
    publish(
        script,
        "Voll left school in 1921. She then joined the [Coast Survey|+]. "
        f"{FILLER}In 1934 she went over to the [Harbour Board|+ In 1934].",
    )
    assert script.ask("Who employed Voll from 1922 to 1933?") == ["Coast Survey"]
    assert script.ask("Who employed Voll in 1936?") == ["Harbour Board"]
    assert script.ask("Who employed Voll in 1850?") == []


def test_one_date_ends_a_value_and_starts_the_next(script):
    publish(
        script,
        "Voll was with the [Coast Survey|~ until 1934] until 1934, when she joined the "
        "[Harbour Board|+ until 1934].",
    )
    assert script.ask("Who employed Voll in 1931?") == ["Coast Survey"]
    assert script.ask("Who employed Voll in 1937?") == ["Harbour Board"]


def test_a_value_held_in_the_year_that_it_ended(script):
    publish(script, "In 1921 Voll left [Nordby Grammar|- In 1921].")
    assert script.ask("Which school did Voll attend in 1921?") == ["Nordby Grammar"]
    assert script.ask("Which school did Voll attend in 1925?") == []


def test_what_holds_now_answers_for_recent_years_only(script):
    publish(script, "Voll is a surveyor with the [Harbour Board|=].")
    assert script.ask("Who employed Voll in 2021?") == ["Harbour Board"]
    assert script.ask("Who employed Voll in 1990?") == []


def test_the_closest_range_comes_first(script):
    publish(
        script,
        "Voll was with the [Coast Survey|~ from 1920 to 1940] from 1920 to 1940. "
        "She was lent to the [Harbour Board|~ from 1930 to 1932] from 1930 to 1932.",
    )
    assert script.ask("Who employed Voll from 1930 to 1932?")[0] == "Harbour Board"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Sgt. Holm met Prof. Aas and Mrs . E . Voll. They sailed.", 2),
        ("She founded Voll Ltd. It failed.", 2),
        ("It was Plan B! We took it.", 2),
    ],
)
def test_titles_and_initials_end_no_sentence(text, count):
    assert len(sentences(text, 0, len(text))) == count
