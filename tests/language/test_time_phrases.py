"""Time phrases in running text. Brackets mark the span that should be found."""

import re
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphengine.errors import InputError
from graphengine.language.times import find_period, find_phrases, parse_time

# A Wednesday.
NOW = datetime(2025, 3, 12, 15, 30, tzinfo=UTC)
# Text | kind | first day | exclusive end | precision.
PHRASES = """
She was born [on March 9 , 1921] . | at 1921-03-09 1921-03-10 day
signed [the twenty-first of Sept. 2014] | at 2014-09-21 2014-09-22 day
dated [07-Feb-21] | at 2021-02-07 2021-02-08 day
dated [Oct-14-2011] | at 2011-10-14 2011-10-15 day
dated [2011/10/14] | at 2011-10-14 2011-10-15 day
dated [03.04.2011] | at 2011-04-03 2011-04-04 day
dated [10/14/2011] | at 2011-10-14 2011-10-15 day
dated [01/02/2024] | at 2024-01-01 2025-01-01 year
Who led it [in Feb, 1978]? | at 1978-02-01 1978-03-01 month
built [in nineteen sixty four] | at 1964-01-01 1965-01-01 year
we met [in the summer of '09] | at 2009-06-01 2009-09-01 season
revenue for [Q3 2023] | at 2023-07-01 2023-10-01 quarter
revenue for [the second half of 2023] | at 2023-07-01 2024-01-01 season
a mill [in the late 1880s] | at 1887-01-01 1890-01-01 decade
big [in the 90s] | at 1990-01-01 2000-01-01 decade
a church of [the 12th century] | at 1100-01-01 1200-01-01 century
I left [in early 2021] | at 2021-01-01 2021-05-01 year
I left [mid-June] | at 2024-06-11 2024-06-21 month
I left [at the end of May] | at 2024-05-27 2024-06-01 month
I left [in the first week of January] | at 2025-01-01 2025-01-08 week
I left [in April] | at 2024-04-01 2024-05-01 month
I'll leave [in February] | at 2026-02-01 2026-03-01 month
Ida retires [on 30 November] | at 2025-11-30 2025-12-01 day
[On the 2nd] I move | at 2025-04-02 2025-04-03 day
got the keys [on the 3rd] n love it | at 2025-03-03 2025-03-04 day
it was moved to [9 June] | at 2025-06-09 2025-06-10 day
Who ran the office move [in June]? It was late. | at 2024-06-01 2024-07-01 month
she was born [on 29 February] | at 2024-02-29 2024-03-01 day
quit [on weds] lol | at 2025-03-05 2025-03-06 day
gonna quit [on sat] | at 2025-03-15 2025-03-16 day
lunch [Monday the 10th] | at 2025-03-10 2025-03-11 day
dated [7 Feb 21]. | at 2021-02-07 2021-02-08 day
away [from 4 to 9 next month] | range 2025-04-04 2025-04-10 day
[last Monday] | at 2025-03-10 2025-03-11 day
[this Friday] | at 2025-03-14 2025-03-15 day
[next Friday] | at 2025-03-21 2025-03-22 day
[two Sundays ago] | at 2025-03-02 2025-03-03 day
[last weekend] | at 2025-03-08 2025-03-10 day
we hiked [this weekend] | at 2025-03-08 2025-03-10 day
we'll hike [this weekend] | at 2025-03-15 2025-03-17 day
[last March] | at 2024-03-01 2024-04-01 month
[last winter] | at 2024-12-01 2025-03-01 season
[June last year] | at 2024-06-01 2024-07-01 month
[the week before last] | at 2025-02-24 2025-03-03 week
[earlier this year] | at 2025-01-01 2025-03-13 year
[last night] | at 2025-03-11 2025-03-12 day
[this morning] | at 2025-03-12 2025-03-13 day
[the day before yesterday] | at 2025-03-10 2025-03-11 day
[the other day] | at 2025-03-08 2025-03-11 day
[three years ago] | at 2022-01-01 2023-01-01 year
[a year and a half ago] | at 2023-09-01 2023-10-01 month
[two weeks ago] | at 2025-02-26 2025-02-27 day
[about two weeks ago] | at 2025-02-23 2025-03-02 week
[a couple of weeks back] | at 2025-02-23 2025-03-02 week
I start [in three months] | at 2025-06-01 2025-07-01 month
it snowed [on Christmas Eve] | at 2024-12-24 2024-12-25 day
[next Easter] | at 2025-04-20 2025-04-21 day
[Thanksgiving 2021] | at 2021-11-25 2021-11-26 day
[the Friday before Halloween 2024] | at 2024-10-25 2024-10-26 day
I am vegan [since May] | since 2024-05-01 - month
[From Monday] Ida will lead | since 2025-03-17 - day
new flat [as of saturday] | since 2025-03-08 - day
Ida was named chair [with effect from 1 April] | since 2025-04-01 - day
Ida was named chair [effective 1 October] | since 2024-10-01 - day
$35 a month [from 1 May] | since 2025-05-01 - day
notice is 14 days [from 1 May] | since 2025-05-01 - day
[effective immediately] | since 2025-03-12 - instant
[2015–present] | since 2015-01-01 - year
here [until the end of the month] | until - 2025-04-01 month
I am away [until February] | until - 2026-03-01 month
[before 2010] | before - 2010-01-01 year
[after June 2010] | after 2010-07-01 - month
mayor [1926-1930] | range 1926-01-01 1931-01-01 year
mayor ([2003–2007]) | range 2003-01-01 2008-01-01 year
[in the 1999–00 season] | range 1999-01-01 2001-01-01 year
[from November to February 2020] | range 2019-11-01 2020-03-01 month
[between 3 and 5 May 2020] | range 2020-05-03 2020-05-06 day
[May 3-5, 2020] | range 2020-05-03 2020-05-06 day
I am covering [from January to June] | range 2025-01-01 2025-07-01 month
I was away [in July and August] | range 2024-07-01 2024-09-01 month
[over the past ten days] | range 2025-03-02 2025-03-13 day
I have taught [for three years] | duration 2022-01-01 2025-03-12 year
vegan [3 yrs now] | duration 2022-01-01 2025-03-12 year
I will stay [for six months] | duration 2025-03-12 2025-10-01 month
"""
NOT_TIMES = """
it costs $2000
see OPS-2019 and OPS-2019-04
we run v1.24 and 2.10.2019.4
we sold 2000 units
an order of 1999 chairs
meet me in room 1904
the rent went from 1900 to 2000
the price is 1999
I drive a 2019 Corolla
set the port to 2020
we sat in the sun
we last sat down here
this may help, and these 2 may be wrong
they march on the capital
I handed it to April, and June's team agreed
the deck is from Jan
I live on the 3rd floor
my last day was hard
she tried for a second time
I take it twice a day now
I ran it in two hours
a spring in my step
now and currently and these days
open 24/7, add 1/2 cup
every Monday
she left the following Monday
a Christmas tree
he is 40 years old
"""


