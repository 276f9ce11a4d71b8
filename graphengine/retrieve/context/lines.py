"""One line for each fact or passage. Stored text is quoted, so it cannot start a line."""

import json
import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime

from graphengine.model.facts import Fact
from graphengine.model.periods import TICK, Precision, iso_at_precision
from graphengine.retrieve.search import Passage

_PLAIN_NAME = re.compile(r"\w[\w.'’-]{0,30}(?: \w[\w.'’-]{0,30}){0,3}")
_LONGEST_NAME = 80
# Controls, line and paragraph separators, surrogates, and the marks that reverse or hide text.
_UNSAFE_CATEGORIES, _JOINERS = frozenset(["Cc", "Cf", "Cs", "Zl", "Zp"]), "\u200c\u200d"
# Text that would close a tag around the block, or that is a chat template's own token.
_TAG = re.compile(r"<(?=[/|A-Za-z])")
Numbers = Mapping[tuple[str, str], int]


def quoted(text: str) -> str:
    """A JSON string on one line, with other scripts left readable."""
    line = _TAG.sub(r"\\u003c", json.dumps(text, ensure_ascii=False))
    if line.isprintable():
        return line
    return "".join(
        json.dumps(c)[1:-1]
        if unicodedata.category(c) in _UNSAFE_CATEGORIES and c not in _JOINERS
        else c
        for c in line
    )


def name(text: str) -> str:
    return text if _PLAIN_NAME.fullmatch(text) else quoted(text[:_LONGEST_NAME])


def day(moment: datetime, precision: Precision | None = None) -> str:
    return iso_at_precision(moment, "day" if precision in (None, "instant") else precision or "day")


def fact_line(fact: Fact, number: int | None, origin: str) -> str:
    """`origin` says whose word it rests on, unless that is a user's."""
    notes = ", ".join(filter(None, (_dates(fact), origin)))
    return (
        f"- {quoted(fact.text)}"
        + (f" ({notes})" if notes else "")
        + (f" [{number}]" if number else "")
    )


def passage_line(passage: Passage, numbers: Numbers, partly_holds: bool) -> str:
    note = ""
    for word, ids in (("superseded", passage.superseded_by), ("corrected", passage.corrected_by)):
        if ids:
            cited = [numbers[passage.space, key] for key in ids if (passage.space, key) in numbers]
            mark = f"partly {word}" if partly_holds else word
            note = f" ({mark} by [{cited[0]}])" if cited else f" (since {mark})"
    number = numbers[passage.space, passage.episode_id]
    return f"[{number}] {day(passage.at)} {name(passage.speaker)}{note}: {quoted(passage.text)}"


def _dates(fact: Fact) -> str:
    """A bound that was only observed is when somebody mentioned it, and the words say so."""
    start = day(fact.valid_at, fact.valid_at_precision) if fact.valid_at else ""
    end = _last_day(fact)
    if fact.is_event:
        if not fact.valid_at_stated:
            return start and f"mentioned {start}"
        return (
            start
            if end in ("", start) or fact.valid_at_precision == "week"
            else f"{start} to {end}"
        )
    begins = start and (f"from {start}" if fact.valid_at_stated else f"noted {start}")
    ends = end and (f"to {end}" if fact.invalid_at_stated else f"over by {end}")
    return (" " if fact.valid_at_stated and fact.invalid_at_stated else ", ").join(
        filter(None, (begins, ends))
    )


def _last_day(fact: Fact) -> str:
    """A stated end as people say it: `invalid_at` is exclusive, so "to 2019" is stored as 2020."""
    end = fact.invalid_at
    return day(end - TICK * fact.invalid_at_stated, fact.invalid_at_precision) if end else ""
