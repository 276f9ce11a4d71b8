"""Moves a space's rows into an empty space, with their ids and both time axes."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from graphengine.errors import ConflictError, InputError, NotFoundError
from graphengine.exporters.archive import encode
from graphengine.exporters.snapshot import Snapshot
from graphengine.importers.entries import Progress
from graphengine.model.episodes import Chunk, Episode, Job, Vector
from graphengine.model.facts import Settings
from graphengine.stores.protocol import ROW_TYPES, Row, SpaceReader, SpaceWriter, Store, dump_all

_BATCH_ROWS, _BATCH_CHARS = 1_000, 8_000_000
# A space gains these by being opened or by working its queue, so they are nobody's own writes.
_UPKEEP = (Settings, Chunk, Vector, Job)


class Copied(NamedTuple):
    """Episodes that a copy added, and those that were there from an earlier run."""

    added: int
    skipped: int


def copy_spaces(
    source: Store,
    target: Store,
    spaces: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> dict[str, Copied]:
    """Copy each space to the name that it maps to. All are checked before any is written."""
    available = source.spaces()
    names = dict(zip(available, available, strict=True)) if spaces is None else dict(spaces)
    if missing := [name for name in names if name not in available]:
        shown = ", ".join(map(repr, available[:20])) or "none"
        raise NotFoundError(f"The source has no space {missing[0]!r}. Its spaces are: {shown}.")
    if len(set(names.values())) < len(names):
        raise InputError("Two spaces cannot be copied into one. Give each its own name.")
    snapshots = {name: Snapshot(source.space(name)) for name in names}
    transfers = {name: Transfer(snapshots[name], target, names[name]) for name in names}
    done, total = 0, sum(snapshot.episodes for snapshot in snapshots.values())
    copied = {}
    for name, transfer in transfers.items():
        for episodes in transfer.run(snapshots[name].last_time):
            if progress:
                progress(done + episodes, total)
        done += snapshots[name].episodes
        copied[names[name]] = Copied(snapshots[name].episodes - transfer.skipped, transfer.skipped)
    return copied


class Transfer:
    """Rows on their way into a space that is empty, or holds only an earlier run of the same.

    An earlier run is known by its rows: they carry system times that no other write could have.
    """

    def __init__(self, rows: Iterable[Row], store: Store, name: str) -> None:
        self._rows, self._store, self._name = rows, store, name
        self._held: dict[bytes, datetime | None] = {}
        self._is_finished = False
        self.skipped = 0
        if own := self._read_target(store.space(name)):
            self._compare(own)

    def run(self, last_time: datetime | None) -> Iterator[int]:
        """Write in batches, and after each, yield how many episodes are there."""
        if self._is_finished or last_time is None:
            return
        if not self._held:
            # Settings from merely opening the space would outrank the ones being copied.
            self._store.drop_space(self._name)
        episodes = self.skipped
        for batch in _batches(row for row in self._rows if not self._holds(row)):
            self._store.write(self._name, partial(_insert, batch, last_time))
            episodes += sum(isinstance(row, Episode) for row in batch)
            yield episodes

    def _read_target(self, space: SpaceReader) -> set[bytes]:
        own = set()
        for row in (row for kind in ROW_TYPES for row in dump_all(space, kind)):
            key = _key(row)
            self._held[key] = getattr(row, "expired_at", None)
            if not isinstance(row, _UPKEEP):
                own.add(key)
        if not own:
            self._held.clear()
        return own

    def _compare(self, own: set[bytes]) -> None:
        is_partial = False
        for row in (row for row in self._rows if not isinstance(row, _UPKEEP)):
            key = _key(row)
            own.discard(key)
            is_partial = is_partial or key not in self._held
            self.skipped += isinstance(row, Episode) and key in self._held
        if own and (is_partial or not self.skipped):
            raise ConflictError(
                f"The space {self._name!r} already holds other data. A copy or an archive goes "
                "only into an empty space: choose another name, or erase that space first."
            )
        # It has everything, and has been written to since.
        self._is_finished = bool(own)

    def _holds(self, row: Row) -> bool:
        if not self._held:
            return False
        key = _key(row)
        return key in self._held and self._held[key] == getattr(row, "expired_at", None)


def _key(row: Row) -> bytes:
    """The same wherever the row is stored, and whether or not it has expired since."""
    ((kind, fields),) = encode(row).items()
    fields |= {"space": None, "expired_at": None}
    return hashlib.blake2b(
        json.dumps([kind, fields], sort_keys=True).encode(), digest_size=12
    ).digest()


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row.text) if isinstance(row, Episode) else 0
        if len(batch) == _BATCH_ROWS or size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _insert(rows: list[Row], last_time: datetime, writer: SpaceWriter) -> None:
    writer.insert(rows)
    writer.carry_time(last_time)
