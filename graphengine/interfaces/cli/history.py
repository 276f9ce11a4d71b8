"""Commands that read the record: episodes, episode, changes and explain."""

import json
from argparse import Namespace
from collections.abc import Sequence
from typing import get_args

from graphengine.interfaces import wording
from graphengine.interfaces.cli import layout
from graphengine.interfaces.cli.opening import open_memory, open_to_read
from graphengine.interfaces.cli.options import Commands, add_command, given, known_at, page
from graphengine.interfaces.cli.output import report, safe
from graphengine.model.episodes import Episode, Role
from graphengine.retrieve.history import Axis, Change, Explanation


def register(commands: Commands) -> None:
    episodes = add_command(commands, "episodes", _episodes, "list what was said", known_at, page)
    episodes.add_argument("--thread", metavar="NAME", help="only this thread")
    episodes.add_argument("--speaker", metavar="NAME", help="only this speaker")
    episodes.add_argument("--role", choices=get_args(Role), help="only this role")
    episodes.add_argument("--source", metavar="KEY", help="only the versions of this document")
    episodes.add_argument("--since", metavar="TIME", help="said from then on")
    episodes.add_argument("--until", metavar="TIME", help="said up to and including then")
    episodes.add_argument("--newest-first", action="store_true", help="reverse the order")

    episode = add_command(commands, "episode", _episode, "show one episode in full")
    episode.add_argument("episode_id")

    summary = "list what was learned, or what began and ended"
    changes = add_command(commands, "changes", _changes, summary, known_at, page)
    changes.add_argument("since", help="a time, such as 2025-03 or yesterday")
    changes.add_argument("until", nargs="?", help="the last time to include")
    changes.add_argument(
        "--axis",
        choices=get_args(Axis),
        help="system: what was learned (the default); valid: what began and ended",
    )

    summary = "show why a fact is believed, and what ended it"
    add_command(commands, "explain", _explain, summary, known_at).add_argument("fact_id")


def _episodes(args: Namespace) -> None:
    def show(rows: Sequence[Episode]) -> None:
        for one in rows:
            who = wording.speaker(one.speaker, one.role) if one.kind == "text" else one.kind
            origin = wording.moment(one.at), who, one.thread or "", one.id
            layout.quotation(origin, wording.excerpt(one.text) or wording.ERASED)

    with open_memory(args) as memory:
        flags = given(args, "thread speaker role source since until known_at limit offset")
        found = memory.episodes(newest_first=args.newest_first, **flags)
        report(args, found, show if found else "No episodes.")


def _episode(args: Namespace) -> None:
    def show(one: Episode) -> None:
        layout.fields(
            [
                ("Id", one.id),
                ("Kind", one.kind),
                ("Said", one.at.isoformat()),
                ("Recorded", one.recorded_at.isoformat()),
                ("Speaker", wording.speaker(one.speaker, one.role)),
                ("Speaker's key", one.speaker_id),
                ("Thread", one.thread and f"{one.thread}, number {one.seq}"),
                ("Source", one.source),
                ("Metadata", json.dumps(one.metadata, ensure_ascii=False) if one.metadata else ""),
            ]
        )
        print(f"\n{safe(one.text) or wording.ERASED}")

    with open_memory(args) as memory:
        report(args, memory.episode(args.episode_id), show)


def _changes(args: Namespace) -> None:
    def when(change: Change) -> str:
        bound = {"started": wording.start, "ended": wording.end}.get(change.kind)
        return bound(change.fact) if bound else wording.system_time(change.at)

    def show(rows: Sequence[Change]) -> None:
        cells = ((when(one), one.kind, one.fact.text, one.fact.id) for one in rows)
        layout.table(("When", "Change", "Fact", "Id"), cells)

    with open_to_read(args) as memory:
        found = memory.changes(**given(args, "since until axis known_at limit offset"))
        report(args, found, show if found else "No changes.")


def _explain(args: Namespace) -> None:
    with open_to_read(args) as memory:
        report(args, memory.explain(args.fact_id, known_at=args.known_at), _show_explanation)


def _show_explanation(why: Explanation) -> None:
    layout.line(why.fact.text, "bold")
    if why.fact.expired_at:
        print(f"No longer believed, since {wording.system_time(why.fact.expired_at)}.")
    print()
    layout.table(
        ("Learned", "From", "To"),
        (
            (wording.system_time(one.recorded_at), wording.start(one), wording.end(one))
            for one in why.versions
        ),
    )
    for title, sources in (
        ("Supported by", why.supported_by),
        ("Ended by", why.ended_by),
        ("Retracted by", why.retracted_by),
        ("Chosen over", why.outranked),
    ):
        if sources:
            layout.heading(title)
        for source in sources:
            origin = wording.moment(source.at), source.author, source.episode_id
            layout.quotation(origin, source.quote or wording.ERASED)
