"""Commands that read the graph: facts, timeline, entities, neighbours and paths."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence

from graphengine.interfaces.cli import layout, options, showing
from graphengine.interfaces.cli.opening import open_to_read
from graphengine.interfaces.cli.options import Commands, add_command, as_of, given, known_at, page
from graphengine.interfaces.cli.output import counted, report
from graphengine.model.facts import Entity, Fact

_LISTING = "subject relation object known_at limit offset"


def register(commands: Commands) -> None:
    flags = _edge_arguments, as_of, known_at, options.now, page
    add_command(commands, "facts", _facts, "list what is true at one moment", *flags)
    flags_of_history = _edge_arguments, known_at, page
    add_command(commands, "timeline", _timeline, "list every interval, in order", *flags_of_history)

    entities = add_command(commands, "entities", _entities, "list entities", known_at, page)
    entities.add_argument("name", nargs="?", help="only those that this name could mean")
    entities.add_argument("--type", help="only those of this type, such as person")

    summary = "list the facts around an entity"
    near = add_command(commands, "neighbours", _neighbours, summary, as_of, known_at)
    near.add_argument("entity", help="a name or an id")
    near.add_argument("--hops", type=int, metavar="N", help="how far to go (default: 1)")
    near.add_argument(
        "--follow",
        action="append",
        metavar="RELATION",
        help="follow only this relation; may be repeated",
    )
    near.add_argument("--limit", type=int, metavar="N", help="at most N facts (default: 100)")

    summary = "list the chains of facts between two entities"
    paths = add_command(commands, "paths", _paths, summary, as_of, known_at)
    paths.add_argument("source", help="a name or an id")
    paths.add_argument("target", help="a name or an id")
    paths.add_argument("--max-hops", type=int, metavar="N", help="the longest chain (default: 3)")
    paths.add_argument("--limit", type=int, metavar="N", help="at most N chains (default: 10)")


def _edge_arguments(parser: ArgumentParser) -> None:
    for part in ("subject", "relation", "object"):
        parser.add_argument(part, nargs="?", default=SUPPRESS, help=f"only this {part}")
        parser.add_argument(f"--{part}", metavar="NAME", help=f"the {part}, as a flag")


def _facts(args: Namespace) -> None:
    with open_to_read(args) as memory:
        report(args, memory.facts(**given(args, f"{_LISTING} as_of now")), showing.facts)


def _timeline(args: Namespace) -> None:
    with open_to_read(args) as memory:
        report(args, memory.timeline(**given(args, _LISTING)), showing.facts)


def _entities(args: Namespace) -> None:
    def show(rows: Sequence[Entity]) -> None:
        layout.table(
            ("Name", "Type", "Also called", "Key", "Id"),
            ((e.name, e.type, ", ".join(e.aliases), e.key or "", e.id) for e in rows),
        )

    with open_to_read(args) as memory:
        found = memory.entities(**given(args, "name type known_at limit offset"))
        report(args, found, show if found else "No entities.")


def _neighbours(args: Namespace) -> None:
    with open_to_read(args) as memory:
        flags = given(args, "entity hops as_of known_at limit")
        report(args, memory.neighbours(relations=args.follow, **flags), showing.facts)


def _paths(args: Namespace) -> None:
    def show(paths: Sequence[Sequence[Fact]]) -> None:
        print(f"Found {counted(len(paths), 'path')}.")
        for path in paths:
            layout.heading(counted(len(path), "hop"))
            showing.facts(path)

    with open_to_read(args) as memory:
        flags = given(args, "source target max_hops as_of known_at limit")
        report(args, memory.paths(**flags), show)
