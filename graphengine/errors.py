"""Every error that the library raises. Each message names the cause and the fix.

GraphEngineError
├── InputError              the caller's value cannot be used (also a ValueError)
│   ├── LimitError          it is past a stated limit
│   ├── ConflictError       an id or a space is already taken by other content
│   └── AmbiguousNameError  a name fits several entities
├── NotFoundError           no such episode, fact or entity (also a LookupError)
├── WaitTimeoutError        queued episodes were not read in time (also a TimeoutError)
├── ModelError              a language model or an optional package cannot be had or used
│   └── EmbedderMismatchError
└── StoreError              the store refused or failed, and nothing was changed
    ├── StoreFormatError        not a graphengine store, or one from a newer release
    └── StoreUnavailableError   unreachable or locked: trying again may work
"""

from collections.abc import Iterator
from contextlib import contextmanager


class GraphEngineError(Exception):
    """The base of all of graphengine's errors."""


class InputError(GraphEngineError, ValueError):
    """The caller's value cannot be used."""


class LimitError(InputError):
    """The input is past a stated limit."""


class ConflictError(InputError):
    """An id or a space is already taken by other content."""


class AmbiguousNameError(InputError):
    """A name fits several entities. The message lists their ids."""


class NotFoundError(GraphEngineError, LookupError):
    """There is no such episode, fact or entity."""


class WaitTimeoutError(GraphEngineError, TimeoutError):
    """Queued episodes were not read in the time allowed."""


class ModelError(GraphEngineError):
    """A language model or an optional package cannot be had or used."""


class EmbedderMismatchError(ModelError):
    """The stored vectors were made by another embedder."""


class StoreError(GraphEngineError):
    """The store refused or failed, and nothing was changed."""


class StoreFormatError(StoreError):
    """This is not a graphengine store, or it is from a newer release."""


class StoreUnavailableError(StoreError):
    """The store is unreachable or locked. Trying again may work."""


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Around imports of optional packages: a missing one names the extra that brings it."""
    try:
        yield
    except ImportError as error:
        raise ModelError(
            f"This needs the `{name}` extra ({error}). "
            f'Install it with: pip install "graphengine[{name}]"'
        ) from None
