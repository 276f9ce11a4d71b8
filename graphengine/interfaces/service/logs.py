"""One JSON object a line on stderr, with none of the users' text."""

import json
import logging
import traceback
import warnings
from datetime import UTC, datetime

from graphengine.errors import EmbedderMismatchError, ModelError, StoreUnavailableError

_log = logging.getLogger("graphengine.service")
# Other libraries put requests' values into their messages.
_TRUSTED = ("graphengine", "uvicorn")


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("graphengine").handlers.clear()
    warnings.showwarning = _log_warning
    _log.setLevel(logging.INFO)


def _log_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: object = None,
    line: str | None = None,
) -> None:
    _log.warning("%s at %s:%s", category.__name__, filename, lineno)


def log_event(event: str, error: BaseException | None = None, **fields: object) -> None:
    level = logging.INFO if error is None else logging.ERROR
    _log.log(level, event, exc_info=error, extra={"fields": fields})


class JsonFormatter(logging.Formatter):
    """An exception's message may quote a user, so only its type and its frames are kept."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = _named(error)
            frames = traceback.extract_tb(error.__traceback__)
            line["frames"] = [f"{one.filename}:{one.lineno} {one.name}" for one in frames]
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] not in _TRUSTED or not isinstance(record.msg, str):
        return f"logged at {record.pathname}:{record.lineno}"
    if not record.args or not isinstance(record.args, tuple):
        return record.msg
    return record.msg % tuple(
        _named(one) if isinstance(one, BaseException) else one for one in record.args
    )


def _named(error: BaseException) -> str:
    """With its message only if that is about the set-up, which the operator has to mend."""
    if isinstance(error, ModelError | StoreUnavailableError) and not isinstance(
        error, EmbedderMismatchError
    ):
        return f"{type(error).__name__}: {error}"
    return type(error).__name__
