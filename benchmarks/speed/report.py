"""Figures, and their tables in Markdown."""

import math
import os
import platform
import re
import sqlite3
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

EMBEDDED, NEO4J = "embedded", "neo4j"
_TITLES = {EMBEDDED: "Embedded", NEO4J: "Neo4j"}
_FEWEST_FOR_P95 = 20
Unit = Literal["seconds", "bytes", "share"]


class Figure(NamedTuple):
    """Samples, with those of their baseline. `limit` is the highest ratio of medians allowed."""

    measure: str
    samples: Sequence[float]
    baseline: Sequence[float] = ()
    limit: float | None = None
    unit: Unit = "seconds"

    @property
    def cells(self) -> list[str]:
        return [self._summary(self.samples), self._summary(self.baseline), self._verdict()]

    def _summary(self, samples: Sequence[float]) -> str:
        if not samples:
            return ""
        median = _amount(statistics.median(samples), self.unit)
        if len(samples) < _FEWEST_FOR_P95:
            return median
        return f"{median} ({_amount(statistics.quantiles(samples, n=20)[-1], self.unit)})"

    def _verdict(self) -> str:
        if not self.baseline or not statistics.median(self.baseline):
            return ""
        ratio = statistics.median(self.samples) / statistics.median(self.baseline)
        if self.limit is None:
            return f"{ratio:.2f}×"
        if ratio > self.limit:
            return f"**{ratio:.2f}× > {self.limit:g}×**"
        return f"{ratio:.2f}× ≤ {self.limit:g}×"


def _amount(value: float, unit: Unit) -> str:
    if unit == "share":
        return f"{value:.1%}"
    steps = {"s": 1, "ms": 1e-3} if unit == "seconds" else {"GB": 1e9, "MB": 1e6, "kB": 1e3}
    name = next((name for name, size in steps.items() if value >= size), [*steps][-1])
    number = value / steps[name]
    return f"{number:.{2 - math.floor(math.log10(max(min(number, 100), 1)))}f} {name}"


def tables(figures: Mapping[str, Sequence[Figure]]) -> str:
    """The figures that have a target, then the rest, with each store's side by side."""
    parts = []
    for title, has_target in (("Measure", True), ("Further measure", False)):
        rows: dict[str, dict[str, Figure]] = {}
        for store, own in figures.items():
            for figure in own:
                if (figure.limit is not None) == has_target:
                    rows.setdefault(figure.measure, {})[store] = figure
        heads = [title, *(head for s in figures for head in (_TITLES[s], "Baseline", "Ratio"))]
        lines = [heads, ["---"] * len(heads)]
        for measure, found in rows.items():
            cells = (found[store].cells if store in found else [""] * 3 for store in figures)
            lines.append([measure, *(cell for group in cells for cell in group)])
        if rows:
            parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return "\n\n".join(parts)


def hardware() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", details.read_text() if details.exists() else "")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{os.cpu_count()} cores ({named[1] if named else platform.machine()}), "
        f"{memory / 2**30:.0f} GiB, {platform.system()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}"
    )
