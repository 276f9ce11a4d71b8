"""From a track and a question to the answer's values."""

import re
from datetime import datetime
from itertools import product
from typing import NamedTuple

from graphengine.language.questions import ENDING, Question
from graphengine.language.terms import terms
from graphengine.language.times import find_phrases
from graphengine.model.periods import TICK, Period, iso_at_precision
from graphengine.retrieve.answers.sentences import dates_in
from graphengine.retrieve.answers.tracks import Held, Track, key_terms, share_named
from graphengine.retrieve.answers.values import are_times
from graphengine.retrieve.answers.windows import LONG_TEXT

_NAMED = 0.3
_IDLE = frozenset(terms("a an the my our i we it to of in on at for with and"))
_DOER = re.compile(r"\b(?:do|does|did) ([A-Z][\w-]+(?: [A-Z][\w-]+)*) [a-z]")
_WHAT_WENT = re.compile(
    r"(?i)^who (?:left|quit|resigned|retired)\b(?!.* to\b)"
    r"|\bdid .* (?:leave|quit|sell|cancel|give up|stop \w+ing|move (?:away )?from)\W*$"
)
_IS = re.compile(r"(?i)(?:is|are)\b")
_WAS_CHANGED = re.compile(
    r"(?i)\b(?:chang(?:e|ed)|postponed|rescheduled|delayed|renamed|replaced|been moved)\W*$"
)
_ONESELF = re.compile(r"(?i)\b(?:i|me)\b")
_HAS_SORT = re.compile(r"\b(?:have|has|own|got|keep) an? ([a-z]+)\W*$")
_FROM_TO = re.compile(r" from .* to ")
_JUST = re.compile(
    r"(?i)\b(?:just|finally|officially|from now on|(?:is|are) now|(?:I|we)(?:['’]ve| have) \w+ed)\b"
)
_FIRST_DAY = re.compile(r"(?i)(?:it['’]?s )?(?:my )?(?:first (?:day|night|shift)|day (?:one|1))\b")


class Choice(NamedTuple):
    values: list[str]
    held: list[Held]


NOTHING = Choice([], [])


def choose(question: Question, track: Track, period: Period | None, now: datetime) -> Choice:
    """`period` is the time asked about, if any was given."""
    if not track:
        return NOTHING
    if question.form == "when":
        return _when(question, track, period)
    if question.form == "yes_no":
        return _yes_or_no(question, track, period, now)
    if question.form == "how_long":
        return _how_long(question, track, now)
    held = holding(question, track, period, now)
    return values_of([one for one in held if not _is_given(question, one)])


def _is_given(question: Question, held: Held) -> bool:
    """ "Who does Tom report to?" is not answered by a stored fact whose value is Tom."""
    doer = _DOER.search(question.text)
    is_named = held.mentioned_in(question.text) == 1 and " or " not in question.text
    is_doer = doer is not None and share_named(doer[1], held.value) == 1
    return bool(held.fact.relation) and (is_named or is_doer)


def is_set_for(question: Question, track: Track, now: datetime) -> Choice | None:
    """In "Is the launch on 20 July?", the time is a value to check, not the time asked about."""
    is_such = question.form == "yes_no" and question.period and _IS.match(question.text)
    if not (is_such and are_times(track)):
        return None
    for held in _during(track, Period.instant(now))[-1:]:
        said = held.quotes[0].episode.at if held.quotes else now
        asked = find_phrases(question.original, said, "future")[-1:]
        for one, own in product(asked, find_phrases(f"on {held.value}", said, "future")):
            fits = one.period.overlaps(own.period.start, own.period.end)
            return Choice(["yes" if fits else "no"], [held])
    return None


def values_of(held: list[Held]) -> Choice:
    besides = held[0].besides[:1] if len(held) == 1 else ()
    return Choice(list(dict.fromkeys([*(one.value for one in held), *besides])), held)


def holding(question: Question, track: Track, period: Period | None, now: datetime) -> list[Held]:
    if period is not None:
        return _during(track, period) or _labelled(track, period)
    begun = [one for one in track if one.fact.valid_at is None or one.fact.valid_at <= now]
    current = _during(track, Period.instant(now))
    if question.scope == "ever":
        return begun
    if question.scope == "first":
        return begun[:1]
    over = [one for one in begun if one not in current]
    last_over = sorted(over, key=lambda one: one.period.bounds[1])[-1:]
    is_about_loss = question.scope == "latest" and _WHAT_WENT.search(question.text)
    if question.scope == "previous" or (is_about_loss and last_over):
        return last_over
    events = [one for one in track if one.fact.is_event]
    return current or events or (last_over if question.scope == "latest" else [])


def _during(track: Track, period: Period) -> list[Held]:
    """What overlaps the period. In "from 2004 to 2009", the first and last years count for less."""
    found = [one for one in track if period.overlaps(one.fact.valid_at, one.fact.invalid_at)]
    known_start = [one for one in found if one.fact.valid_at is not None]
    start, end = period.bounds
    if (
        period.precision == "year"
        and end - start > 400 * 86_400 * 10**6
        and period.start
        and period.end
    ):
        inner = Period(
            start=period.start.replace(year=period.start.year + 1),
            end=period.end.replace(year=period.end.year - 1),
        )
        inside = [one for one in found if inner.overlaps(one.fact.valid_at, one.fact.invalid_at)]
        return [one for one in inside if one in known_start] or inside or found
    return found


