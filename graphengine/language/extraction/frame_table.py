"""The frames of data/frames.toml."""

import tomllib
from functools import cache
from itertools import product
from typing import NamedTuple

from graphengine.language.extraction.dating import Sense
from graphengine.language.relations import DATA, builtin_relations


class Frame(NamedTuple):
    """`actor` and `other` are the kinds of the clause's subject and of its other party, if any."""

    rank: int
    relation: str
    sense: Sense
    actor: str
    other: str | None
    is_flipped: bool
    shares: bool


@cache
def frames() -> dict[str, list[Frame]]:
    """By wording: "live in", "get job at"."""
    tables = tomllib.loads((DATA / "frames.toml").read_text(encoding="utf-8"))
    relations = {relation.name: relation for relation in builtin_relations()}
    found: dict[str, list[Frame]] = {}
    for rank, (name, table) in enumerate(tables.items()):
        shares = table.pop("shares", False)
        types = {"S": relations[name].subject_type, "O": relations[name].object_type}
        for sense, patterns in table.items():
            for first, *middle in map(str.split, patterns):
                other = middle.pop().partition(":")[2] if middle[-1][0] in "SO" else None
                actor = first[2:] or ("person" if types[first[0]] == "person" else "thing")
                frame = Frame(rank, name, sense, actor, other, first[0] == "O", shares)
                for words in product(*(part.split("|") for part in middle)):
                    found.setdefault(" ".join(words).replace("_", " "), []).append(frame)
    return found
