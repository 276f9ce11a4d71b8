"""What all records share."""

import hashlib
from datetime import datetime
from functools import singledispatch

from pydantic import BaseModel, ConfigDict


@singledispatch
def html_of(result: object) -> str | None:
    """How a notebook shows a result, or `None` for its repr. The notebook layer registers these."""
    return None


class Record(BaseModel):
    """An immutable value. Schemas are built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def _repr_html_(self) -> str | None:
        return html_of(self)


class Versioned(Record):
    """A record that is believed over `[recorded_at, expired_at)` in system time."""

    recorded_at: datetime
    expired_at: datetime | None = None

    def is_known_at(self, moment: datetime | None) -> bool:
        """Whether it is believed at that system time. `None` means the latest."""
        if moment is None:
            return self.expired_at is None
        return self.recorded_at <= moment and (self.expired_at is None or moment < self.expired_at)


def digest(*parts: object) -> str:
    """A stable id for the parts. Stores hold these ids, so the recipe must never change."""
    joined = ""
    for part in parts:
        text = "\x00" if part is None else str(part)
        joined += f"{len(text)}:{text}"
    return hashlib.blake2b(joined.encode("utf-8", "surrogatepass"), digest_size=10).hexdigest()


def is_digest(text: str) -> bool:
    """Whether the text has the form of an entity's or a fact's id."""
    return len(text) == 20 and not text.strip("0123456789abcdef")
