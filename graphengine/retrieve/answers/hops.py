"""Split a question at a description that needs answering first: "the team that owns billing"."""

import re
from typing import NamedTuple

from graphengine.language.questions import Question

# The reader's confidence in a description.
_LIKELY, _SURE = 0.5, 0.8
_OWNER = re.compile(r"(?:\w+['’]s|\b[Mm]y|\b[Oo]ur) $")
_DESCRIBING = re.compile(r"(?i)['’]s\b|\b(?:of|that|who|which|where|my|our|at|for|behind)\b")
_FORMER = re.compile(r"(?i)(my|our|[\w ]+['’]s)(?: (?:old|former|previous)\b|(?= ex\b))")
_OWNED = re.compile(r"['’]s \w+(?= \w|['’]s)")


class Hop(NamedTuple):
    """If it `is_sure`, the question is not also read as a whole, unless the hop leads nowhere."""

    inner: Question
    before: str
    after: str
    is_sure: bool

    @property
    def may_be_a_name(self) -> bool:
        """ "The roof repair" may be what a thing is called, and "the owner of the roof" is not."""
        return not _DESCRIBING.search(self.inner.text)

    def outer(self, question: Question, value: str) -> Question:
        text = f"{self.before}{value}{self.after}"
        return question._replace(text=text, original=text)


def find_hop(question: Question) -> Hop | None:
    from graphengine.language.reader import reading

    text = question.text
    found = reading.inner_description(text)
    if found is None:
        return None
    (start, end), confidence = found
    if " " not in text[start:end]:
        if owner := _OWNER.search(text, 0, start):
            start = owner.start()
        elif owned := _OWNED.match(text, end):
            end = owned.end()
    described = text[start:end]
    if confidence < _LIKELY or not 2 <= len(described.split()) <= len(text.split()) - 2:
        return None
    start -= 4 if text[:start].lower().endswith("the ") else 0
    inner = Question(text[start:end], "value", question.period, "now", original=text[start:end])
    if former := _FORMER.match(inner.text):
        inner = inner._replace(text=former[1] + inner.text[former.end() :], scope="previous")
    return Hop(inner, text[:start], text[end:], confidence >= _SURE)
