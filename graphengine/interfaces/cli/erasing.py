"""Commands that delete for good: forget and erase."""

import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from datetime import timedelta

from graphengine.errors import InputError
from graphengine.ingest.retention import Erasure
from graphengine.interfaces.cli import layout, options, showing
from graphengine.interfaces.cli.opening import open_memory
from graphengine.interfaces.cli.options import Commands, add_command, given
from graphengine.interfaces.cli.output import counted, report
from graphengine.interfaces.cli.progress import drain
from graphengine.memory import Memory

_AGE = re.compile(r"([-+]?[\d.]+) ?([a-z]+)", re.IGNORECASE)
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_SHORT_UNITS = {"h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
_MOST_FACTS_SHOWN = 50


def register(commands: Commands) -> None:
    flags = options.dry_run, options.no_wait, options.models
    summary = "erase an episode and all that relied on it"
    add_command(commands, "forget", _forget, summary, *flags).add_argument("episode_id")

    summary = "erase a thread, an entity's data, old episodes or the space"
    erase = add_command(commands, "erase", _erase, summary, *flags)
    what = erase.add_argument_group("what to erase", "An episode must meet every condition given.")
    what.add_argument("--thread", metavar="NAME", help="the episodes of this thread")
    what.add_argument("--entity", metavar="NAME", help="those said by, or about, this entity")
    what.add_argument(
        "--older-than",
        type=_age_or_time,
        metavar="AGE|TIME",
        help="those said before this: 12h, 90d, 6w, 18mo, 2y, or a date",
    )
    what.add_argument("--text-only", action="store_true", help="only their text: keep the facts")
    what.add_argument("--whole-space", action="store_true", help="the space and all that it holds")


def _age_or_time(text: str) -> timedelta | str:
    age = _AGE.fullmatch(text.strip())
    if not age:
        return text
    unit = age[2].lower()
    days = _DAYS.get(_SHORT_UNITS.get(unit, unit.removesuffix("s")))
    if days is None or not age[1].isdecimal():
        raise ArgumentTypeError(f"{text!r} is not an age such as 12h, 90d, 6w, 18mo or 2y")
    return timedelta(days=min(float(age[1]) * days, timedelta.max.days))


def _forget(args: Namespace) -> None:
    _run(args, lambda memory: memory.forget(args.episode_id, dry_run=args.dry_run))


def _erase(args: Namespace) -> None:
    conditions = given(args, "thread entity older_than")
    if args.whole_space and (conditions or args.text_only):
        raise InputError("--whole-space takes no other condition, and no --text-only.")
    if args.whole_space:
        _run(args, lambda memory: memory.erase_space(dry_run=args.dry_run))
    elif conditions:
        flags = given(args, "text_only dry_run")
        _run(args, lambda memory: memory.erase(**conditions, **flags), args.text_only)
    else:
        raise InputError("Say what to erase: --thread, --entity, --older-than or --whole-space.")


def _run(args: Namespace, erase: Callable[[Memory], Erasure], text_only: bool = False) -> None:
    """Episodes that relied on the erased ones are queued again, and read before this ends."""
    with open_memory(args) as memory:
        report(args, erase(memory), lambda erasure: _show(erasure, text_only))
        has_requeued = memory.status().pending > 0 and not args.dry_run
    if has_requeued and not args.no_wait:
        with open_memory(args, worker=True) as memory:
            drain(memory)


def _show(erasure: Erasure, text_only: bool) -> None:
    episodes = counted(len(erasure.episode_ids), "episode")
    what = f"{episodes} and {counted(len(erasure.erased), 'fact')}"
    if text_only:
        what = f"the text of {episodes}"
    print(f"Would erase {what}. Nothing was changed." if erasure.dry_run else f"Erased {what}.")
    for title, facts in (
        ("Facts that would go" if erasure.dry_run else "Facts that went", erasure.erased),
        (f"Facts that {'would be' if erasure.dry_run else 'are'} open again", erasure.reopened),
    ):
        if facts:
            layout.heading(title)
            showing.facts(facts[:_MOST_FACTS_SHOWN])
        if len(facts) > _MOST_FACTS_SHOWN:
            print(f"…and {len(facts) - _MOST_FACTS_SHOWN:,} more, which --json lists.")
