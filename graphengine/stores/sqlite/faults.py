"""SQLite's failures, as errors that name the cause and the fix."""

import sqlite3

from graphengine.errors import (
    GraphEngineError,
    InputError,
    LimitError,
    StoreError,
    StoreFormatError,
    StoreUnavailableError,
)

FAULTS = (sqlite3.Error, UnicodeEncodeError, OverflowError)


def not_ours(path: str) -> StoreFormatError:
    return StoreFormatError(
        f"{path} is not a graphengine store, and was left as it is. Give the path of a store, "
        "or of a file that does not exist yet."
    )


def read_only(path: str) -> StoreError:
    return StoreError(f"{path} is read-only. Allow writing to the file and its folder, or copy it.")


def locked(path: str) -> StoreUnavailableError:
    return StoreUnavailableError(
        f"{path} is locked by another program. Try again when that one has finished."
    )


def primary_code(fault: BaseException) -> int:
    return getattr(fault, "sqlite_errorcode", 0) & 0xFF


def explained(fault: BaseException, path: str) -> GraphEngineError:
    if isinstance(fault, UnicodeEncodeError):
        return InputError(
            "The text holds half of a surrogate pair, which is not valid Unicode. "
            "Decode it again, with errors='replace'."
        )
    if isinstance(fault, OverflowError):
        return LimitError(f"A number is too large to store ({fault}). Keep it within 64 bits.")
    match primary_code(fault):
        case sqlite3.SQLITE_NOTADB:
            return not_ours(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
            return locked(path)
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return read_only(path)
        case sqlite3.SQLITE_FULL:
            return StoreError(f"The disk is full, so {path} was not changed. Free some space.")
        case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN:
            return StoreError(
                f"{path} cannot be read or written ({fault}). Check that its disk is not full, "
                "and that you may write to its folder."
            )
        case sqlite3.SQLITE_CORRUPT:
            return StoreError(f"{path} is damaged ({fault}). Restore it from a backup.")
    return StoreError(f"SQLite failed on {path}: {fault}.")
