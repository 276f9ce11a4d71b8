"""The command that writes the explorer as one HTML file."""

from argparse import Namespace

from graphengine.interfaces.cli.opening import open_to_read
from graphengine.interfaces.cli.options import Commands, add_command, given
from graphengine.interfaces.cli.output import counted, report


def register(commands: Commands) -> None:
    summary = "write a timeline and a graph as one HTML file"
    parser = add_command(commands, "explore", _explore, summary)
    parser.add_argument("entity", nargs="?", help="a name or an id (default: a well-connected one)")
    parser.add_argument(
        "-o", "--output", metavar="FILE", default="explorer.html", help="(default: %(default)s)"
    )
    parser.add_argument("--as-of", metavar="TIME", help="where the 'true at' slider starts")
    parser.add_argument("--known-at", metavar="TIME", help="where the 'known at' slider starts")
    parser.add_argument("--hops", type=int, metavar="N", help="how far to go (default: 2)")
    parser.add_argument("--limit", type=int, metavar="N", help="at most N facts (default: 100)")


def _explore(args: Namespace) -> None:
    from graphengine.interfaces.notebook.explorer import explore

    with open_to_read(args) as memory:
        explorer = explore(memory, **given(args, "entity as_of known_at hops limit"))
        explorer.save(args.output)
        message = f"Wrote {counted(explorer.facts, 'fact')} to {args.output}. Open it in a browser."
        report(args, {"file": args.output, "facts": explorer.facts}, message)
