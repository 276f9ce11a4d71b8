"""Commands that record something: add, add-fact, retract, merge and unmerge."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import get_args

from graphengine.errors import InputError, LimitError
from graphengine.interfaces.cli import options
from graphengine.interfaces.cli.opening import is_missing, open_memory
from graphengine.interfaces.cli.options import Commands, add_command, given
from graphengine.interfaces.cli.output import report
from graphengine.interfaces.cli.progress import drain, report_failures
from graphengine.memory import Memory
from graphengine.model.episodes import MAX_EPISODE_BYTES, Role


def register(commands: Commands) -> None:
    flags = _episode_flags, options.no_wait, options.models
    add = add_command(commands, "add", _add, "store what someone said, and read it", *flags)
    add.add_argument("text", nargs="?", default="-", help="the text (default: read stdin)")
    add.add_argument("--speaker", metavar="NAME", help="who said it (default: user)")
    add.add_argument("--speaker-id", metavar="KEY", help="your own key for the speaker")
    add.add_argument("--role", choices=get_args(Role), help="default: user")
    add.add_argument("--thread", metavar="NAME", help="the conversation that it belongs to")
    add.add_argument("--seq", type=int, metavar="N", help="its place in the thread")
    add.add_argument("--source", metavar="KEY", help="the document that it is a new version of")

    fact = add_command(commands, "add-fact", _add_fact, "store a structured fact", *flags)
    for name in ("subject", "relation", "object"):
        fact.add_argument(name)
    fact.add_argument("--valid-at", metavar="TIME", help="when it became true")
    fact.add_argument("--invalid-at", metavar="TIME", help="when it stopped being true")
    fact.add_argument("--subject-key", metavar="KEY", help="your own key for the subject")
    fact.add_argument("--object-key", metavar="KEY", help="your own key for the object")

    retract = add_command(commands, "retract", _retract, "record that a fact was never true")
    retract.add_argument("fact_id")
    merge = add_command(commands, "merge", _merge, "make two entities one")
    merge.add_argument("entity", help="a name or an id")
    merge.add_argument("into", help="the entity whose name is kept")
    unmerge = add_command(commands, "unmerge", _unmerge, "part a name from its entity")
    unmerge.add_argument("name")


def _episode_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--at", metavar="TIME", help="when it was said (default: now)")
    parser.add_argument("--id", help="the episode's id: adding it again changes nothing")
    parser.add_argument(
        "--metadata", type=options.json_object, metavar="JSON", help="an object to keep with it"
    )


def _add(args: Namespace) -> int:
    text = _standard_input() if args.text == "-" else args.text
    fields = given(args, "at speaker speaker_id role thread seq id metadata source")
    return _store(args, lambda memory: memory.add(text, **fields))


def _add_fact(args: Namespace) -> int:
    names = "subject relation object valid_at invalid_at at id metadata subject_key object_key"
    return _store(args, lambda memory: memory.add_fact(**given(args, names)))


def _store(args: Namespace, add: Callable[[Memory], str]) -> int:
    if is_missing(args.db):
        # Bad input must not leave a new, empty file behind.
        with open_memory(Namespace(**vars(args) | {"db": ":memory:"}), create=True) as trial:
            add(trial)
    with open_memory(args, create=True, worker=not args.no_wait) as memory:
        episode_id = add(memory)
        # The episode is durable, so its id is printed whatever becomes of the wait.
        report(args, {"id": episode_id}, episode_id)
        return 0 if args.no_wait else report_failures(drain(memory), [episode_id])


def _standard_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Give the text as an argument, or pipe it in.")
    data = sys.stdin.buffer.read(MAX_EPISODE_BYTES + 1)
    if len(data) > MAX_EPISODE_BYTES:
        raise LimitError(f"The text is over the limit of {MAX_EPISODE_BYTES:,} bytes. Split it.")
    try:
        return data.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError(
            "The text is not UTF-8. Convert it, or use `graphengine import --encoding`."
        ) from None


def _retract(args: Namespace) -> None:
    with open_memory(args) as memory:
        _report_edit(args, memory.retract(args.fact_id), f"Retracted {args.fact_id}")


def _merge(args: Namespace) -> None:
    with open_memory(args) as memory:
        episode_id = memory.merge(args.entity, args.into)
        _report_edit(args, episode_id, f"Merged {args.entity} into {args.into}")


def _unmerge(args: Namespace) -> None:
    with open_memory(args) as memory:
        _report_edit(args, memory.unmerge(args.name), f"{args.name} is now an entity of its own")


def _report_edit(args: Namespace, episode_id: str, summary: str) -> None:
    report(args, {"id": episode_id}, f"{summary} (episode {episode_id}).")
