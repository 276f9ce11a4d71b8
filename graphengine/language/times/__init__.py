"""Time phrases in English text, and time arguments."""

from graphengine.language.times.arguments import find_period, parse_time
from graphengine.language.times.chained import with_chained
from graphengine.language.times.find import find_phrases
from graphengine.language.times.iso import iso_day
from graphengine.language.times.phrase import PhraseKind, Tense, TimePhrase

__all__ = [
    "PhraseKind",
    "Tense",
    "TimePhrase",
    "find_period",
    "find_phrases",
    "iso_day",
    "parse_time",
    "with_chained",
]
