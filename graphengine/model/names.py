"""How names are compared, and the keys under which links are indexed."""

import re
import unicodedata
from functools import lru_cache

from graphengine.model.base import digest
from graphengine.model.claims import Mention, Statement

_WORD = re.compile(r"[-+]?\d+(?:[.,:/-]\d+)*|[^\s.,;:!?'\"()\[\]_/-]+")
_TITLES = frozenset(["the", "mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir"])
_LEGAL_FORMS = frozenset(["inc", "ltd", "llc", "gmbh", "plc", "corp", "co", "ag", "limited"])
_SMALL_WORDS = frozenset(["of", "the", "and", "for", "&", "de"])
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


def plain_words(text: str) -> str:
    """The text without case, Latin accents, punctuation or a leading "the". Digits all count."""
    text = text.casefold()
    if not text.isascii():
        text = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text)).replace("’", "'")
    if "-" in text:
        text = re.sub(r"(?<=\w)-(?=\d)(?<!\d-)", " ", text)
    words = _WORD.findall(text)
    return " ".join(words[1:] if words[:1] == ["the"] and words[1:] else words) or text.strip()


# Names repeat, so they are cached. Whole texts must not be kept alive that way.
plain_name = lru_cache(maxsize=1 << 16)(plain_words)


def short_forms(mention: Mention) -> set[str]:
    """The plain names that running text might use for it: "ruth", "abelson", an acronym."""
    words = plain_name(mention.name).split()
    if len(words) < 2 or len(words) > 7 or mention.type in ("value", "event"):
        return set()
    # "Ruth" is not short for "Ruth's brother".
    if re.search(r"['’]s [a-z]", mention.name):
        return set()
    core = [word for word in words if word not in _TITLES and word not in _LEGAL_FORMS]
    if not core:
        return set()
    forms = {" ".join(core)}
    initials = "".join(word[0] for word in core if word not in _SMALL_WORDS)
    if len(initials) >= 3 and initials.isalpha():
        forms.add(initials)
    if mention.type != "place" and mention.name != mention.name.lower():
        if core[0].isalpha() and not _SMALL_WORDS.intersection(core):
            forms.add(core[0])
        if mention.type == "person" or core[0] in ("project", "team"):
            forms.add(core[-1])
    return forms - {" ".join(words)}


def edge_of(statement: Statement) -> tuple[str, ...]:
    """What statements about the same two names, in the same relation, have in common."""
    return statement.relation, *(plain_name(mention.name) for mention in statement.mentions)


def name_key(name: str) -> str:
    """Finds the mentions of exactly this name."""
    return digest("name", plain_name(name))


def short_key(name: str) -> str:
    """Finds the mentions that this name could be short for."""
    return digest("short", plain_name(name))


def caller_key(key: str) -> str:
    """Finds the mentions that carry the caller's own id."""
    return digest("key", key)


def link_keys(mention: Mention) -> tuple[str, ...]:
    keys = [name_key(mention.name), *map(short_key, sorted(short_forms(mention)))]
    return (*keys, caller_key(mention.key)) if mention.key else tuple(keys)
