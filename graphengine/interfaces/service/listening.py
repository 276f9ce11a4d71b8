"""Run an application on a socket until the process is told to stop."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn
from anyio import to_thread
from starlette.types import ASGIApp

from graphengine.errors import InputError
from graphengine.interfaces.service.queues import THREADS

# Under the ten seconds that Docker allows before it kills.
_GRACE_SECONDS = 8


def listen(app: ASGIApp, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Returns after SIGTERM or Ctrl-C, once the requests under way have been answered."""
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Longer than clients keep an idle connection, so that they never reuse a closing one.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again at its end, which by default would skip closing the memory.
    signal.signal(signal.SIGTERM, server.handle_exit)

    async def serve(listener: socket.socket) -> None:
        to_thread.current_default_thread_limiter().total_tokens = THREADS
        await server.serve([listener])

    with _bound(host, port) as listener:
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        asyncio.run(serve(listener))


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host} port {port} ({error}). Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it, each response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
