"""The ways in which a question can word a relation, from its names and examples."""

import re
from functools import lru_cache
from typing import NamedTuple

from graphengine.language.terms import STOP_TERMS, terms
from graphengine.model.ontology import Relation
from graphengine.model.slots import Side


class Wording(NamedTuple):
    """One way to say a relation. `leader` is the side that comes just before its words."""

    words: frozenset[str]
    stems: frozenset[str]
    leader: Side
    is_noun: bool


@lru_cache(maxsize=4096)
def wordings_of(relation: Relation) -> tuple[Wording, ...]:
    phrasings = [
        *(f"{{subject}} {name} {{object}}" for name in (relation.name, *relation.aliases)),
        *(f"{{object}} {name} {{subject}}" for name in relation.inverses),
        *relation.examples,
    ]
    wordings = []
    for phrasing in phrasings:
        parts = re.split(r"\{(subject|object)\}", phrasing.replace("_", " ").lower())
        for leader, said in zip(parts[1::2], parts[2::2], strict=True):
            words = re.findall(r"\w\w+", said)
            if stems := frozenset(terms(" ".join(words))) - (STOP_TERMS - {"own"}):
                is_noun = said.startswith("'s") or not re.search(
                    r"(?:s|ed|of|to|for|by|at|in|on|with)$", words[-1]
                )
                side: Side = "subject" if leader == "subject" else "object"
                wordings.append(Wording(frozenset(words), stems, side, is_noun))
    return tuple(wordings)
