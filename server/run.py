"""Serves, and stops promptly."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from typing import Any

import uvicorn

from server import limits
from server.guard import Guard
from server.site import BaseSite

# Long enough for an answer that is on its way, short enough to exit within two seconds.
FAREWELL_STEPS = 10
FAREWELL_STEP_S = 0.03
REQUESTS_FINISH_S = 1


class Server(uvicorn.Server):
    """Runs until Ctrl-C, SIGTERM or `should_exit`, and waits for no client after that.

    It then raises any such signal again, so `run` returns only after `should_exit`.
    """

    def __init__(self, site: BaseSite, on_exit: Callable[[], None] = lambda: None) -> None:
        super().__init__(
            uvicorn.Config(
                Guard(site),
                ws="none",
                lifespan="off",
                log_config=None,
                log_level="error",
                access_log=False,
                server_header=False,
                # The limit on guesses must not believe an X-Forwarded-For header.
                proxy_headers=False,
                limit_concurrency=limits.CONNECTIONS,
                timeout_graceful_shutdown=REQUESTS_FINISH_S,
            )
        )
        self._site, self._on_exit = site, on_exit
        self._silent_since: dict[tuple[Any, Any], float] = {}

    async def on_tick(self, counter: int) -> bool:
        self._hang_up_on_the_silent()
        # The https port may be opened at any time.
        if len(self.servers) == 1 and (https := self._site.ports.https):
            await self._serve_tls(*https)
        return await super().on_tick(counter)

    async def _serve_tls(self, listener: socket.socket, context: ssl.SSLContext) -> None:
        """uvicorn has one certificate for all its sockets, or none. The limits stay shared."""

        def protocol() -> asyncio.Protocol:
            return self.config.http_protocol_class(  # type: ignore[call-arg]
                config=self.config, server_state=self.server_state, app_state=self.lifespan.state
            )

        server = await asyncio.get_running_loop().create_server(
            protocol, sock=listener, ssl=context, ssl_handshake_timeout=limits.STALLED_S
        )
        self.servers.append(server)

    def _hang_up_on_the_silent(self) -> None:
        """uvicorn would wait for ever for a request's head, and connections are limited."""
        now = time.monotonic()
        # A connection's `cycle` is its latest request, so each one starts the wait afresh.
        latest = [(each, getattr(each, "cycle", None)) for each in self.server_state.connections]
        self._silent_since = {
            (connection, request): self._silent_since.get((connection, request), now)
            for connection, request in latest
            if request is None or request.response_complete
        }
        for (connection, _), since in self._silent_since.items():
            if now - since > limits.STALLED_S:
                connection.transport.close()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.end_streams()
        self._on_exit()
        self._hang_up_after(FAREWELL_STEPS)
        await super().shutdown(sockets)

    def _hang_up_after(self, steps: int) -> None:
        """In steps, so that a machine that stalls uses up only one of them."""
        if steps:
            asyncio.get_running_loop().call_later(FAREWELL_STEP_S, self._hang_up_after, steps - 1)
            return
        for connection in list(self.server_state.connections):
            connection.transport.abort()
