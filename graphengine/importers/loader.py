"""Checks what the readers yield, writes it in batches, and keeps the counts."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphengine.errors import InputError
from graphengine.importers.entries import Entry, Ignored, Item
from graphengine.importers.report import MAX_PROBLEMS, ImportProblem
from graphengine.ingest.inputs import NewEpisode, NewFact, parse_input
from graphengine.ingest.intake import Intake
from graphengine.ingest.preparing import Prepared

_BATCH_ROWS, _BATCH_CHARS = 500, 4_000_000
_CONFLICT = (
    "The id {!r} is taken by other content. Give the row another id, "
    "or leave the column out with --column id="
)


class _Waiting(NamedTuple):
    prepared: Prepared
    file: str
    line: int | None
    made_id: bool


class Loader:
    """Each batch is one transaction, and ids repeat, so an interrupted import resumes by itself."""

    def __init__(self, intake: Intake, *, dry_run: bool) -> None:
        self.counts: Counter[str] = Counter()
        self.problems: list[ImportProblem] = []
        self.spaces: set[str] = set()
        self._home = self._intake = intake
        self._dry_run = dry_run
        self._rehearsed: set[tuple[str, str]] = set()
        self._batch: list[_Waiting] = []
        self._chars = 0

    def load(self, file: str, items: Iterable[Item], tick: Callable[[], None]) -> None:
        for item in items:
            self.counts["read"] += 1
            if isinstance(item, Entry):
                self._take(file, item)
            elif isinstance(item, Ignored):
                self.counts["ignored"] += item.records
            else:
                self.reject(file, item.line, item.cause)
            if len(self._batch) == _BATCH_ROWS or self._chars > _BATCH_CHARS:
                self.flush()
                tick()

    def reject(self, file: str, line: int | None, cause: str) -> None:
        self.counts["rejected"] += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(ImportProblem(file=file, line=line, cause=cause))

    def flush(self) -> None:
        batch, self._batch, self._chars = self._batch, [], 0
        if not batch:
            return
        outcomes = self._intake.submit([one.prepared for one in batch], dry_run=self._dry_run)
        self.spaces.add(self._intake.name)
        for waiting, outcome in zip(batch, outcomes, strict=True):
            key = (self._intake.name, outcome.id)
            if outcome.status == "conflict" and not waiting.made_id:
                self.reject(waiting.file, waiting.line, _CONFLICT.format(outcome.id))
            elif outcome.status != "added" or key in self._rehearsed:
                self.counts["skipped"] += 1
            else:
                self.counts["added"] += 1
                if self._dry_run:
                    self._rehearsed.add(key)

    def _take(self, file: str, entry: Entry) -> None:
        if (space := entry.space or self._home.name) != self._intake.name:
            self.flush()
            self._intake = self._home.in_space(space)
        try:
            prepared = self._intake.check(
                parse_input(NewEpisode, entry.fields)
                if "text" in entry.fields
                else parse_input(NewFact, entry.fields)
            )
        except InputError as error:
            self.reject(file, entry.line, f"{entry.label}: {error}".removeprefix(": "))
        else:
            self._batch.append(_Waiting(prepared, file, entry.line, entry.made_id))
            self._chars += len(entry.fields.get("text", ""))
