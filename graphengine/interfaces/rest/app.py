"""The application: routes, probes, and one shape for every error."""

import warnings
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from graphengine.errors import GraphEngineError, InputError, LimitError
from graphengine.interfaces.rest import reading, writing
from graphengine.interfaces.rest.metrics import Metrics
from graphengine.interfaces.rest.responses import Health, Refusal
from graphengine.interfaces.rest.spaces import Caller
from graphengine.interfaces.service.access import forbidden
from graphengine.interfaces.service.guard import Guard, check_keys, error_response
from graphengine.interfaces.service.policy import Policy
from graphengine.interfaces.service.queues import Queues, backlog
from graphengine.interfaces.service.refusals import RefusalError
from graphengine.memory import Memory

_OPEN_PATHS = ("/healthz", "/readyz", "/docs", "/openapi.json")
_operations = APIRouter(tags=["Operate"])


def create_app(memory: Memory, policy: Policy) -> ASGIApp:
    # FastAPI hides this harmless warning itself, but not for bodies that are built on first use.
    warnings.filterwarnings("ignore", "The 'alias' attribute with value 'body'")
    app = FastAPI(
        title="graphengine",
        summary="A memory that knows when things were true, and when it learned them.",
        version=version("graphengine"),
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": {"model": Refusal, "description": "Refused, with the cause and the fix"},
            "503": {"model": Refusal, "description": "The store or a model is unavailable"},
        },
        exception_handlers={
            GraphEngineError: _refused,
            RequestValidationError: _invalid,
            HTTPException: _unrouted,
            Exception: _refused,
        },
    )
    app.state.memory, app.state.policy = memory, policy
    app.state.queues = Queues(memory, policy.max_queue)
    app.state.metrics = Metrics(app.state.queues)
    for router in (writing.router, reading.router, _operations):
        app.include_router(router)
    return Guard(app, policy, _OPEN_PATHS, app.state.metrics.observe)


@_operations.get("/healthz")
async def health() -> Health:
    """The process is up."""
    return Health()


@_operations.get("/readyz")
def readiness(request: Request) -> Health:
    """The store answers, and the keys can be read."""
    check_keys(request.app.state.policy)
    try:
        backlog(request.app.state.memory)
    except GraphEngineError as error:
        # This route needs no key, and the store's own message names its address.
        raise RefusalError(503, "store_unavailable", "The store does not answer.", 1) from error
    return Health()


@_operations.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request, caller: Caller) -> Response:
    """For Prometheus. It covers every space, so it needs a key that was created with --metrics."""
    if not caller.metrics:
        raise forbidden("This key may not read metrics. Use one that was created with --metrics.")
    text = generate_latest(request.app.state.metrics.registry)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def _refused(request: Request, error: Exception) -> Response:
    return error_response(request.scope, error)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    faults = error.errors()
    if faults[0]["type"] == "json_invalid" or isinstance(error.body, bytes):
        message = "The body must be JSON, sent with `Content-Type: application/json`."
        return error_response(request.scope, InputError(message))
    causes = "; ".join(
        f"{'.'.join(map(str, fault['loc'])):.100}: {fault['msg'].removeprefix('Value error, ')}"
        for fault in faults[:5]
    )
    kind = LimitError if faults[0]["type"].endswith("too_long") else InputError
    return error_response(request.scope, kind(f"{causes}. /docs describes each field."))


async def _unrouted(request: Request, error: HTTPException) -> Response:
    code, fix = {
        404: ("no_route", "/docs lists the routes. Write a slash in a name as %2F."),
        405: ("no_route", "/docs lists each route's methods."),
    }.get(error.status_code, ("invalid_input", "Send JSON, in UTF-8."))
    refusal = RefusalError(error.status_code, code, f"{error.detail}. {fix}")
    response = error_response(request.scope, refusal)
    response.headers.update(error.headers or {})
    return response
