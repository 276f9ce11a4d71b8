from datetime import UTC, datetime

import pytest

from graphengine.language.questions import parse_question

NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("asked", "left", "start"),
    [
        ("Where did I live in February?", "Where did I live?", "2025-02-01"),
        ("In 2019, who led the 2024 review?", "who led the 2024 review?", "2019-01-01"),
        ("Can you tell me who led Atlas last year?", "who led Atlas?", "2024-01-01"),
        ("Who will lead Atlas in March?", "Who will lead Atlas?", "2026-03-01"),
        ("What was it known as from 1990 to 1995?", "What was it known as?", "1990-01-01"),
        ("Who owns the 2024 budget?", "Who owns the 2024 budget?", None),
        ("Where do I live these days?", "Where do I live?", None),
    ],
)
def test_the_time_is_taken_out(asked, left, start):
    question = parse_question(asked, NOW)
    assert question.text == left
    assert (question.period and question.period.start.date().isoformat()) == start


@pytest.mark.parametrize(
    ("asked", "form", "scope"),
    [
        ("Where do I work?", "value", "now"),
        ("Where did I use to work?", "value", "previous"),
        ("What is my old address?", "value", "previous"),
        ("Who has been treasurer?", "value", "ever"),
        ("Who has been running the shop?", "value", "now"),
        ("Who owns my old van?", "value", "now"),
        ("Where does my former boss live?", "value", "now"),
        ("Who are my managers, past and present?", "value", "ever"),
        ("What was my first car?", "value", "first"),
        ("Which cities have I lived in?", "value", "ever"),
        ("Do I still own a kayak?", "yes_no", "now"),
        ("Did I ever own a kayak?", "yes_no", "ever"),
        ("Have I been to Rome?", "yes_no", "ever"),
        ("What is the first-response target?", "value", "now"),
        ("Is it Oslo or Bergen?", "value", "now"),
        ("Will you find out where Ines works?", "value", "now"),
        ("When did I move?", "when", "latest"),
        ("How long have I worked at Norde?", "how_long", "ever"),
    ],
)
def test_form_and_scope(asked, form, scope):
    question = parse_question(asked, NOW)
    assert (question.form, question.scope) == (form, scope)


@pytest.mark.parametrize(
    ("asked", "order", "anchor"),
    [
        ("Where did I work before Norde?", "before", "Norde"),
        ("Who was my manager while I lived in Oslo?", "while", "I lived in Oslo"),
        ("Who replaced Ines as lead of Atlas?", "after", "Ines"),
        ("Who did Tom succeed as lead of Atlas?", "before", "Tom"),
        ("Who looks after the greenhouse?", None, ""),
        ("When did I call after the storm?", None, ""),
        ("What did I drive in 2020 after the crash?", None, ""),
    ],
)
def test_times_relative_to_another_fact(asked, order, anchor):
    question = parse_question(asked, NOW)
    assert (question.order, question.anchor) == (order, anchor)
