"""The checks that every HTTP request passes before an application sees it, and its log line."""

import asyncio
import json
import time
import uuid
from collections.abc import Callable, Collection
from http import HTTPMethod
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphengine.errors import InputError, LimitError
from graphengine.interfaces.service.access import Grant, forbidden
from graphengine.interfaces.service.logs import log_event
from graphengine.interfaces.service.policy import Policy, is_loopback
from graphengine.interfaces.service.rates import RateLimiter
from graphengine.interfaces.service.refusals import RefusalError, refusal_for

# Takes the method, the route's template, the status and the seconds taken.
Observer = Callable[[str, str, int, float], None]
_GRANT, _FAULT = "graphengine.grant", "graphengine.fault"
_METHODS = frozenset(HTTPMethod)


def grant_of(request: Request) -> Grant:
    grant: Grant = request.scope[_GRANT]
    return grant


def error_response(scope: Scope, error: Exception) -> Response:
    refusal = refusal_for(error)
    scope[_FAULT] = refusal.code, error if refusal.status >= 500 else None
    body = json.dumps({"error": {"code": refusal.code, "message": str(refusal)}})
    return Response(body, refusal.status, refusal.headers, "application/json")


def check_keys(policy: Policy) -> None:
    """A key file that cannot be read lets nobody in. Callers are not told where it is."""
    try:
        if policy.keys:
            policy.keys.grants()
    except InputError:
        message = "The server cannot read its keys. `graphengine keys list` shows its operator why."
        raise RefusalError(503, "keys_unavailable", message, 5) from None


class Guard:
    """`open_paths` need no key, and do not count towards the rate limit."""

    def __init__(
        self,
        app: ASGIApp,
        policy: Policy,
        open_paths: Collection[str] = (),
        observe: Observer | None = None,
    ) -> None:
        self._app, self._policy = app, policy
        self._open_paths, self._observe = open_paths, observe
        self._rates = RateLimiter(policy.rate_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        # Routes match the path as it was sent, so that %2F in a name is not a separator.
        scope["path"] = scope["raw_path"].decode("latin-1")
        request_id, began, status = uuid.uuid4().hex, time.perf_counter(), 0

        async def respond(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers["X-Request-Id"] = request_id
                headers["X-Content-Type-Options"] = "nosniff"
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        try:
            self._admit(scope)
            await self._app(scope, await self._buffered(Request(scope, receive)), respond)
        except ClientDisconnect:
            pass
        except (Exception, asyncio.CancelledError) as error:
            # Uvicorn cancels the requests that outlast its shutdown, and would answer them 500.
            response = error_response(scope, error if isinstance(error, Exception) else _stopping())
            if not status:
                await response(scope, receive, respond)
        # 499 is the usual mark for a client that left.
        return self._record(scope, request_id, status or 499, time.perf_counter() - began)

    def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if self._policy.keys is None and not is_loopback(_parts(f"//{host}")[1]):
            raise forbidden(
                "The Host header is not a loopback address. Use 127.0.0.1 or localhost, "
                "or start the server with --keys."
            )
        if scope["path"] in self._open_paths:
            return
        # Browsers send no Origin when a page only embeds a URL, but do say whose page it is.
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_embedded or ("origin" in headers and _parts(headers["origin"])[0] != host):
            raise forbidden("Other sites' pages may not call this server. Call it from a program.")
        scope[_GRANT] = grant = self._authenticate(headers)
        self._rates.spend(grant.key_id)

    def _authenticate(self, headers: Headers) -> Grant:
        if self._policy.keys is None:
            return Grant()
        check_keys(self._policy)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            cause = "A key is needed. Send it in the header `Authorization: Bearer KEY`."
        elif grant := self._policy.keys.grant_for(secret.strip()):
            return grant
        else:
            cause = "This key is unknown or was revoked. `graphengine keys create` makes another."
        raise RefusalError(401, "unauthorized", cause)

    async def _buffered(self, request: Request) -> Receive:
        """Read the body, up to the limit, and give a `receive` that hands it on."""
        self._check_size(int(request.headers.get("content-length", 0)))
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            self._check_size(len(body))
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        return receive

    def _check_size(self, size: int) -> None:
        if size > self._policy.max_body:
            raise LimitError(
                f"The body is over the limit of {self._policy.max_body:,} bytes. "
                "Send it in parts, or raise the server's --max-body."
            )

    def _record(self, scope: Scope, request_id: str, status: int, seconds: float) -> None:
        # Both come from small fixed sets: a path holds users' names, and a method can be any word.
        route = getattr(scope.get("route"), "path_format", "none")
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        code, error = scope.get(_FAULT, (None, None))
        log_event(
            "request",
            error,
            request_id=request_id,
            method=method,
            route=route,
            status=status,
            code=code,
            ms=round(seconds * 1000, 1),
            key=scope[_GRANT].key_id if _GRANT in scope else None,
        )
        if self._observe:
            self._observe(method, route, status, seconds)


def _stopping() -> RefusalError:
    message = "The server is stopping. Send this again; a write that has an `id` is not doubled."
    return RefusalError(503, "stopping", message, 5)


def _parts(url: str) -> tuple[str | None, str]:
    """Its host with the port, and without."""
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return None, ""
    return parts.netloc or None, parts.hostname or ""
