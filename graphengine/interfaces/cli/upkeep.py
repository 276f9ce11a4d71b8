"""Commands that look after a database and its queue, and the one that fetches the models."""

import signal
from argparse import Namespace
from collections.abc import Callable

from graphengine.interfaces.cli import layout, options
from graphengine.interfaces.cli.opening import open_memory
from graphengine.interfaces.cli.options import Commands, add_command, models, no_wait
from graphengine.interfaces.cli.output import counted, one_line, report, say
from graphengine.interfaces.cli.progress import drain, progress_bar, report_failures
from graphengine.language.embedding import DEFAULT_MODEL, embedder_named
from graphengine.memory import Memory
from graphengine.retrieve.listing import Status


def register(commands: Commands) -> None:
    add_command(commands, "spaces", _spaces, "list the database's spaces")
    add_command(commands, "status", _status, "show a space's size, queue and failures")

    flush = add_command(commands, "flush", _flush, "read the space's queued episodes", models)
    flush.add_argument("--timeout", type=float, metavar="SECONDS", help="give up after this long")

    retry = add_command(commands, "retry", _retry, "read failed episodes again", no_wait, models)
    retry.add_argument("episode_id", nargs="?", help="default: all that failed")

    summary = "read every episode again, with today's models"
    add_command(commands, "reprocess", _reprocess, summary, no_wait, models)

    summary = "read the queues of all spaces, until stopped"
    worker = add_command(commands, "worker", _worker, summary, models, is_service=True)
    worker.add_argument("--until-idle", action="store_true", help="stop when nothing is queued")

    summary = "fetch the models now, not on first use"
    fetch = add_command(commands, "models", _models, summary, options.embedder)
    fetch.add_argument("--rerank", action="store_true", help="the reranker too")


def _spaces(args: Namespace) -> None:
    with open_memory(args) as memory:
        names = memory.spaces()
        report(args, names, "\n".join(map(one_line, names)) or "No spaces.")


def _status(args: Namespace) -> None:
    with open_memory(args) as memory:
        report(args, memory.status(), _show_status)


def _show_status(status: Status) -> None:
    counts = {name: getattr(status, name) for name in ("episodes", "facts", "pending", "failed")}
    layout.fields(
        [
            ("Space", status.space),
            ("Time zone", status.timezone),
            ("Embedder", status.embedder),
            *(
                (name.replace("_", " ").capitalize(), f"{count:,}")
                for name, count in (counts | status.usage).items()
            ),
        ]
    )
    if status.failures:
        layout.heading("Failed episodes, which `graphengine retry` reads again")
    for failure in status.failures:
        layout.quotation((failure.episode_id, counted(failure.attempts, "attempt")), failure.cause)


def _flush(args: Namespace) -> int:
    with open_memory(args, worker=True) as memory:
        status = drain(memory, args.timeout)
        report(args, status, _show_status)
        return report_failures(status)


def _retry(args: Namespace) -> int:
    return _requeue(args, lambda memory: memory.retry(args.episode_id), args.episode_id)


def _reprocess(args: Namespace) -> int:
    return _requeue(args, Memory.reprocess)


def _requeue(args: Namespace, queue: Callable[[Memory], int], only: str | None = None) -> int:
    with open_memory(args, worker=not args.no_wait) as memory:
        count = queue(memory)
        report(args, {"queued": count}, f"Queued {counted(count, 'episode')}.")
        return 0 if args.no_wait else report_failures(drain(memory), [only] if only else None)


def _worker(args: Namespace) -> int:
    # SIGTERM then acts as Ctrl-C does: it ends the wait, and closing finishes the batch.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with open_memory(args, create=True) as memory:
            return _work(args, memory)
    finally:
        signal.signal(signal.SIGTERM, before)


def _work(args: Namespace, memory: Memory) -> int:
    try:
        if not args.until_idle:
            say("Reading the queues of all spaces. Stop with Ctrl-C or SIGTERM.")
        memory.work(until_idle=args.until_idle)
    except KeyboardInterrupt:
        report(args, {"idle": False}, "Stopping after the current batch. The rest stays queued.")
        return 0
    report(args, {"idle": True}, "Nothing is queued.")
    return max((report_failures(memory.in_space(s).status()) for s in memory.spaces()), default=0)


def _models(args: Namespace) -> None:
    with progress_bar("Loading the models"):
        names = _load_models(args.embedder or DEFAULT_MODEL, args.rerank)
    report(args, names, lambda _: layout.table(("Ready", "Model"), names.items()))


def _load_models(embedder_name: str, rerank: bool) -> dict[str, str]:
    """Loading proves that what was fetched is whole. Gives each model's name, by its job."""
    from graphengine.language import reranking, spacy_model
    from graphengine.language.reader import network, reading

    spacy_model.english()
    embedder = embedder_named(embedder_name)
    embedder.embed(["ready"])
    reading.load()
    names = {"parser": spacy_model.MODEL, "embedder": embedder.name, "reader": network.BASE_MODEL}
    if rerank:
        reranking.relevance("ready", ["ready"])
        names["reranker"] = reranking.RERANKER
    return names
