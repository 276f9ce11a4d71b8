"""Relations, and how many values each holds at a time."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator

from graphengine.errors import InputError
from graphengine.model.base import Record

Cardinality = Literal["many_to_many", "many_to_one", "one_to_many", "one_to_one"]


def relation_name(wording: str) -> str:
    """The snake-case name: `livesIn` and "Lives in" are both `lives_in`."""
    if not isinstance(wording, str):
        raise InputError(f"A relation is given by its name, such as 'lives_in', not {wording!r}.")
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unicodedata.normalize("NFKC", wording))
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in spaced.replace("'", ""))
    name = "_".join("".join(kept).lower().split())
    if not name:
        raise InputError(f"The relation {wording!r} has no letters. Name it like 'lives_in'.")
    return name


RelationName = Annotated[str, AfterValidator(relation_name)]


class Relation(Record):
    """A kind of edge.

    `cardinality` reads subjects-to-objects: "many_to_one" gives a subject one object at a time
    (`lives_in`), "one_to_many" gives an object one subject (`leads`). `aliases` are other names for
    it, and `inverses` names that run the other way (`led_by`). `examples` are phrasings with
    `{subject}` and `{object}` in them, and `template` is how a fact's text is written.
    """

    name: RelationName
    cardinality: Cardinality = "many_to_many"
    symmetric: bool = False
    subject_type: str = ""
    object_type: str = ""
    aliases: tuple[RelationName, ...] = ()
    inverses: tuple[RelationName, ...] = ()
    examples: tuple[str, ...] = ()
    template: str = ""


class Ontology:
    """A set of relations. A later one replaces an earlier one of the same name."""

    def __init__(self, relations: Iterable[Relation] = ()) -> None:
        self._relations = {relation.name: relation for relation in relations}
        self._wordings: dict[str, tuple[str, bool]] = {}
        for relation in self:
            self._wordings |= dict.fromkeys(relation.aliases, (relation.name, False))
            self._wordings |= dict.fromkeys(relation.inverses, (relation.name, True))
        self._wordings |= {name: (name, False) for name in self._relations}

    def __iter__(self) -> Iterator[Relation]:
        return iter(self._relations.values())

    def __contains__(self, name: str) -> bool:
        return name in self._relations

    def __getitem__(self, name: str) -> Relation:
        """The relation of that stored name. The values of an unknown one coexist."""
        return self._relations.get(name) or Relation.model_construct(name=name)

    def resolve(self, wording: str) -> tuple[str, bool]:
        """The stored name for a wording, and whether subject and object change places."""
        name = relation_name(wording)
        return self._wordings.get(name, (name, False))
