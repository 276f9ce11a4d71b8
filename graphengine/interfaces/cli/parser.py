"""The command line's grammar, gathered from one module for each group of commands."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from graphengine.interfaces.cli.output import say

# Each has `register(commands)`. All are imported on every run, so they import heavy things late.
GROUPS = (
    "demo",
    "writing",
    "asking",
    "graph",
    "history",
    "exploring",
    "transfer",
    "erasing",
    "upkeep",
    "serving",
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        say(f"{message}. See `{self.prog} --help`.")
        self.exit(2)

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        # argparse would list every command.
        if action.dest == "command" and value not in (names := action.choices or ()):
            from difflib import get_close_matches

            guesses = "".join(f" (is it {name!r}?)" for name in get_close_matches(value, names, 1))
            self.error(f"There is no command {value!r}{guesses}")
        super()._check_value(action, value)


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"graphengine {version('graphengine')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="graphengine",
        usage="graphengine COMMAND [ARGUMENTS]",
        description="A memory that knows when things were true, and when it learned them.",
        epilog="Start with `graphengine demo`. Each command has its own --help.",
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    # The padding widens the first column of the help, which argparse does not size to the names.
    commands = parser.add_subparsers(
        title="commands", dest="command", prog=parser.prog, metavar="COMMAND".ljust(14)
    )
    for group in GROUPS:
        import_module(f"{__package__}.{group}").register(commands)
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The arguments. Help, the version and usage errors end in `SystemExit`."""
    parser = build_parser()
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help()
        parser.exit()
    return args
