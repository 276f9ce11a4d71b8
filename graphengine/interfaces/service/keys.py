"""API keys, in a JSON Lines file that holds only their hashes.

The file is only ever appended to, and a key's last line counts. So commands need no lock, and a
container that mounts just this file still sees each change.
"""

import hashlib
import os
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from graphengine.errors import InputError, NotFoundError
from graphengine.ingest.inputs import checked_text
from graphengine.interfaces.service.access import Grant
from graphengine.model.base import Record


class Key(Record):
    """`spaces` of `None` means every space."""

    id: str
    name: str
    spaces: tuple[str, ...] | None
    write: bool
    metrics: bool
    created_at: datetime
    revoked_at: datetime | None = None
    sha256: str


class KeyFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self._cached: tuple[object, dict[str, Grant]] = (None, {})

    def keys(self) -> list[Key]:
        """Revoked ones too, oldest first. A file that does not exist yet has none."""
        try:
            lines = self.path.read_bytes().splitlines()
        except FileNotFoundError:
            return []
        except OSError as error:
            raise self._unusable(error) from None
        latest = {}
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    key = Key.model_validate_json(line)
                except ValidationError:
                    # Skipping it could bring a revoked key back.
                    raise InputError(
                        f"Line {number} of {self.path} is not a key. Repair or remove that line, "
                        "or name the right file with --keys."
                    ) from None
                latest[key.id] = key
        return list(latest.values())

    def create(
        self,
        spaces: Sequence[str] | None,
        *,
        write: bool = False,
        metrics: bool = False,
        name: str = "",
    ) -> tuple[Key, str]:
        """The key, and its secret, which is kept nowhere."""
        self.keys()  # Never append to a file that holds something else.
        if spaces is not None:
            spaces = [checked_text(space, "space's name") for space in dict.fromkeys(spaces)]
        key_id = secrets.token_hex(6)
        secret = f"ge_{key_id}_{secrets.token_urlsafe(32)}"
        key = Key(
            id=key_id,
            name=checked_text(name, "key's name"),
            spaces=None if spaces is None else tuple(spaces),
            write=write,
            metrics=metrics,
            created_at=datetime.now(UTC),
            sha256=_hashed(secret),
        )
        self._append(key)
        return key, secret

    def revoke(self, key_id: str) -> Key:
        """By its id, or by its secret, which is all that one has of a leaked key."""
        for key in self.keys():
            if key.id == key_id or key.sha256 == _hashed(key_id):
                if key.revoked_at is None:
                    key = key.model_copy(update={"revoked_at": datetime.now(UTC)})
                    self._append(key)
                return key
        raise NotFoundError(f"{self.path} has no such key. `graphengine keys list` gives the ids.")

    def grants(self) -> dict[str, Grant]:
        """Those of the live keys, by hash. The file is read again whenever it has changed."""
        try:
            found = self.path.stat()
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise self._unusable(error) from None
        stamp = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        if stamp != self._cached[0]:
            live = {key.sha256: _grant(key) for key in self.keys() if key.revoked_at is None}
            self._cached = stamp, live
        return self._cached[1]

    def grant_for(self, secret: str) -> Grant | None:
        return self.grants().get(_hashed(secret))

    def _append(self, key: Key) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(self.path, "a+b", buffering=0, opener=_private) as file:
                file.seek(max(file.tell() - 1, 0))
                gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(gap + key.model_dump_json().encode() + b"\n")
                os.fsync(file.fileno())
        except OSError as error:
            raise self._unusable(error) from None

    def _unusable(self, error: OSError) -> InputError:
        return InputError(
            f"Cannot use the key file {self.path} ({error.strerror}). "
            "Check the path and its permissions."
        )


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _hashed(secret: str) -> str:
    # A secret is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _grant(key: Key) -> Grant:
    spaces = None if key.spaces is None else frozenset(key.spaces)
    return Grant(key.id, spaces, key.write, key.metrics)
