"""Run one command, and turn however it ends into an exit status and at most one line."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from graphengine.errors import GraphEngineError
from graphengine.interfaces.cli.output import say
from graphengine.interfaces.cli.parser import parse

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = _run(argv)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        if os.environ.get("GRAPHENGINE_DEBUG"):
            raise
        if isinstance(error, GraphEngineError | OSError):
            say(str(error))
        else:
            say(f"{type(error).__name__}: {error}. Set GRAPHENGINE_DEBUG=1 to see where.")
        return 1


def _run(argv: Sequence[str] | None) -> int:
    try:
        args = parse(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    log, handler = logging.getLogger("graphengine"), _Warnings(args.is_service)
    log.addHandler(handler)
    try:
        return args.run(args) or 0
    finally:
        log.removeHandler(handler)


class _Warnings(logging.Handler):
    """The background worker's warnings, without repeats."""

    def __init__(self, is_service: bool) -> None:
        super().__init__(logging.WARNING)
        self._is_service, self._last = is_service, ""

    def emit(self, record: logging.LogRecord) -> None:
        # A command that waits for the worker raises such an error itself.
        is_raised = any(isinstance(one, GraphEngineError) for one in record.args or ())
        if (self._is_service or not is_raised) and record.getMessage() != self._last:
            self._last = record.getMessage()
            say(self._last)
