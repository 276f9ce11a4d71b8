"""Why a server turns a request down, and how each error looks over HTTP."""

from graphengine import errors


class RefusalError(errors.GraphEngineError):
    """`code` is the stable name that clients may match on."""

    def __init__(self, status: int, code: str, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after

    @property
    def headers(self) -> dict[str, str]:
        if self.status == 401:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.retry_after)} if self.retry_after else {}


# The status, the code, and the seconds after which trying again may work.
_KINDS: dict[type[Exception], tuple[int, str, int]] = {
    errors.InputError: (422, "invalid_input", 0),
    errors.LimitError: (413, "too_large", 0),
    errors.ConflictError: (409, "conflict", 0),
    errors.AmbiguousNameError: (409, "ambiguous_name", 0),
    errors.NotFoundError: (404, "not_found", 0),
    errors.WaitTimeoutError: (409, "still_queued", 1),
    errors.EmbedderMismatchError: (409, "embedder_mismatch", 0),
    errors.ModelError: (503, "model_unavailable", 5),
    errors.StoreUnavailableError: (503, "store_unavailable", 1),
    errors.StoreError: (500, "store_error", 0),
}


def refusal_for(error: Exception) -> RefusalError:
    if isinstance(error, RefusalError):
        return error
    for kind in type(error).__mro__:
        if kind in _KINDS:
            status, code, retry_after = _KINDS[kind]
            return RefusalError(status, code, str(error), retry_after)
    message = "The server failed. Its log has the place, under this response's X-Request-Id."
    return RefusalError(500, "internal_error", message)