def _labelled(track: Track, period: Period) -> list[Held]:
    """A figure for a period is told after it: "revenue for Q1 came to 4 million"."""
    return [
        held
        for held in track
        if not held.fact.valid_at_stated and any(map(str.isdigit, held.value))
        for quote in held.quotes[:1]
        if any(
            one.kind == "at" and one.period.overlaps(period.start, period.end)
            for one in dates_in(quote)
        )
    ][-1:]


def named_in(text: str, track: Track) -> list[Held]:
    """The intervals of the value that the text names best."""
    shares = [one.mentioned_in(text) for one in track]
    best = max(shares, default=0.0)
    named = [one for one, share in zip(track, shares, strict=True) if share == best >= _NAMED]
    # "Senior surveyor" names a surveyor too, but not as well.
    words = [set(key_terms(one.value)) for one in named]
    return [
        one
        for one, own in zip(named, words, strict=True)
        if best < 1 or not any(own < other for other in words if other <= set(terms(text)))
    ]


def _yes_or_no(question: Question, track: Track, period: Period | None, now: datetime) -> Choice:
    held = holding(question, track, period, now)
    asker = question.asker if _ONESELF.search(question.text) else ""
    named = named_in(question.text, track) or [
        one for one in track if one.value == asker or _is_of_asked_sort(question, one)
    ]
    if matching := [one for one in held if one in named]:
        has_ended = all(one.fact.invalid_at and one.fact.invalid_at <= now for one in matching)
        is_denied = question.is_about_end and period is None and not has_ended
        return Choice(["no" if is_denied else "yes"], matching)
    if named and question.is_about_end and period is None:
        return Choice(["yes"], named)
    if not named and _WAS_CHANGED.search(question.text) and len(track) > 1:
        return Choice(["yes"], track[-2:])
    if not named and question.is_open_yes_no and held:
        return Choice(["yes"], held)
    moment = period.bounds[1] if period else Period.instant(now).bounds[1]
    is_before_all = all(
        one.period.bounds[0] >= moment and not one.fact.valid_at_stated for one in track
    )
    return NOTHING if is_before_all else Choice(["no"], held or named or track[-1:])


def _is_of_asked_sort(question: Question, held: Held) -> bool:
    """Whether "Do I have a dog?" asks about this value, which was told as "a dog named Bruno"."""
    sort = _HAS_SORT.search(question.text)
    if sort is None:
        return False
    noun, name = sort[1], re.escape(held.value)
    told = rf"\b{noun},? (?:called |named |is )?{name}|{name},? (?:is )?(?:the|my|our|an?) {noun}"
    return any(re.search(told, quote.text) for quote in held.quotes)


def _when(question: Question, track: Track, period: Period | None) -> Choice:
    text = question.text
    # In "from A to B", the change is B's start.
    named = named_in(text.rpartition(" to ")[2], track) if _FROM_TO.search(text) else []
    candidates = named or named_in(text, track)
    wants_end = not named and (
        question.is_about_end or any(_words_its_end(text, one) for one in candidates or track)
    )
    is_named = bool(candidates)
    dated = [
        (unit, one)
        for one in candidates or track
        if (unit := one.ended if wants_end else _started(one))
        and unit.start
        and (period is None or period.overlaps(unit.start, unit.end))
    ]
    if not dated and wants_end:
        # "When did the lease end?" may be a track of its own, whose value is that event.
        events = [one for one in candidates if ENDING.search(one.value) and not one.fact.invalid_at]
        dated = [(unit, one) for one in events if (unit := _started(one))]
    if not dated:
        return NOTHING
    takes_first = question.scope == "first" or (is_named and not question.is_about_return)
    unit, held = dated[0 if takes_first else -1]
    assert unit.start is not None
    return Choice([iso_at_precision(unit.start, unit.precision)], [held])


def _words_its_end(text: str, held: Held) -> bool:
    """Whether a question such as "When did I get my braces off?" echoes how the end was told."""
    asked = set(terms(text)) - set(terms(held.value))
    told = {term for quote in held.quotes for term in terms(quote.text)}
    return bool((asked & set(terms(held.ending_words))) - told - _IDLE)


def _started(held: Held) -> Period | None:
    fact = held.fact
    if fact.valid_at is None or not (fact.valid_at_stated or _was_news(held)):
        return None
    precision = (fact.valid_at_precision or "instant") if fact.valid_at_stated else "day"
    return Period(start=fact.valid_at, end=fact.valid_at + TICK, precision=precision)


def _was_news(held: Held) -> bool:
    """Whether an undated start was told as it happened: in minutes, or with "just"."""
    for quote in [one for one in held.quotes if one.episode.at == held.fact.valid_at][:1]:
        is_fresh = quote.episode.role == "document" or _JUST.search(quote.text)
        is_prose = len(quote.episode.text) > LONG_TEXT
        return bool(_FIRST_DAY.match(quote.text) or (held.is_change and is_fresh and not is_prose))
    return False


def _how_long(question: Question, track: Track, now: datetime) -> Choice:
    held = (named_in(question.text, track) or track)[-1]
    if held.fact.valid_at is None or not held.fact.valid_at_stated:
        return NOTHING
    end = held.ended.start if held.ended and held.ended.start else held.fact.invalid_at or now
    days = (min(end, now) - held.fact.valid_at).days
    is_coarse = held.fact.valid_at_precision == "year"
    count, unit = (
        (days // 365, "year")
        if days >= 730 or is_coarse
        else (round(days / 30.4), "month")
        if days >= 60
        else (days, "day")
    )
    return Choice([f"{count} {unit}{'' if count == 1 else 's'}"], [held]) if count > 0 else NOTHING
