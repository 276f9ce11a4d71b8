"""Times as callers pass them."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from graphengine.errors import InputError
from graphengine.language.times import find_period, parse_time
from graphengine.model.periods import Period

NOW = datetime(2025, 7, 16, 12, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize(
    ("value", "start", "precision"),
    [
        (datetime(2025, 1, 5, 9), "2025-01-05T09:00:00+01:00", "instant"),
        (datetime(2025, 1, 5, 9, tzinfo=UTC), "2025-01-05T09:00:00+00:00", "instant"),
        (date(2025, 7, 5), "2025-07-05T00:00:00+02:00", "day"),
        ("2019", "2019-01-01T00:00:00+01:00", "year"),
        (" 2019-06 ", "2019-06-01T00:00:00+02:00", "month"),
        ("20190604", "2019-06-04T00:00:00+02:00", "day"),
        ("2019-W23", "2019-06-03T00:00:00+02:00", "week"),
        ("2019-W23-2", "2019-06-04T00:00:00+02:00", "day"),
        ("2025-03-04T10:00Z", "2025-03-04T10:00:00+00:00", "instant"),
        ("2025-03-04 10:30 pm", "2025-03-04T22:30:00+01:00", "instant"),
        ("4 March 2025 10:30", "2025-03-04T10:30:00+01:00", "instant"),
        ("Tue, 4 Mar 2025 10:30:00 +0000", "2025-03-04T11:30:00+01:00", "instant"),
        ("last March", "2025-03-01T00:00:00+01:00", "month"),
        ("december", "2024-12-01T00:00:00+01:00", "month"),
        ("may", "2025-05-01T00:00:00+02:00", "month"),
        ("as of May", "2025-05-01T00:00:00+02:00", "month"),
        ("Now", "2025-07-16T12:00:00+02:00", "instant"),
        ("25/12/2024", "2024-12-25T00:00:00+01:00", "day"),
        ("4. März 2025", "2025-03-04T00:00:00+01:00", "day"),
        ("4 de marzo de 2025", "2025-03-04T00:00:00+01:00", "day"),
        ("janvier 2020", "2020-01-01T00:00:00+01:00", "month"),
    ],
)
def test_time_argument(value, start, precision):
    period = parse_time(value, now=NOW)
    assert (period.start.isoformat(), period.precision) == (start, precision)
    assert period.end > period.start


def test_a_day_is_short_when_the_clocks_go_forward():
    start, end = parse_time("2025-03-30", now=NOW).bounds
    assert end - start == 23 * 3600 * 10**6


def test_the_ends_of_the_calendar():
    now = NOW.astimezone(UTC)
    assert parse_time("0987-03", now=now).end == datetime(987, 4, 1, tzinfo=UTC)
    assert parse_time("9999-12-31", now=now).end.year == 9999


@pytest.mark.parametrize(
    "value",
    ["", "soon", "lunch in March", "2025-02-30", "2019-13", "30 February 2024", "room 1904", 17],
)
def test_what_is_not_a_time_is_refused_with_examples(value):
    with pytest.raises(InputError, match="'last March'"):
        parse_time(value, now=NOW)


@pytest.mark.parametrize("value", ["01/02/2024", "1-2-2024", "3/4/24 10:00"])
def test_an_ambiguous_date_is_not_guessed(value):
    with pytest.raises(InputError, match="day or the month first"):
        parse_time(value, now=NOW)


@pytest.mark.parametrize("now", ["2025-03-12", date(2025, 3, 12), datetime(2025, 3, 12, 8)])
def test_find_period_gives_the_first_phrase(now):
    assert find_period("since yesterday, not 2019", now=now) == Period(
        start=datetime(2025, 3, 11, tzinfo=UTC), precision="day"
    )


def test_find_period_counts_to_the_day_unless_the_count_is_vague():
    assert find_period("due in 3 months", now=NOW).start.date() == date(2025, 10, 16)
    assert find_period("due in a few months", now=NOW).precision == "month"


def test_find_period_without_a_phrase_or_a_text():
    assert find_period("no time here") is None
    with pytest.raises(InputError, match="string"):
        find_period(None)
