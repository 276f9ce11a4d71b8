"""Text as index terms. Stores keep these terms, so a change here needs a new store format."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from graphengine.language.wordlists import BASE_FORMS, STOP_WORDS

MAX_TERM_CHARS = 48
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not mark their words.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
)
_INDIC_LETTERS = "\u0900-\u0963\u0971-\u0df3\u0f40-\u0fbc"  # \w leaves out their vowel signs
_PICTURES = "\u2600-\u27bf\u2b50\U0001f1e6-\U0001f3fa\U0001f400-\U0001faff"
_TOKEN = re.compile(
    rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_INDIC_LETTERS}])+(?:(?:\+\+|#)(?!\w))?|[{_PICTURES}])"
)
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:(?:\+\+|#)(?!\w))?")  # the same, but faster
# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and invisible joiners.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200c\u200d]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
_CLITIC = re.compile(r"\b(?:wo|ca)n't\b|n't\b|(?<=\w)'(?:s|m|d|ll|re|ve)\b")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """Its stems in order, without case or accents. Unspaced scripts give characters and bigrams."""
    return [_stem(word) for word in _words(text)]


def query_terms(text: str) -> list[str]:
    """The same without stop words, unless nothing else remains."""
    words = _words(text)
    return [_stem(word) for word in [w for w in words if w not in STOP_WORDS] or words]


def _words(text: str) -> list[str]:
    is_ascii = text.isascii()
    if is_ascii:
        text = text.lower()
    else:
        bare = _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
        text = unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
    if "'" in text:
        text = _CLITIC.sub(lambda match: " not" if match[0].endswith("t") else "", text)
    text = _THOUSANDS.sub("", text)
    if is_ascii:
        return [word[:MAX_TERM_CHARS] for word in _ASCII_TOKEN.findall(text)]
    words: list[str] = []
    for run, word in _TOKEN.findall(text):
        if word:
            words.append(word[:MAX_TERM_CHARS])
        else:
            words += [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
    return words


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(BASE_FORMS.get(word, word))) or word


STOP_TERMS = frozenset(map(_stem, STOP_WORDS))
