"""Sends each new state to every connected client, without ever waiting for one."""

import asyncio
import json
import threading
from collections import deque
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Response
from pydantic import BaseModel
from sse_starlette import EventSourceResponse, ServerSentEvent

from server import limits
from server.errors import RequestError

# A sleeping tablet's stream dies while looking open, so the page listens for these.
HEARTBEAT_S = 3.0
# A client that is further behind than this loses the oldest states; each state is whole.
BACKLOG_STATES = 16
# Other events are never left out. A client that is this far behind is disconnected instead.
BACKLOG_NEWS = 1000
RECONNECT_MS = 1000


class _Events(Response):
    media_type = "text/event-stream"


def described(state: type[BaseModel]) -> dict[str, Any]:
    """The options of a route that streams this model, for its OpenAPI description."""
    return {"response_class": _Events, "responses": {200: {"model": state}}}


class _Client:
    def __init__(self, first: bytes) -> None:
        self._loop = asyncio.get_running_loop()
        self.waiting: deque[bytes] = deque([first], maxlen=BACKLOG_STATES)
        self.announced: deque[bytes] = deque()
        self.news = asyncio.Event()
        self.ending = False

    def send(self, event: bytes | None, *, last: bool = False) -> None:
        """Safe from any thread."""
        self._loop.call_soon_threadsafe(self._queue, event, last)

    def announce(self, event: bytes) -> None:
        """Safe from any thread."""
        self._loop.call_soon_threadsafe(self._keep, event)

    def _keep(self, event: bytes) -> None:
        if not self.ending:
            self.announced.append(event)
            self._queue(None, last=len(self.announced) >= BACKLOG_NEWS)

    def _queue(self, event: bytes | None, last: bool) -> None:
        if self.ending:
            return
        if event is not None:
            self.waiting.append(event)
        self.ending = last
        self.news.set()


class Stream:
    """One view of the state, as server-sent events. A client gets the latest on connecting."""

    def __init__(self) -> None:
        self._latest = ""
        self._event = b""
        self._clients: set[_Client] = set()
        self._lock = threading.Lock()

    def publish(self, state: str) -> None:
        """Safe from any thread. A state that has not changed is not sent again."""
        with self._lock:
            if state == self._latest:
                return
            self._latest = state
            self._event = ServerSentEvent(state, event="state", retry=RECONNECT_MS).encode()
            for client in self._clients:
                client.send(self._event)

    def announce(self, name: str, news: BaseModel) -> None:
        """Send an event of another name to those who are connected now. Safe from any thread."""
        event = ServerSentEvent(json.dumps(news.model_dump(mode="json")), event=name).encode()
        with self._lock:
            for client in self._clients:
                client.announce(event)

    def end(self, last_event: str | None = None) -> None:
        """Disconnect everyone who is connected now."""
        event = ServerSentEvent("{}", event=last_event).encode() if last_event else None
        with self._lock:
            for client in self._clients:
                client.send(event, last=True)

    def latest(self) -> Response:
        return Response(self._latest, media_type="application/json")

    def events(self) -> Response:
        if len(self._clients) >= limits.STREAMS:
            message = f"{limits.STREAMS} screens are watching already: close one and try again."
            raise RequestError(503, "busy", message)
        return EventSourceResponse(
            self._events(),
            ping=HEARTBEAT_S,
            ping_message_factory=lambda: ServerSentEvent("{}", event="heartbeat"),
        )

    async def _events(self) -> AsyncIterator[bytes]:
        with self._lock:
            client = _Client(self._event)
            self._clients.add(client)
        try:
            while True:
                while queue := client.waiting or client.announced:
                    yield queue.popleft()
                if client.ending:
                    return
                await client.news.wait()
                client.news.clear()
        finally:
            with self._lock:
                self._clients.discard(client)
