"""What a passage's text shows, whatever the query. The same passages keep coming up."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from graphengine.language.terms import terms
from graphengine.language.times import find_phrases
from graphengine.model.periods import Period

REMEMBERED = 8192
_MOST_COUNTED = 3
_SENTENCE = re.compile(r"[^.!?\n]+[.!?\n]*")
_PROPER_NOUN = re.compile(r" (?<=[a-z] )[\"“]?[A-Z]\w")
_OWN_DOING = re.compile(
    r"[IiWw](?<!\w.)e?(?:['’]ve)? (?:just |recently |also |finally |even )?"
    r"(?:\w+ed|went|got|took|had|made|met|saw|bought|been)\b"
)


class Traits(NamedTuple):
    """`asking` is how many of its characters are in questions, and `asked` their terms."""

    asking: int
    asked: frozenset[str]
    names: int
    own_doings: int


@lru_cache(REMEMBERED)
def traits_of(text: str) -> Traits:
    questions = "".join(s for s in _SENTENCE.findall(text) if "?" in s) if "?" in text else ""
    return Traits(
        len(questions),
        frozenset(terms(questions) if questions else ()),
        min(len(_PROPER_NOUN.findall(text)), _MOST_COUNTED),
        min(len(_OWN_DOING.findall(text)), _MOST_COUNTED),
    )


def periods_told(text: str, said: datetime) -> tuple[Period, ...]:
    """The units of time that its phrases name."""
    # Times in different zones are equal if they are one instant, but their "yesterday" is not.
    return _periods_told(text, said, said.utcoffset())


@lru_cache(REMEMBERED)
def _periods_told(text: str, said: datetime, offset: object) -> tuple[Period, ...]:
    return tuple(told for one in find_phrases(text, said) for told in (one.first, one.last) if told)
