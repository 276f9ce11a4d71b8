from datetime import UTC, datetime

import pytest

from graphengine.language.times import find_phrases, with_chained
from graphengine.model.periods import iso_at_precision

NOW = datetime(2025, 6, 18, tzinfo=UTC)


def last_time(text):
    phrases = with_chained(text, find_phrases(text, NOW))
    return [iso_at_precision(one.first.start, one.first.precision) for one in phrases[-1:]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She left on 31 May 2024, and he came the following day.", "2024-06-01"),
        ("It shut on 28 February 2023 and reopened the day after.", "2023-03-01"),
        ("Founded in 1921, it was sold three years later.", "1924"),
        ("Founded in 1921, sold the next year, and closed 2 years later.", "1924"),
        ("We met on 3 March 2020 and married six months later.", "2020-09"),
        ("It sailed on 3 March 2020 and docked two weeks later.", "2020-03-17"),
        ("He quit in May 2019, and she quit two days later.", "2019-05"),
        ("He quit in May 2019. Later that year the shop closed.", "2019"),
    ],
)
def test_a_time_counts_from_the_one_before(text, expected):
    assert last_time(text) == [expected]


def test_with_nothing_to_count_from_there_is_no_time():
    assert last_time("He came the following day.") == []
