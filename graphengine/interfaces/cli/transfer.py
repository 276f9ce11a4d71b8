"""Commands that move data in and out: import, export and copy."""

import io
import os
import sys
import tempfile
from argparse import ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from graphengine.errors import InputError
from graphengine.interfaces.cli import options
from graphengine.interfaces.cli.opening import is_missing, open_memory, open_to_read
from graphengine.interfaces.cli.options import Commands, add_command, given
from graphengine.interfaces.cli.output import counted, one_line, report, say
from graphengine.interfaces.cli.progress import drain, progress_bar, report_failures

if TYPE_CHECKING:
    from graphengine.importers.report import ImportReport

_FORMATS = "chatgpt, claude, slack, whatsapp, telegram, mail, text, csv, json or archive"
_UNREAD_SHOWN = 5


def register(commands: Commands) -> None:
    summary = "bring in chats, mail, documents, tables, an archive or a Graphiti database"
    flags = options.dry_run, options.no_wait, options.models
    load = add_command(commands, "import", _import, summary, *flags)
    load.add_argument("source", help="a file, a folder, a zip, or a Graphiti database's URL")
    load.add_argument("--format", metavar="NAME", help=f"{_FORMATS} (default: work it out)")
    load.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column that holds a field, as in subject=Employee; may be repeated",
    )
    load.add_argument("--date-order", choices=("dmy", "mdy", "ymd"), help="for dates like 03/04/25")
    load.add_argument("--encoding", metavar="NAME", help="such as cp1251 (default: work it out)")

    summary = "write a lossless archive, or the graph at a moment"
    export = add_command(commands, "export", _export, summary, options.as_of, options.known_at)
    export.add_argument(
        "target", nargs="?", default="-", help="a .jsonl, .csv or .graphml file (default: stdout)"
    )
    export.add_argument("--format", metavar="NAME", help="archive, csv or graphml")
    export.add_argument("--about", metavar="NAME", help="only what is held about this person")

    summary = "copy every space, or just --space, from one store into another"
    copy = add_command(commands, "copy", _copy, summary)
    copy.set_defaults(space=None)
    copy.add_argument("source", help="a file, or a Neo4j URL")
    copy.add_argument("target", help="a file, or a Neo4j URL")
    copy.add_argument("--to", metavar="NAME", help="another name for --space in the target")


def _column(text: str) -> tuple[str, str]:
    field, is_pair, name = text.partition("=")
    if not is_pair:
        raise ArgumentTypeError("expected FIELD=NAME, such as subject=Employee")
    return field, name


def _import(args: Namespace) -> int:
    if is_missing(args.source):
        raise InputError(f"{args.source} does not exist. Check the path.")
    if args.dry_run and is_missing(args.db):
        # A dry run leaves nothing behind, not even an empty database.
        with tempfile.TemporaryDirectory() as folder:
            return _run_import(Namespace(**vars(args) | {"db": os.path.join(folder, "empty.db")}))
    return _run_import(args)


def _run_import(args: Namespace) -> int:
    waits = not (args.no_wait or args.dry_run)
    choices = given(args, "format dry_run date_order encoding")
    with open_memory(args, create=True, worker=waits) as memory:
        with progress_bar("Importing") as update:
            result = memory.import_from(
                args.source, columns=dict(args.column), progress=update, **choices
            )
        # What was added is durable, so it is reported whatever becomes of the wait.
        _explain(result)
        report(args, result, _summary(result))
        sys.stdout.flush()
        spaces = result.spaces if waits else ()
        failures = [report_failures(drain(memory.in_space(space))) for space in spaces]
    return 1 if result.rejected or any(failures) else 0


def _explain(result: "ImportReport") -> None:
    for line in (*result.problems, *result.notes):
        say(str(line))
    if unlisted := result.rejected - len(result.problems):
        say(f"{unlisted:,} more were rejected.")
    if result.unread:
        names = ", ".join(os.path.basename(name) for name in result.unread[:_UNREAD_SHOWN])
        more = " and more; --json lists them" if len(result.unread) > _UNREAD_SHOWN else ""
        say(f"Left out {counted(len(result.unread), 'file')} of other kinds: {names}{more}.")


def _summary(result: "ImportReport") -> str:
    text = (
        f"{'Would add' if result.dry_run else 'Added'} {result.added:,}, "
        f"skipped {result.skipped:,} already there, rejected {result.rejected:,} "
        f"({', '.join(result.formats) or 'nothing read'})."
    )
    if result.ignored:
        text += f" Left out {counted(result.ignored, 'record')}: notices, media, retries and such."
    if len(result.spaces) > 1:
        text += f" Spaces: {one_line(', '.join(result.spaces))}."
    return text


def _export(args: Namespace) -> None:
    from graphengine.exporters.files import format_of

    is_stdout = args.target == "-"
    if is_stdout and args.json:
        raise InputError("With --json, stdout holds the summary. Name a file to export to.")
    if is_stdout and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    is_archive = format_of(args.format, args.target) == "archive"
    # An archive carries the queue along, so it is never behind.
    with open_memory(args) if is_archive and not args.about else open_to_read(args) as memory:
        target = sys.stdout if is_stdout else args.target
        count = memory.export(target, **given(args, "format about as_of known_at"))
        if not is_stdout:
            noun = "fact" if not is_archive else "record" if args.about else "episode"
            result = {"file": args.target, "exported": count}
            report(args, result, f"Wrote {counted(count, noun)} to {args.target}.")


def _copy(args: Namespace) -> None:
    from graphengine.transfer import copy

    if args.to is not None and args.space is None:
        raise InputError("--to renames one space. Say which with --space.")
    spaces = None if args.space is None else {args.space: args.to or args.space}
    with progress_bar("Copying") as update:
        copied = copy(args.source, args.target, spaces=spaces, progress=update)
    lines = [
        f"{one_line(name)}: copied {counted(added, 'episode')}, {skipped:,} already there."
        for name, (added, skipped) in copied.items()
    ]
    result = {name: counts._asdict() for name, counts in copied.items()}
    report(args, result, "\n".join(lines) or "The source has no spaces.")
