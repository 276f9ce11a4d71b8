"""The word lists of data/words.toml."""

import tomllib
from functools import cache

from graphengine.language.relations import DATA
from graphengine.language.spacy_model import english
from graphengine.language.wordlists import BASE_FORMS

_TABLES = tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))


def _lists(table: str) -> dict[str, frozenset[str]]:
    return {
        name: frozenset(entry.replace("_", " ") for entry in entries.split())
        for name, entries in _TABLES[table].items()
    }


GRAMMAR, MOOD, KINDS, VAGUE, CHANGE, RECORDS = map(
    _lists, ("grammar", "mood", "kinds", "vague", "change", "records")
)
SPELLINGS: dict[str, str] = _TABLES["spellings"]
SYNONYMS: dict[str, str] = _TABLES["synonyms"]
LIST_KEYS: dict[str, str] = _TABLES["list_keys"]
RELATIONS = {name: frozenset(names.split()) for name, names in _TABLES["relations"].items()}
PLANS: dict[str, str] = _TABLES["plans"]

RELATIVES = KINDS["female"] | KINDS["male"] | KINDS["companion"]
PASTIMES = KINDS["pastime"] | KINDS["played"]
FIRST_NAMES = KINDS["female_name"] | KINDS["male_name"] | KINDS["given_name"]
PEOPLE = RELATIVES | KINDS["role"]
ARTICLES = GRAMMAR["determiners"] | GRAMMAR["possessives"]
FUNCTION_WORDS = ARTICLES.union(
    *(GRAMMAR[name] for name in ("subject_pronouns", "first_person", "auxiliaries", "joiners")),
    *(GRAMMAR[name] for name in ("question_words", "prepositions", "subordinators", "fillers")),
    GRAMMAR["light_adverbs"],
    ("him", "them"),
)
_PAST_FORMS = BASE_FORMS.keys() - {"children", "feet", "men", "mice", "teeth", "women", "goes"}


def is_past_form(word: str) -> bool:
    """Whether a lower-case word looks like a past tense or participle."""
    if word in GRAMMAR["adjectival_participles"]:
        return False
    return word in _PAST_FORMS or word == "quit" or (word.endswith("ed") and in_dictionary(word))


def in_dictionary(word: str) -> bool:
    """Whether a lower-case word is ordinary English. Well-known names are in there too."""
    known = _dictionary()
    if word in known or word in FUNCTION_WORDS or word in BASE_FORMS:
        return True
    stems = (word[: -len(end)] for end in ("s", "es", "ed", "ing") if word.endswith(end))
    return any(
        form in known
        for stem in stems
        if len(stem) > 1
        for form in (stem, stem + "e", stem[:-1] + "y", stem[:-1] if stem[-1] == stem[-2] else "")
    )


@cache
def _dictionary() -> frozenset[str]:
    index = english().get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    return frozenset().union(*(index[part] for part in ("noun", "verb", "adj", "adv")))
