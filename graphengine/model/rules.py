"""What a space's settings say: all workers derive the same facts from them."""

from datetime import UTC, tzinfo
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from graphengine.errors import InputError
from graphengine.model.base import Record
from graphengine.model.ontology import Ontology, Relation


def time_zone(name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(
            f"{name!r} is not a time zone. Give an IANA name such as 'Europe/Lisbon'."
        ) from None


class Rules(Record):
    """`builtin` is the ontology that the space was made with, and `custom` the user's additions."""

    timezone: str = "UTC"
    embedder: str | None = None
    builtin: tuple[Relation, ...] = ()
    custom: tuple[Relation, ...] = ()

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology((*self.builtin, *self.custom))

    @property
    def zone(self) -> tzinfo:
        return time_zone(self.timezone)

    @property
    def document(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def but(self, **changes: object) -> "Rules":
        return Rules.model_validate(
            {name: getattr(self, name) for name in Rules.model_fields} | changes
        )


@lru_cache(maxsize=64)
def parse_rules(document: str) -> Rules:
    return Rules.model_validate_json(document)
