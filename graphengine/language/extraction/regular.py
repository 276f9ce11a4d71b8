"""Sentences in the regular shape of a record: a name, a known wording, a name, and a date.

Their names can hold anything (commas, dots, "and", "of"), so they are cut out whole.
"""

import re
from functools import cache

from graphengine.language.extraction.lexicon import FUNCTION_WORDS, GRAMMAR, KINDS, is_past_form
from graphengine.language.extraction.words import Word, name_word
from graphengine.language.relations import builtin_relations

_INSIDE_NAMES = frozenset(
    ["of", "the", "and", "for", "to", "on", "at", "in", "do", "under", "a", "without"]
)
_PAST = {"is": "was", "holds": "held", "leads": "led", "runs": "ran", "teaches": "taught"}


@cache
def _wordings() -> re.Pattern[str]:
    found = {"(?:is|was) the (?:[a-z]+ )?(?:{}) of".format("|".join(sorted(KINDS["role"])))}
    for relation in builtin_relations():
        for example in relation.examples:
            if middle := re.fullmatch(r"\{\w+\} (\w+)([\w ]*) \{\w+\}", example):
                verb, rest = middle.groups()
                past = _PAST.get(verb, re.sub(r"e?s$", "ed", verb))
                found.add(f"(?:{verb}|{past}){rest}")
    # The longest wording is tried first, but the general one for posts comes last.
    ordered = sorted(found, key=lambda wording: ("[" in wording, -len(wording), wording))
    return re.compile(f" ({'|'.join(ordered)}) (?:the )?")


def with_regular_names(words: list[Word], text: str) -> list[Word] | None:
    """The sentence with its two names masked, if it has the shape."""
    body = words[:-1] if words and words[-1].text == "." else words
    if len(body) < 4 or not body[-1].time or body[-1].time.kind == "at":
        return None
    match = _wordings().search(text, body[0].start, body[-1].start)
    if not match:
        return None
    subject = [word for word in body if word.end <= match.start()]
    wording = [word for word in body if match.start(1) <= word.start < match.end(1)]
    value = [word for word in body[:-1] if word.start >= match.end()]
    is_post = match[1].endswith("position of")
    if not (_is_one_name(subject, strict=True) and _is_one_name(value, strict=not is_post)):
        return None
    if subject[0].lower in FUNCTION_WORDS - {"the", "will"} or subject[0].time:
        return None
    if not is_post and not _is_whole(value):
        return None
    names = [name_word(text, part[0].start, part[-1].end) for part in (subject, value)]
    return [names[0], *wording, names[1], body[-1]]


def _is_one_name(words: list[Word], *, strict: bool) -> bool:
    if (
        not words
        or words[-1].text in ",;:"
        or (strict and words[0].text.islower() and words[0].text.isalpha())
    ):
        return False
    plain = [word.lower for word in words if word.text.islower() and word.text.isalpha()]
    clausal = any(w in FUNCTION_WORDS - _INSIDE_NAMES or is_past_form(w) for w in plain)
    clausal = clausal or any(word.time and word.text.split()[0].islower() for word in words[1:-1])
    return not clausal and GRAMMAR["first_person"].isdisjoint(plain)


def _is_whole(value: list[Word]) -> bool:
    """Not "Acme and Globex", nor "Acme in Leeds"."""
    texts = [word.text for word in value]
    return "in" not in texts[-2:] and (
        texts[1:-1] != ["and"] or texts[-1].lower() in KINDS["organisation"]
    )
