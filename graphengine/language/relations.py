"""Relations from TOML files: the built-in ones, and a user's own."""

import os
import tomllib
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from graphengine.errors import InputError
from graphengine.model.ontology import Relation

DATA = Path(__file__).with_name("data")
_FORM = 'Write one table for each relation, such as [parks_in] with cardinality = "many_to_one".'


@cache
def builtin_relations() -> tuple[Relation, ...]:
    """The relations that every new space starts with."""
    return load_relations(DATA / "relations.toml")


def load_relations(path: str | os.PathLike[str]) -> tuple[Relation, ...]:
    """The relations of a TOML file that has one table for each, named after it."""
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}. {_FORM}") from None
    return tuple(_relation(name, table, f"{path}, [{name}]") for name, table in tables.items())


def _relation(name: str, table: object, place: str) -> Relation:
    if not isinstance(table, dict) or "name" in table:
        raise InputError(f"{place} is not a table named after its relation. {_FORM}")
    try:
        relation = Relation.model_validate({"name": name, **table})
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        keys = ", ".join(key for key in Relation.model_fields if key != "name")
        raise InputError(f"{place}: {faults}. A relation's keys are {keys}.") from None
    return with_sound_wordings(relation, place)


def with_sound_wordings(relation: Relation, place: str) -> Relation:
    """The relation, unless a template or an example lacks a side: it could never match."""
    for wording in filter(None, (relation.template, *relation.examples)):
        if wording.count("{subject}") != 1 or wording.count("{object}") != 1:
            raise InputError(
                f"{place}: {wording!r} must hold {{subject}} and {{object}} once each, "
                'as in "{subject} parks in {object}".'
            )
    return relation