def day(moment):
    return moment.date().isoformat() if moment else "-"


@pytest.mark.parametrize("row", PHRASES.strip().splitlines())
def test_phrase(row):
    marked, expected = row.split(" | ")
    text = re.sub(r"[\[\]]", "", marked)
    (phrase,) = find_phrases(text, NOW)
    period = phrase.period
    assert f"{phrase.kind} {day(period.start)} {day(period.end)} {period.precision}" == expected
    assert phrase.span == (marked.index("["), marked.index("]") - 1)


@pytest.mark.parametrize("text", NOT_TIMES.strip().splitlines())
def test_look_alikes_are_not_times(text):
    assert find_phrases(text, NOW) == []


def test_each_clause_has_its_own_tense_unless_one_is_given():
    text = "I left in May, and I'll start in June."
    assert [p.period.start.year for p in find_phrases(text, NOW)] == [2024, 2025]
    assert [p.period.start.year for p in find_phrases(text, NOW, "past")] == [2024, 2024]


def test_as_from_may_open_a_range():
    (phrase,) = find_phrases("valid as from May 2020 to June 2021", NOW)
    assert (day(phrase.period.start), day(phrase.period.end)) == ("2020-05-01", "2021-07-01")


def test_each_end_of_a_range_keeps_its_precision():
    (phrase,) = find_phrases("from 2005 to 3 May 2013", NOW)
    assert (phrase.first.precision, day(phrase.first.end)) == ("year", "2006-01-01")
    assert (phrase.last.precision, day(phrase.last.start)) == ("day", "2013-05-03")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("call tomorrow at 3pm", "2025-03-13T15:00:00+09:00"),
        ("at 10:30 on 4 March 2025", "2025-03-04T10:30:00+09:00"),
        ("logged 2025-03-04T10:00:00.250-05:00 ok", "2025-03-05T00:00:00+09:00"),
        ("yesterday 18:00 UTC", "2025-03-12T03:00:00+09:00"),
        ("two hours ago", "2025-03-12T13:30:00+09:00"),
    ],
)
def test_clock_times_are_instants_in_the_zone_of_now(text, expected):
    (phrase,) = find_phrases(text, NOW.replace(tzinfo=timezone(timedelta(hours=9))))
    assert (phrase.period.start.isoformat(), phrase.period.precision) == (expected, "instant")


def test_hours_pass_across_a_clock_change():
    now = datetime(2025, 3, 30, 4, tzinfo=ZoneInfo("Europe/Berlin"))
    assert find_period("3 hours ago", now=now).start.isoformat() == "2025-03-30T00:00:00+01:00"


def test_a_phrase_is_found_at_the_end_of_a_long_text():
    text = "on 1 or the day after a week, " * 2_000 + "in May 2020"
    assert find_phrases(text, NOW)[-1].span == (len(text) - 11, len(text))


PIECES = """in since until from to by between and of the last next this early end ago for before
after on at as may march Feb sat Friday weekend week months years century quarter q h winter Easter
today now first 3rd 31st 0 1 2 12 29 30 53 99 999 1000 1990s 2024 9999 20240229 a half few pm T Z
utc will was - – / . , : ' + < = ( ) $ İ ² ٣ \ud800"""
TEXTS = st.lists(
    st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" ", " ", " ", ""])).map("".join),
    max_size=9,
).map("".join)
ZONES = st.sampled_from([UTC, timezone(timedelta(hours=-11)), ZoneInfo("America/Santiago")])


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(TEXTS | st.text(max_size=30), st.datetimes(timezones=ZONES))
def test_any_text_gives_ordered_phrases_whatever_the_tense(text, now):
    readings = [find_phrases(text, now, tense) for tense in (None, "past", "present", "future")]
    spans = [phrase.span for phrase in readings[0]]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    for phrases in readings:
        assert [phrase.span for phrase in phrases] == spans
        for phrase in phrases:
            assert phrase.period.bounds[0] < phrase.period.bounds[1]
    try:
        start, end = parse_time(text, now=now).bounds
    except InputError:
        return
    assert start < end
