"""Commands that take a question: ask, search, context and profile."""

from argparse import ArgumentParser, Namespace

from graphengine.interfaces.cli import layout, options, showing
from graphengine.interfaces.cli.opening import open_to_read
from graphengine.interfaces.cli.options import Commands, add_command, given
from graphengine.interfaces.cli.output import counted, report
from graphengine.interfaces.cli.progress import progress_bar
from graphengine.retrieve.answers import Answer
from graphengine.retrieve.search import SearchResult
from graphengine.retrieve.search.options import LEGS

_QUERY = "as_of known_at now speaker spaces"
_RANKING = "where rerank diversity recency"


def register(commands: Commands) -> None:
    times = options.as_of, options.known_at, options.now
    flags = *times, _query_flags, options.embedder
    ask = add_command(commands, "ask", _ask, "answer a question, with its sources", *flags)
    ask.add_argument("question")
    ask.add_argument(
        "--no-reader", dest="reader", action="store_false", help="answer from the graph alone"
    )

    summary = "find the facts and passages that fit a query"
    search = add_command(commands, "search", _search, summary, *flags, _ranking_flags)
    search.add_argument("query")
    search.add_argument("--limit", type=int, metavar="N", help="at most N of each (default: 10)")
    search.add_argument(
        "--leg", dest="legs", action="append", choices=LEGS, help="search only so; may be repeated"
    )

    summary = "print a dated, cited block for an LLM's prompt"
    context = add_command(commands, "context", _context, summary, *flags, _ranking_flags)
    context.add_argument("query")
    context.add_argument("--max-tokens", type=int, metavar="N", help="the budget (default: 1000)")

    profile = add_command(commands, "profile", _profile, "print what holds about someone", *times)
    profile.add_argument("entity", help="a name or an id")
    profile.add_argument("--max-tokens", type=int, metavar="N", help="the budget (default: 300)")


def _query_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--speaker", metavar="NAME", help='who "I" means')
    parser.add_argument(
        "--with-space",
        dest="spaces",
        action="append",
        metavar="NAME",
        help="read this space too; may be repeated",
    )


def _ranking_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--where",
        type=options.json_object,
        metavar="JSON",
        help="only episodes with this speaker, role, thread, source or metadata",
    )
    parser.add_argument("--rerank", action="store_true", help="rerank with a cross-encoder")
    parser.add_argument("--diversity", type=float, metavar="0..1", help="favour unlike passages")
    parser.add_argument("--recency", type=float, metavar="0..1", help="favour recent passages")


def _ask(args: Namespace) -> None:
    def show(answer: Answer) -> None:
        layout.line(answer.text, "bold" if answer.values else "")
        _show_sources(answer, args.space)

    with open_to_read(args) as memory:
        with progress_bar("Looking"):
            answer = memory.ask(args.question, **given(args, f"{_QUERY} reader"))
        report(args, answer, show)


def _search(args: Namespace) -> None:
    def show(found: SearchResult) -> None:
        facts, passages = counted(len(found.facts), "fact"), counted(len(found.passages), "passage")
        print(f"Found {facts} and {passages}.")
        _show_sources(found, args.space)

    with open_to_read(args) as memory:
        flags = given(args, f"{_QUERY} {_RANKING} limit legs")
        report(args, memory.search(args.query, **flags), show)


def _show_sources(found: Answer | SearchResult, space: str) -> None:
    if found.facts:
        print()
        showing.facts(found.facts)
    if found.passages:
        print()
        showing.passages(found.passages, space)


def _context(args: Namespace) -> None:
    with open_to_read(args) as memory:
        block = memory.context(args.query, **given(args, f"{_QUERY} {_RANKING} max_tokens"))
        report(args, block, block.text)


def _profile(args: Namespace) -> None:
    with open_to_read(args) as memory:
        block = memory.profile(args.entity, **given(args, "as_of known_at now max_tokens"))
        report(args, block, block.text)
