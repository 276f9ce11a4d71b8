"""Where a sentence falls into clauses that can stand alone. The parser is surer of short ones."""

import re
from collections.abc import Iterator

from graphengine.language.extraction.lexicon import (
    ARTICLES,
    FUNCTION_WORDS,
    GRAMMAR,
    MOOD,
    is_past_form,
)
from graphengine.language.extraction.words import Word

ASKING = GRAMMAR["question_words"] | GRAMMAR["auxiliaries"] - {"been", "being", "had", "am"}
SUBJECTS = GRAMMAR["subject_pronouns"] - {"there"}
LEAD_INS = GRAMMAR["joiners"] | GRAMMAR["light_adverbs"] | {",", "well"}
_BREAKS = frozenset([";", ":", "-", "–", "—", "--", "(", ")", "[", "]", "|", "!", "…", "*"])
_KEPT_MARKS = frozenset([",", "&", "'", "’", "/", "%"])
_RELATIVE = frozenset(["who", "whom", "which", "where", "whose"])
_DRAWL = re.compile(r"([a-z])\1\1")


def runs(words: list[Word]) -> Iterator[list[Word]]:
    """The words in runs, without asides in brackets, emoji and fillers."""
    run: list[Word] = []
    aside: list[Word] | None = None
    for index, word in enumerate(words):
        ahead = words[index + 1 : index + 8]
        if word.text == "(" and any(later.text == ")" for later in words[index : index + 25]):
            aside = []
        elif aside is not None:
            aside.append(word)
            if word.text == ")":
                # Dates in brackets after an opening name are a lifespan.
                run += [inner for inner in aside if inner.time and len(aside) <= 3 and run[1:]]
                aside = None
        elif _is_break(word) or (
            word.lower in (",", "and", "but", "so") and _parts(run, word, ahead)
        ):
            yield run
            run = []
        elif word.is_number and [earlier.lower for earlier in run[-2:]] in (
            ["up", "to"],
            ["down", "to"],
        ):
            run[-2:] = [run[-1], word]
        elif _ends_a_rate(run, word):
            run.pop()
        elif word.text[0].isalnum() or len(word.text) > 1 or word.text in _KEPT_MARKS:
            run.append(word)
    yield run


def _is_break(word: Word) -> bool:
    is_emoji = len(word.text) == 1 and ord(word.text) > 0x2500 and not word.text.isalnum()
    is_filler = word.lower in GRAMMAR["fillers"] or (
        word.text.isalpha() and _DRAWL.search(word.text)
    )
    return word.text in _BREAKS or is_emoji or bool(is_filler)


def _ends_a_rate(run: list[Word], word: Word) -> bool:
    """In "$29 a seat" the amount is the value, and the parser would take the seat for it."""
    if len(run) < 2 or not any(earlier.is_number for earlier in run[-3:-1]):
        return False
    return run[-1].lower in ("per", "/") or (
        run[-1].lower in ("a", "an") and word.lower in GRAMMAR["units"]
    )


def _parts(left: list[Word], mark: Word, right: list[Word]) -> bool:
    """Whether a comma or a conjunction stands between two clauses."""
    ahead = [word for word in right if word.lower not in LEAD_INS and not word.time]
    lowers = {word.lower for word in left}
    if (
        not ahead
        or ahead[0].lower in _RELATIVE - {"where"}
        or not MOOD["attitudes"].isdisjoint(lowers)
    ):
        return False
    first, second = ahead[0].lower, ahead[1].lower if ahead[1:] else ""
    if mark.text == "," and right[0].lower == "not" and has_verb(left):
        return True
    if first == "where":
        return second in GRAMMAR["auxiliaries"]
    asks = first in GRAMMAR["question_words"] or (first in ASKING and second in SUBJECTS)
    if mark.text == "," and (asks or first in SUBJECTS):
        return True
    if not has_verb(left) or not _RELATIVE.isdisjoint(lowers):
        return False
    if asks or _opens_clause(ahead):
        return mark.lower != "so" or left[-1].lower not in GRAMMAR["auxiliaries"]
    opens = right[0].lower in ("so", "but") or is_past_form(first) or is_present_form(ahead, 0)
    return mark.text == "," and "," not in lowers and opens


def has_verb(words: list[Word]) -> bool:
    return any(
        word.lower in GRAMMAR["auxiliaries"]
        or is_past_form(word.lower)
        or (index and words[index - 1].lower in SUBJECTS - {"it", "you"} and word.text.isalpha())
        or is_present_form(words, index)
        for index, word in enumerate(words)
    )


def _opens_clause(words: list[Word]) -> bool:
    """Whether they start with a short subject and its verb."""
    if words[0].lower in SUBJECTS:
        return len(words) > 1 and words[1].lower not in GRAMMAR["prepositions"]
    for index, word in enumerate(words[1:6], 1):
        follows_name = words[index - 1].is_name
        is_finite = follows_name and (is_past_form(word.lower) or is_present_form(words, index))
        if (word.lower in GRAMMAR["auxiliaries"] and not is_past_form(words[0].lower)) or is_finite:
            return True
        if word.lower in FUNCTION_WORDS or word.text == ",":
            return False
    return False


def is_present_form(words: list[Word], index: int) -> bool:
    """Whether the word looks like "leads" in "Ines leads the team", and no plural."""
    word, following = words[index], words[index + 1 : index + 2]
    if not (word.text.islower() and word.lower.endswith("s") and following):
        return False
    is_verb = (
        word.lower.removesuffix("s") in GRAMMAR["verbs"] or word.lower[:-2] in GRAMMAR["verbs"]
    )
    is_modified = index > 0 and words[index - 1].lower in ARTICLES | GRAMMAR["prepositions"]
    return (
        is_verb
        and not is_modified
        and following[0].lower not in GRAMMAR["auxiliaries"] | {"of", ","}
    )
