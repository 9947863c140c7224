"""Listening on an address, once everything that can be wrong with the options has been tried."""

import asyncio
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterable

import uvicorn

from arbitre.errors import UsageError
from arbitre.languages.messages import cause_of, message
from arbitre.web.app import create_app
from arbitre.web.security import is_loopback
from arbitre.web.settings import Settings

SHORTEST_TOKEN = 16
_MAX_CONNECTIONS = 200
_GRACE_SECONDS = 2


def serve(settings: Settings, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `on_ready` is given the page's address once connections are accepted."""
    _require_names(settings.hosts)
    _require_token(settings, host)
    app = create_app(settings)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            """Jobs first: uvicorn waits for the requests, and those wait for their jobs."""
            app.state.jobs.stop()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        log_level="warning",
        server_header=False,
        ws="none",
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    with _listen(host, port) as listener:
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        on_ready(f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}")
        # Windows' usual loop closes the listener for good when a browser drops a connection before it is accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(Server(config).serve([listener]))


def show(address: str) -> None:
    """Open the page, unless all there is to open it in is a text browser that would take over the terminal."""
    if sys.platform in ("darwin", "win32") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _require_names(hosts: Iterable[str]) -> None:
    for name in hosts:
        if "/" in name or "*" in name or name.count(":") == 1:
            raise UsageError(message("server.bad_host", name=name))


def _require_token(settings: Settings, host: str) -> None:
    token = settings.token
    outside = [name for name in (host, *settings.hosts) if not is_loopback(name)]
    if token is None and outside:
        raise UsageError(message("server.token_needed", host=outside[0], length=SHORTEST_TOKEN))
    if token is not None and not (len(token) >= SHORTEST_TOKEN and token.isascii() and token.isprintable()):
        raise UsageError(message("server.short_token", length=SHORTEST_TOKEN))


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = cause_of(error).partition(" (while")[0]
        raise UsageError(message("server.cannot_listen", host=host, port=port, reason=reason)) from None
    # Connections inherit this. Without it, each reply on a kept-alive connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
