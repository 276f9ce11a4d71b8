"""The public `copy`."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing

from graphengine.errors import InputError
from graphengine.importers.copying import Copied, copy_spaces
from graphengine.session import checked_location
from graphengine.stores import open_store


def copy(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    spaces: Iterable[str] | Mapping[str, str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Copied]:
    """Copy spaces (all by default; a mapping renames them) into empty ones in another store."""
    if spaces is not None and not isinstance(spaces, Mapping):
        spaces = {name: name for name in ([spaces] if isinstance(spaces, str) else spaces)}
    source, target = checked_location(source), checked_location(target)
    if "://" not in source and not os.path.exists(os.path.expanduser(source)):
        raise InputError(f"There is no store at {source} to copy from. Check the path.")
    with closing(open_store(source)) as origin, closing(open_store(target)) as destination:
        return copy_spaces(origin, destination, spaces, progress)
