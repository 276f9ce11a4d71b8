"""How times, speakers and long texts are put to a person, in a terminal or a notebook."""

from datetime import UTC, datetime

from graphengine.model.facts import Fact
from graphengine.model.periods import TICK, Precision, iso_at_precision

ERASED = "(Its text was erased.)"


def moment(time: datetime, precision: Precision | None = "instant") -> str:
    """The time in its own offset, with no more digits than are known."""
    if precision == "quarter":
        return f"{time.year}-Q{(time.month + 2) // 3}"
    if precision == "decade":
        return f"{time.year // 10}0s"
    if precision in (None, "instant"):
        return time.replace(tzinfo=None).isoformat(" ", "minutes").removesuffix(" 00:00")
    return iso_at_precision(time, precision or "day")


def system_time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S}Z"


def start(fact: Fact) -> str:
    return _bound(fact.valid_at, fact.valid_at_precision, fact.valid_at_stated)


def end(fact: Fact) -> str:
    """A stated end as people say it: "to 2019" is stored as the first moment of 2020."""
    last, precision = fact.invalid_at, fact.invalid_at_precision
    if last and fact.invalid_at_stated and precision != "instant":
        last -= TICK
    return _bound(last, precision, fact.invalid_at_stated)


def _bound(time: datetime | None, precision: Precision | None, is_stated: bool) -> str:
    if time is None:
        return ""
    return moment(time, precision) if is_stated else f"by {moment(time, 'day')}"


def speaker(name: str, role: str) -> str:
    return name if role in ("user", name) else f"{name} ({role})"


def excerpt(text: str, length: int = 300) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
