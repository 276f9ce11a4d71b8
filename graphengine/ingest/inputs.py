"""What callers hand in, and the checks that need no store."""

import json
from collections.abc import Mapping
from datetime import date, datetime, tzinfo
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, Strict, ValidationError

from graphengine.errors import InputError, LimitError
from graphengine.language.times import parse_time
from graphengine.model.base import Record
from graphengine.model.episodes import MAX_EPISODE_BYTES, Role
from graphengine.model.periods import Period

When = datetime | date | str
MAX_NAME_CHARS = 2_000
# The seconds that a call waits, by default, for what was added before it to be read.
WAIT = 60.0
_Input = TypeVar("_Input", bound=Record)


def checked_text(text: object, what: str) -> str:
    """The text, if it is a string that can be stored."""
    if not isinstance(text, str):
        raise InputError(f"The {what} must be a string, not {type(text).__name__}.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"The {what} holds a lone surrogate at position {error.start}, so it is not valid "
            "Unicode. Decode it with the right encoding."
        ) from None
    return text


def period_of(value: When, now: datetime, zone: tzinfo) -> Period:
    """A phrase counts from `now`, in its offset. A naive time or a bare date is in `zone`."""
    is_phrase = isinstance(value, str) and not value.strip()[:4].isdigit()
    return parse_time(value, now=now if is_phrase else now.replace(tzinfo=zone))


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty; give some text")
    return text


def _number_as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _plain_json(metadata: dict[str, Any] | None) -> dict[str, Any] | None:
    """As it will come back from the store, so that a repeat compares equal."""
    try:
        text = json.dumps(metadata, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"it must be plain JSON ({error})") from None
    if len(checked_text(text, "metadata").encode()) > MAX_EPISODE_BYTES:
        raise ValueError("it is over the limit of 1 MB; keep large data elsewhere")
    plain: dict[str, Any] | None = json.loads(text)
    return plain


_Name = Annotated[
    str,
    Field(max_length=MAX_NAME_CHARS),
    AfterValidator(_not_blank),
    BeforeValidator(_number_as_text),
]
_When = Annotated[datetime, Strict()] | Annotated[date, Strict()] | Annotated[str, Strict()] | None
_Metadata = Annotated[dict[str, Any] | None, AfterValidator(_plain_json)]


class NewEpisode(Record):
    """The arguments of `Memory.add`."""

    text: Annotated[str, Strict(), AfterValidator(_not_blank)]
    at: _When = None
    speaker: _Name | None = None
    speaker_id: _Name | None = None
    role: Role = "user"
    thread: _Name | None = None
    seq: Annotated[int, Field(ge=-(2**62), le=2**62)] | None = None
    id: _Name | None = None
    metadata: _Metadata = None
    source: _Name | None = None


class NewFact(Record):
    """The arguments of `Memory.add_fact`."""

    subject: _Name
    relation: _Name
    object: _Name
    valid_at: _When = None
    invalid_at: _When = None
    at: _When = None
    id: _Name | None = None
    metadata: _Metadata = None
    subject_key: _Name | None = None
    object_key: _Name | None = None


def parse_input(kind: type[_Input], row: object) -> _Input:
    """From a mapping of arguments, a bare text, or a (subject, relation, object, ...) tuple."""
    if isinstance(row, kind):
        return row
    if isinstance(row, str) and kind is NewEpisode:
        row = {"text": row}
    elif isinstance(row, tuple | list) and len(row) <= len(kind.model_fields):
        row = dict(zip(kind.model_fields, row, strict=False))
    if not isinstance(row, Mapping):
        raise InputError(f"Expected a mapping of {', '.join(kind.model_fields)}; got {row!r:.60}.")
    try:
        return kind.model_validate(row)
    except ValidationError as error:
        fault = error.errors()[0]
        name, cause = fault["loc"][0], fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = f"there is no such field; use {', '.join(kind.model_fields)}"
        elif name in ("at", "valid_at", "invalid_at"):
            cause = "give a datetime, a date, or a string such as '2025-03-04' or 'last March'"
        is_limit = fault["type"].endswith("too_long") or "over the limit" in cause
        raise (LimitError if is_limit else InputError)(f"Cannot use `{name}`: {cause}.") from None


def check_size(text: str) -> None:
    if (
        len(text) > MAX_EPISODE_BYTES
        or len(checked_text(text, "text").encode()) > MAX_EPISODE_BYTES
    ):
        raise LimitError(
            f"The text is over the limit of 1 MB ({MAX_EPISODE_BYTES:,} bytes of UTF-8). "
            "Split it into several episodes."
        )
