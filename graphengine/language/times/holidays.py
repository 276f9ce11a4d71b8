"""Holidays whose date is fixed or can be worked out. Where countries differ, the US date."""

from datetime import datetime
from functools import cache

from graphengine.language.times.parser import Grammar
from graphengine.language.times.stretches import DAY, Stretch, day_of, nth_weekday, starting
from graphengine.language.times.when import When, every

# Month and day.
FIXED = {
    "new year|years|yr '? s? day?": (1, 1),
    "st|saint? .? valentine|valentines '? s? day": (2, 14),
    "valentine ' s": (2, 14),
    "valentines": (2, 14),
    "international? women|womens '? s? day": (3, 8),
    "st|saint .? patrick|patricks|paddy '? s? day": (3, 17),
    "april fool|fools '? s? day?": (4, 1),
    "earth day": (4, 22),
    "may day": (5, 1),
    "international workers '? day": (5, 1),
    "juneteenth": (6, 19),
    "canada day": (7, 1),
    "us|american? independence day": (7, 4),
    "bastille day": (7, 14),
    "michaelmas": (9, 29),
    "halloween": (10, 31),
    "all saints '? day": (11, 1),
    "bonfire night": (11, 5),
    "veterans|remembrance|armistice '? day": (11, 11),
    "christmas|xmas eve": (12, 24),
    "christmas|xmas day?": (12, 25),
    "boxing day": (12, 26),
    "new year|years '? s? eve": (12, 31),
    "nye|hogmanay": (12, 31),
}
# Month, weekday, which one of the month, and days after that.
BY_WEEKDAY = {
    "mlk day": (1, 0, 3, 0),
    "martin luther king jr? .? day": (1, 0, 3, 0),
    "president|presidents '? s? day": (2, 0, 3, 0),
    "mother|mothers '? s? day": (5, 6, 2, 0),
    "memorial day": (5, 0, -1, 0),
    "father|fathers '? s? day": (6, 6, 3, 0),
    "labor day": (9, 0, 1, 0),
    "columbus day": (10, 0, 2, 0),
    "thanksgiving day?": (11, 3, 4, 0),
    "black friday": (11, 3, 4, 1),
    "cyber monday": (11, 3, 4, 4),
}
DAYS_AFTER_EASTER = {
    "mardi gras": -47,
    "ash wednesday": -46,
    "palm sunday": -7,
    "maundy thursday": -3,
    "good friday": -2,
    "easter sunday|day?": 0,
    "easter monday": 1,
    "pentecost": 49,
}


def add_rules(grammar: Grammar) -> None:
    for table in (
        {name: annual(*date) for name, date in FIXED.items()},
        {name: _by_weekday(*rule) for name, rule in BY_WEEKDAY.items()},
        {name: _after_easter(days) for name, days in DAYS_AFTER_EASTER.items()},
    ):
        grammar.add_table("HOLIDAY", table)


@cache
def annual(month: int, day: int) -> When:
    return every("year", lambda start: day_of(start.year, month, day))


def _by_weekday(month: int, weekday: int, nth: int, later: int) -> When:
    def within(start: datetime) -> Stretch:
        day = nth_weekday(starting(start.replace(month=month), "month"), weekday, nth)
        return starting(day.start + later * DAY, "day")

    return every("year", within)


def _after_easter(days: int) -> When:
    def within(start: datetime) -> Stretch:
        from dateutil.easter import easter

        return starting(datetime.fromordinal(easter(start.year).toordinal() + days), "day")

    return every("year", within)
