"""What the time grammar finds in a text."""

from typing import Literal

from graphengine.model.base import Record
from graphengine.model.periods import Period

Tense = Literal["past", "present", "future"]
PhraseKind = Literal["at", "since", "until", "range", "before", "after", "duration"]


class TimePhrase(Record):
    """A time phrase, resolved. `span` covers its preposition too ("as of", "in", "since").

    `period` is all the time that it covers. `first` and `last` are the closed units in which that
    begins and ends, each with its own precision:

    - at ("in May", "yesterday"): both are the period itself.
    - since ("since 2019", "from Monday", "as of today", "effective 1 March"), after: only `first`.
    - until ("until June", "through Friday"), before: only `last`.
    - range ("from 2008 to 2012"): both.
    - duration ("for three years", "3 yrs now"): `first` is that long before now and `last` that
      long after it. The clause decides which applies, and `period` looks back unless the tense
      is future.
    """

    span: tuple[int, int]
    kind: PhraseKind
    period: Period
    first: Period | None = None
    last: Period | None = None
