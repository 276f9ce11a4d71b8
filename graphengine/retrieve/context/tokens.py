"""A token count that needs no model, and errs on the high side."""

import re

from graphengine.language.wordlists import STOP_WORDS

_PIECE = re.compile(r" ?([A-Za-z]+)|( ?[^A-Za-z ]| )")
_DATE = re.compile(r" (?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9](?![0-9])")
_DATE_TOKENS = 6
_WORD = re.compile(r"[a-z]+")
_UNSPEAKABLE = re.compile(r"[^aeiouy]{5}|^[^aeiouy]{3,}$|[aeiou]{4}|[jqxz][^aeiouy]")
# Words that other languages share with English prove nothing.
_ENGLISH = STOP_WORDS - {"a", "am", "an", "as", "do", "her", "i", "in", "me", "no", "on", "so"}
# A block's own words, which would otherwise cost far more than they do.
_ONE_TOKEN = STOP_WORDS.union(
    ("assistant", "corrected", "document", "documents", "events", "facts", "later", "longer"),
    ("mentioned", "noted", "said", "say", "since", "true", "user", "users"),
)


def estimate_tokens(text: str) -> int:
    """No fewer tokens than GPT-2's tokeniser gives, which is less thrifty than later ones.

    Digits outside dates, marks and the bytes of other scripts count one each. Latin words count by
    their length, and for less in a line of English, which all vocabularies cover well.
    """
    return sum(map(_line_tokens, text.split("\n"))) + text.count("\n")


def _line_tokens(line: str) -> int:
    words = _WORD.findall(line.lower())
    is_english = 5 * sum(word in _ENGLISH for word in words) >= len(words)
    line, dates = _DATE.subn("-", line)  # the mark keeps words apart, and counts one
    count = (_DATE_TOKENS - 1) * dates
    for word, other in _PIECE.findall(line):
        if word:
            count += _word_tokens(word, is_english)
        else:
            count += 1 if other.isascii() else len(other.encode("utf-8", "surrogatepass"))
            count += len(other) == 2 and other[1].isascii() and not _joins_space(other[1])
    return count


def _joins_space(character: str) -> bool:
    return character.isprintable() and not character.isdigit()


def _word_tokens(word: str, is_english: bool) -> int:
    lower, size = word.lower(), len(word)
    if size > 24 or not (word.islower() or word.istitle()) or _UNSPEAKABLE.search(lower):
        return size
    if lower in _ONE_TOKEN:
        return 1
    if is_english and word.islower() and size <= 9:
        return 1 + size // 5
    return 1 + size // 2
