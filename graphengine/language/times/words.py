"""The English words of time. Where a key has a `|`, it is a pattern for the parser."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _numbered(text: str, first: int = 1) -> dict[str, int]:
    return {word: n for n, group in enumerate(text.split(), first) for word in group.split("|")}


MONTHS = _numbered(
    """january|jan february|feb|febuary march|mar april|apr may june|jun july|jul august|aug
    september|sep|sept october|oct november|nov december|dec"""
)
WEEKDAYS = _numbered(
    """monday|mon tuesday|tue|tues wednesday|wed|weds thursday|thu|thur|thurs friday|fri
    saturday|sat sunday|sun""",
    first=0,
)
SEASON_STARTS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
PLURALS = [f"{name}s" for name in (*WEEKDAYS, *SEASON_STARTS, "weekend") if len(name) > 5]
ONES = _numbered("one two three four five six seven eight nine")
TEENS = _numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", first=10
)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", first=2)
ORDINALS = {
    **_numbered(
        """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
        thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
    ),
    "thirtieth": 30,
}
DECADES = _numbered(
    "twenties thirties forties fifties sixties seventies eighties nineties", first=2
)
UNITS = {
    "second": "seconds|secs",
    "minute": "minute|minutes|min|mins",
    "hour": "hour|hours|hr|hrs",
    "day": "day|days|nights",
    "week": "week|weeks|wk|wks",
    "month": "month|months|mo|mos|mth|mths",
    "quarter": "quarter|quarters|qtr",
    "year": "year|years|yr|yrs",
    "decade": "decade|decades",
    "century": "century|centuries",
}
UNIT_WORDS = frozenset("|".join(UNITS.values()).split("|"))
DAYS_FROM_TODAY = {
    "today|tonight|tonite|tdy": 0,
    "yesterday|yday|ystrdy": -1,
    "tomorrow|tmrw|tmr|tmw|tomoz|tommorow|tomorow|tommorrow": 1,
}
DAY_PARTS = "morning|afternoon|evening|night|lunchtime|arvo"
ZONE_HOURS = {
    **dict.fromkeys(("z", "utc", "gmt"), 0),
    "cet": 1,
    "cest": 2,
    "est": -5,
    "edt": -4,
    "cdt": -5,
    "pst": -8,
    "pdt": -7,
    "jst": 9,
}
# Verbs after which "to" or "for" names a date still to come, whatever their own tense.
SCHEDULING = word_set(
    """move moves moved moving push pushes pushed pushing slip slips slipped slipping postponed
    rescheduled scheduled delayed deferred extended shifted bumped booked planned slated set
    pulled brought forward changed due deadline expected targeting"""
)
