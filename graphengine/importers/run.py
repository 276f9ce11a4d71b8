"""One import, from finding the files to the report."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any, cast, get_args

from graphengine.errors import InputError
from graphengine.importers import dataframe
from graphengine.importers.archive import Archive
from graphengine.importers.columns import check_columns
from graphengine.importers.copying import Transfer
from graphengine.importers.decoding import MIXED, WINDOWS_1252
from graphengine.importers.entries import DateOrder, Item, Progress, Reading
from graphengine.importers.formats import (
    ARCHIVE,
    READERS,
    check_format,
    format_of_file,
    formats_in_folder,
)
from graphengine.importers.loader import Loader
from graphengine.importers.report import ImportReport
from graphengine.importers.sources import SourceFile, source_files
from graphengine.ingest.intake import Intake


def import_from(
    intake: Intake,
    source: object,
    *,
    format: str | None = None,
    dry_run: bool = False,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """Import a file, a folder, a zip, a data frame, or a Graphiti database by its URL.

    Bad rows are reported, and the rest go in. A source that yields nothing raises `InputError`.
    """
    if date_order not in (None, *get_args(DateOrder)):
        raise InputError(f"{date_order!r} is not a date order. Use dmy, mdy or ymd.")
    reading = Reading(
        zone=intake.rules().zone,
        columns=check_columns(columns or {}),
        date_order=cast(DateOrder | None, date_order),
    )
    run = _Run(intake, Loader(intake, dry_run=dry_run), reading, dry_run, progress or _quiet)
    if dataframe.is_dataframe(source):
        run.read_frame(source)
    elif isinstance(source, str) and "://" in source:
        run.read_graphiti(source)
    elif isinstance(source, str | os.PathLike) and os.fspath(source):
        chosen = check_format(format) if format else None
        with source_files(Path(os.path.expanduser(source)), encoding) as files:
            run.read_files(os.fspath(source), files, chosen)
    else:
        raise InputError(
            "Import takes a path, a pandas DataFrame or the URL of a Graphiti database. "
            "For a list of rows, use add_many, add_facts or add_messages."
        )
    return run.report()


def _quiet(done: int, total: int) -> None:
    pass


@dataclass
class _Run:
    intake: Intake
    loader: Loader
    reading: Reading
    dry_run: bool
    progress: Progress
    formats: set[str] = field(default_factory=set)
    unread: list[str] = field(default_factory=list)

    def read_frame(self, frame: Any) -> None:
        self.formats.add("dataframe")
        self._load_rows("DataFrame", dataframe.read(frame, self.reading), len(frame))

    def read_graphiti(self, url: str) -> None:
        from graphengine.importers.graphiti import open_graphiti

        self.formats.add("graphiti")
        with open_graphiti(url) as graph:
            self._load_rows(graph.name, graph.read(self.reading), graph.size)

    def read_files(self, path: str, files: list[SourceFile], chosen: str | None) -> None:
        plan = self._plan(files, chosen)
        if not plan:
            raise InputError(
                f"{path} holds nothing that can be imported. It takes chat exports, mail, text, "
                "Markdown, CSV, JSON and graphengine archives."
            )
        done, total = 0, sum(file.size for file, _ in plan)
        self.progress(done, total)
        # An archive needs the space while it is still empty.
        for file, name in sorted(plan, key=lambda pair: pair[1] != ARCHIVE):
            try:
                self._read_file(file, name, done, total)
            except InputError as error:
                if len(plan) == 1 and not self.loader.counts["read"]:
                    raise type(error)(f"{file.name}: {error}") from None
                self.loader.reject(file.name, None, str(error))
            done += file.size
            self.progress(done, total)
        self.loader.flush()

    def report(self) -> ImportReport:
        counts = self.loader.counts
        if not counts.total():
            self.reading.note("There were no rows or messages in it.")
        return ImportReport(
            added=counts["added"],
            skipped=counts["skipped"],
            rejected=counts["rejected"],
            ignored=counts["ignored"],
            problems=tuple(sorted(self.loader.problems, key=lambda p: (p.file, p.line or inf))),
            formats=tuple(sorted(self.formats)),
            spaces=tuple(sorted(self.loader.spaces)),
            unread=tuple(self.unread),
            notes=tuple(self.reading.notes),
            dry_run=self.dry_run,
        )

    def _plan(
        self, files: list[SourceFile], chosen: str | None
    ) -> list[tuple[SourceFile, str | InputError]]:
        columns = self.reading.columns
        if len(files) == 1:
            try:
                return [(files[0], chosen or format_of_file(files[0], columns))]
            except InputError as error:
                return [(files[0], error)]
        found = list(zip(files, formats_in_folder(files, chosen, columns), strict=True))
        self.unread += [file.name for file, name in found if name is None]
        return [(file, name) for file, name in found if name is not None]

    def _read_file(self, file: SourceFile, name: str | InputError, done: int, total: int) -> None:
        if isinstance(name, InputError):
            raise name
        self.formats.add(name)
        if name == ARCHIVE:
            self._restore(Archive(file), lambda: self.progress(done + file.position, total))
            return
        is_guessed = file.encoding is None
        items = READERS[name](file, self.reading)
        self.loader.load(file.name, items, lambda: self.progress(done + file.position, total))
        if is_guessed and file.encoding in (WINDOWS_1252, MIXED):
            self.reading.note(f"{file.name} was read as {file.encoding}. If wrong, use --encoding.")

    def _restore(self, archive: Archive, tick: Callable[[], None]) -> None:
        transfer = Transfer(archive, self.intake.store, self.intake.name)
        if not self.dry_run:
            for _ in transfer.run(archive.last_time):
                tick()
            self.intake.rules()
            if archive.last_time:
                self.intake.note_queued(archive.last_time, needs_reading=archive.has_unread_text)
        self.loader.counts.update(
            added=archive.episodes - transfer.skipped, skipped=transfer.skipped
        )
        self.loader.spaces.add(self.intake.name)

    def _load_rows(self, name: str, items: Iterable[Item], total: int) -> None:
        self.loader.load(name, items, lambda: self.progress(self.loader.counts["read"], total))
        self.loader.flush()
        self.progress(total, total)
