"""Results go to stdout, as JSON or for people. Everything else goes to stderr."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

T = TypeVar("T")
# Control codes (but tab and newline), and the marks that reorder or break a terminal's lines.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_URL_PASSWORD = re.compile(r"(://[^\s:/@]*:)\S+@")


def safe(text: str) -> str:
    """The text with whatever a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(safe(text).split())


def say(message: str) -> None:
    """One line on stderr: an error, a warning or a hint."""
    # A usage error repeats the arguments, and one may be a URL with its password.
    message = _URL_PASSWORD.sub(r"\1***@", one_line(message))
    print(f"graphengine: {message}", file=sys.stderr, flush=True)


def report(args: Namespace, result: T, show: Callable[[T], None] | str) -> None:
    """Print the result as JSON if that was asked for. Otherwise print `show`, or call it."""
    if args.json:
        print(json.dumps(result, indent=2, default=_as_json))
    elif isinstance(show, str):
        print(safe(show))
    else:
        show(result)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _as_json(record: BaseModel) -> object:
    return record.model_dump(mode="json")
