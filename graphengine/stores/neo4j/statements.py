"""Loads the .cypher files and puts their sections together.

Statements are made of those sections and of names in this package. Users' values only ever travel
as parameters.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
# Inside the package in a wheel, and beside it in a checkout.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"

_HEADING = re.compile(r"^// name: (\w+)$", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_REFERENCE = re.compile(r"@([a-z]+)(\.[a-z_]+)")
_GAP = re.compile(r"@([a-z]+)")


@cache
def _sections(file: str) -> dict[str, str]:
    _, *parts = _HEADING.split((FOLDER / f"{file}.cypher").read_text(encoding="utf-8"))
    return {
        name: _COMMENT.sub("", text).strip()
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    }


@lru_cache(maxsize=4096)
def cypher(name: str, /, **fillings: str | int) -> str:
    """The section `file.name`, with each `@file.name` in it expanded and each `@gap` filled."""
    file, section = name.split(".")
    text = _REFERENCE.sub(
        lambda found: cypher(found[1] + found[2], **fillings), _sections(file)[section]
    )
    return _GAP.sub(lambda found: str(fillings[found[1]]), text)
