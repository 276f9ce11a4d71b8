"""What an import did."""

from graphengine.model.base import Record

MAX_PROBLEMS = 10_000


class ImportProblem(Record):
    """A row that did not go in, or with no `line`, a file that could not be read to its end."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{'' if self.line is None else f', line {self.line}'}: {self.cause}"


class ImportReport(Record):
    """Counts of messages or rows.

    `skipped` were already there, or had been forgotten. `ignored` hold nobody's words: notices,
    media stubs, discarded retries. `problems` explains the first 10,000 of the `rejected`.
    `unread` names the files of a folder that hold nothing to import, and `notes` says what was
    assumed.
    """

    added: int = 0
    skipped: int = 0
    rejected: int = 0
    ignored: int = 0
    problems: tuple[ImportProblem, ...] = ()
    formats: tuple[str, ...] = ()
    spaces: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    dry_run: bool = False
