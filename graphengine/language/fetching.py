"""Where fetched models are kept, and how the user is told about a fetch."""

import os
import sys
from pathlib import Path


def cache_folder() -> Path:
    """`GRAPHENGINE_CACHE`, or else a folder in the user's cache. It may not exist yet."""
    if chosen := os.environ.get("GRAPHENGINE_CACHE"):
        return Path(chosen).expanduser()
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    default = "Library/Caches" if sys.platform == "darwin" else ".cache"
    return (Path(base) if base else Path.home() / default) / "graphengine"


def announce(message: str) -> None:
    """Tell the user on stderr, which keeps stdout free for results."""
    print(f"graphengine: {message}", file=sys.stderr, flush=True)
