"""Sends each new state to every connected client, without ever waiting for one."""

import asyncio
import json
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import Response
from pydantic import BaseModel
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Receive, Scope, Send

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

    async def events(self) -> AsyncIterator[bytes]:
        while True:
            while queue := self.waiting or self.announced:
                yield queue.popleft()
            if self.ending:
                return
            await self.news.wait()
            self.news.clear()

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
        return _Subscription(self)

    @contextmanager
    def joined(self) -> Iterator[_Client]:
        """Counts and adds in one step, or clients that arrive together would all find room."""
        with self._lock:
            if len(self._clients) >= limits.STREAMS:
                message = f"{limits.STREAMS} screens are watching already: close one and try again."
                raise RequestError(503, "busy", message)
            client = _Client(self._event)
            self._clients.add(client)
        try:
            yield client
        finally:
            with self._lock:
                self._clients.discard(client)


class _Subscription(Response):
    """Holds a place in a stream for exactly as long as it is being sent."""

    def __init__(self, stream: Stream) -> None:
        super().__init__()
        self._stream = stream

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._stream.joined() as client:
            response = EventSourceResponse(
                client.events(),
                ping=HEARTBEAT_S,
                ping_message_factory=lambda: ServerSentEvent("{}", event="heartbeat"),
            )
            await response(scope, receive, send)
