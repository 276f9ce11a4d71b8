"""Chooses the writer, and gives it a file that appears only once it is whole."""

import gzip
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from graphengine.errors import InputError
from graphengine.exporters.archive import write_archive
from graphengine.exporters.graph import write_csv, write_graphml
from graphengine.exporters.person import write_person
from graphengine.retrieve.view import View

Target = str | os.PathLike[str] | IO[str]
_FORMATS = {
    "archive": "archive",
    "jsonl": "archive",
    "ndjson": "archive",
    "csv": "csv",
    "graphml": "graphml",
}


def export(
    view: View, target: Target, *, format: str | None = None, about: str | None = None
) -> int:
    """Write to a path or an open text file.

    Returns how many episodes an archive holds, how many facts a CSV or GraphML file holds, or how
    many records there are about a person.
    """
    kind = format_of(format, target)
    if kind == "archive" and (view.as_of or view.known_at):
        raise InputError(
            "A JSON Lines export holds every moment. Leave out as_of and known_at, "
            "or export CSV or GraphML."
        )
    entity = None if about is None else view.someone(about)
    with opened(target, marked=kind == "csv") as out:
        if kind != "archive":
            write = write_csv if kind == "csv" else write_graphml
            return write(view, entity.id if entity else None, out)
        return write_person(view, entity, out) if entity else write_archive(view.space, out)


def format_of(name: str | None, target: Target) -> str:
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:] if path else ""
    chosen = (name or suffix or "archive").lower()
    if chosen not in _FORMATS:
        raise InputError(
            f"Cannot export as {chosen!r}. End the name in .jsonl, .csv or .graphml, "
            "or give the format: archive, csv or graphml."
        )
    return _FORMATS[chosen]


@contextmanager
def opened(target: Target, *, marked: bool) -> Iterator[IO[str]]:
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    # Excel reads a CSV as UTF-8 only if it has a byte-order mark.
    encoding = "utf-8-sig" if marked else "utf-8"
    try:
        with _replacing(Path(os.path.expanduser(target))) as raw:
            is_packed = os.fspath(target).lower().endswith(".gz")
            packed = gzip.GzipFile("", "wb", 6, raw) if is_packed else None
            out = io.TextIOWrapper(packed or raw, encoding, "backslashreplace", newline="")
            try:
                yield out
            finally:
                out.detach()
                if packed:
                    packed.close()
    except OSError as error:
        raise InputError(
            f"Cannot write {target} ({error.strerror}). Check the folder and the free space."
        ) from None


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    if path.exists():
        with path.open("rb") as existing:
            if existing.read(15) == b"SQLite format 3":
                raise InputError(f"{path} is a database. Export to another file.")
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".export-")
    try:
        with open(handle, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
