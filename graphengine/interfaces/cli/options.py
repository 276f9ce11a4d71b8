"""How a command is declared, and the flags that several commands share."""

import argparse
import json
import os
from collections.abc import Callable
from typing import Any, Protocol

Run = Callable[[argparse.Namespace], int | None]
Flags = Callable[[argparse.ArgumentParser], None]
DEFAULT_DB = "graphengine.db"


class Commands(Protocol):
    def add_parser(self, name: str, **options: Any) -> argparse.ArgumentParser: ...


def add_command(
    commands: Commands, name: str, run: Run, summary: str, *shared: Flags, is_service: bool = False
) -> argparse.ArgumentParser:
    """A command with the flags that all take, and the `shared` ones. `run` gives its exit status.

    A service runs until it is stopped, so its worker's faults are printed as they happen.
    """
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = commands.add_parser(name, help=summary, description=description)
    parser.set_defaults(run=run, is_service=is_service)
    common = parser.add_argument_group("common options")
    setting(common, "--db", "FILE|URL", "a file, or a Neo4j URL", DEFAULT_DB)
    setting(common, "--space", "NAME", "the space to use", "default")
    setting(common, "--timezone", "ZONE", "the space's time zone, such as Europe/Oslo")
    setting(common, "--relations", "FILE", "a TOML file of your own relations")
    common.add_argument("--json", action="store_true", help="print JSON, and nothing else")
    for add_flags in shared:
        add_flags(parser)
    return parser


def setting(
    parser: argparse._ActionsContainer,
    flag: str,
    metavar: str,
    summary: str,
    default: str | None = None,
) -> None:
    """A flag that a GRAPHENGINE_ variable of the same name can also set."""
    variable = f"GRAPHENGINE_{flag[2:].upper().replace('-', '_')}"
    # Help never shows the variable's value, which may hold a password.
    origin = f"${variable}" if default is None else f"${variable}, or {default}"
    value = os.environ.get(variable) or default
    parser.add_argument(flag, metavar=metavar, default=value, help=f"{summary} ({origin})")


def embedder(parser: argparse.ArgumentParser) -> None:
    setting(parser, "--embedder", "NAME", "'multilingual', or a sentence-transformers model")


def models(parser: argparse.ArgumentParser) -> None:
    """For commands that read queued episodes."""
    embedder(parser)
    setting(parser, "--llm-url", "URL", "extract with an LLM at this OpenAI-compatible endpoint")
    setting(parser, "--llm-model", "NAME", "its model; a key goes in $GRAPHENGINE_LLM_API_KEY")


def no_wait(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-wait", action="store_true", help="only queue: see `flush`, `worker`")


def dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would happen, only")


def as_of(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--as-of", metavar="TIME", help="what was true then (default: now)")


def known_at(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--known-at", metavar="TIME", help="what was known then (default: all)")


def now(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--now", metavar="TIME", help="take this as the present")


def page(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", help="at most N rows")
    parser.add_argument("--offset", type=int, metavar="N", help="skip the first N rows")


def json_object(text: str) -> dict[str, Any]:
    """The type of a flag whose value is a JSON object."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError('expected a JSON object, such as \'{"topic": "travel"}\'')
    return value


def given(args: argparse.Namespace, names: str) -> dict[str, Any]:
    """Those of the named flags that were given, as keywords: the library has the defaults."""
    return {name: value for name in names.split() if (value := getattr(args, name)) is not None}
