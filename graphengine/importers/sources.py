"""The files under a path, with zip and gzip files opened up, inside the stated limits."""

import gzip
import lzma
import os
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from graphengine.errors import InputError, LimitError
from graphengine.importers.decoding import check_encoding, decoded, detect_encoding

MAX_UNPACKED_BYTES = 16 * 1024**3
MAX_FILES = 500_000
MAX_PACKING_DEPTH = 2
# Chat exports pack about 10 to 1. Small files are exempt, since they cannot do harm.
MAX_PACKING_RATIO, RATIO_FREE_BYTES = 200, 64 * 1024**2
MAX_RECORD_CHARS = 128 * 1024**2

_READ_FAULTS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_Opener = Callable[[], IO[bytes]]


@dataclass
class SourceFile:
    """A file on disk or in a zip. `name` is for people, and `key` is the same in every run."""

    name: str
    key: str
    size: int
    modified: datetime | None
    opener: _Opener
    encoding: str | None = None
    neighbours: dict[PurePosixPath, "SourceFile"] = field(default_factory=dict, repr=False)
    _stream: IO[bytes] | None = None

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def position(self) -> int:
        """How many of its bytes have been read."""
        return self._stream.tell() if self._stream and not self._stream.closed else self.size

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with _reading("The file"), self.opener() as self._stream:
            yield self._stream

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Decoded, with no byte-order mark, and every kind of line end read as a line feed."""
        if self.encoding is None:
            with self.binary() as stream:
                self.encoding = detect_encoding(stream)
        with self.binary() as stream:
            try:
                text = decoded(stream, self.encoding)
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except UnicodeError as error:
                raise InputError(
                    f"The file is cut off or is not {self.encoding} text ({error}). "
                    "Name its encoding with --encoding."
                ) from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number."""
        with self.text() as stream:
            for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_CHARS), ""), 1):
                if len(line) == MAX_RECORD_CHARS:
                    raise record_too_long(number)
                yield number, line.lstrip("\ufeff")


def record_too_long(line: int) -> LimitError:
    return LimitError(
        f"The record at line {line} is past the limit of {MAX_RECORD_CHARS // 1024**2} MiB. "
        "Split it up."
    )


@contextmanager
def source_files(path: Path, encoding: str | None = None) -> Iterator[list[SourceFile]]:
    """Every file at or under the path. All limits on packing are checked before any is read."""
    codec = check_encoding(encoding) if encoding else None
    with ExitStack() as stack:
        finder = _Finder(stack)
        with _reading(str(path)):
            finder.add_path(path)
        by_path = {file.path: file for file in finder.files}
        for file in finder.files:
            file.encoding, file.neighbours = codec, by_path
        yield finder.files


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the path.") from None
    except (*_READ_FAULTS, NotImplementedError) as error:
        raise InputError(
            f"{name} cannot be read ({error}). Check its permissions, or download it again."
        ) from None


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name == "__MACOSX"


def _printable(name: str) -> str:
    """A file name as text, whatever the locale took its bytes for."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


class _Finder:
    def __init__(self, stack: ExitStack) -> None:
        self.files: list[SourceFile] = []
        self._stack = stack
        self._unpacked = 0

    def add_path(self, path: Path) -> None:
        if not path.is_dir():
            self._add_disk_file(path, named=True)
            return
        for folder, folders, names in os.walk(path, onerror=_raise):
            folders[:] = sorted(name for name in folders if not _is_hidden(name))
            for name in sorted(names):
                if not _is_hidden(name) and (file := Path(folder, name)).is_file():
                    self._add_disk_file(file, named=False)

    def _add_disk_file(self, path: Path, *, named: bool) -> None:
        status = path.stat()
        name, key = _printable(path.as_posix()), _printable(path.resolve().as_posix())
        modified = datetime.fromtimestamp(status.st_mtime, UTC)
        file = SourceFile(name, key, status.st_size, modified, partial(_open, path))
        if not path.is_file():
            # A pipe can be read only once, and most formats take two passes.
            path = self._spill(file, MAX_UNPACKED_BYTES)
            file.opener, file.size = partial(_open, path), path.stat().st_size
        if file.path.suffix.lower() == ".zip" or (named and not path.suffix and _is_zip(path)):
            self._add_zip(file, path, 1)
        else:
            self._add(file, 0)

    def _add(self, file: SourceFile, depth: int) -> None:
        suffix = file.path.suffix.lower()
        if suffix in (".zip", ".gz") and depth == MAX_PACKING_DEPTH:
            raise LimitError(
                f"{file.name} is past the limit of {MAX_PACKING_DEPTH} levels of packed files. "
                "Unpack it yourself, and import the folder."
            )
        if suffix == ".zip":
            self._add_zip(file, self._spill(file, file.size), depth + 1)
        elif suffix == ".gz":
            self._add_gzip(file, depth + 1)
        elif len(self.files) == MAX_FILES:
            raise LimitError(f"There are more than {MAX_FILES:,} files. Import them in parts.")
        else:
            self.files.append(file)

    def _add_gzip(self, file: SourceFile, depth: int) -> None:
        with _reading(file.name), file.opener() as packed:
            opener = cast(_Opener, partial(gzip.open, packed))
            inner = SourceFile(file.name[:-3], file.key[:-3], 0, file.modified, opener)
            path = self._spill(inner, self._room(file.size))
        inner.opener, inner.size = partial(_open, path), path.stat().st_size
        self._unpacked += inner.size
        self._add(inner, depth)

    def _add_zip(self, file: SourceFile, path: Path, depth: int) -> None:
        with _reading(file.name):
            archive = self._stack.enter_context(zipfile.ZipFile(path))
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        size = sum(member.file_size for member in members)
        if size > self._room(file.size):
            raise _too_big(file.name)
        self._unpacked += size
        for member in members:
            inner = member.filename.replace("\\", "/").lstrip("/")
            if inner.endswith("/") or any(map(_is_hidden, inner.split("/"))):
                continue
            if member.flag_bits & 1:
                raise InputError(f"{file.name} has a password. Unpack it, and import the folder.")
            opener = partial(archive.open, member)
            name, key = f"{file.name}/{inner}", f"{file.key}/{inner}"
            self._add(SourceFile(name, key, member.file_size, _zip_time(member), opener), depth)

    def _room(self, packed_size: int) -> int:
        by_ratio = max(packed_size * MAX_PACKING_RATIO, RATIO_FREE_BYTES - self._unpacked)
        return min(MAX_UNPACKED_BYTES - self._unpacked, by_ratio)

    def _spill(self, file: SourceFile, limit: int) -> Path:
        """Copy it to a private temporary file, which goes when the import ends."""
        path = Path(self._stack.enter_context(tempfile.TemporaryDirectory()), "unpacked")
        with _reading(file.name), file.opener() as stream, path.open("wb") as copy:
            while block := stream.read(1 << 20):
                copy.write(block)
                if copy.tell() > limit:
                    raise _too_big(file.name)
        return path


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _raise(error: OSError) -> None:
    raise error


def _is_zip(path: Path) -> bool:
    with _open(path) as stream:
        return stream.read(4) == b"PK\x03\x04"


def _zip_time(member: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*member.date_time)
    except ValueError:
        return None


def _too_big(name: str) -> LimitError:
    return LimitError(
        f"{name} unpacks past the limit of {MAX_UNPACKED_BYTES // 1024**3} GiB, or to more than "
        f"{MAX_PACKING_RATIO} times its size. If you trust it, unpack it and import the folder."
    )
