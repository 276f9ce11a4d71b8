"""Progress bars on stderr, shown only at a terminal."""

import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress

from graphengine.errors import GraphEngineError
from graphengine.interfaces.cli.output import counted, say
from graphengine.memory import Memory
from graphengine.retrieve.listing import Status

_POLL_SECONDS = 0.5


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how much is done, and the total. The bar goes at the end."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def drain(memory: Memory, timeout: float | None = None) -> Status:
    """Wait, with a bar, until the space's queue has been read."""
    total, finished = memory.status().pending, threading.Event()
    with progress_bar(f"Reading {counted(total, 'episode')}") as update:

        def watch() -> None:
            # A fault of the store also ends the wait, which reports it.
            with suppress(GraphEngineError):
                while not finished.wait(_POLL_SECONDS):
                    if (done := total - memory.status().pending) > 0:
                        update(done, total)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            memory.flush(timeout)
        finally:
            finished.set()
            watcher.join()
    return memory.status()


def report_failures(status: Status, episode_ids: Collection[str] | None = None) -> int:
    """Say if any of those episodes, or by default any at all, failed. Gives the exit status."""
    failures = [f for f in status.failures if episode_ids is None or f.episode_id in episode_ids]
    if failures:
        say(
            f"{counted(len(failures), 'episode')} could not be read ({failures[0].cause}). "
            "The text is stored and searchable. See `graphengine status` and `graphengine retry`."
        )
    return 1 if failures else 0
