"""Sends each new state to every connected client, without ever waiting for one."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import Response
from pydantic import BaseModel
from pydantic_core import to_json
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Receive, Scope, Send

from server import limits
from server.changes import change
from server.errors import RequestError
from station.state import State
from station.station import Station

# A sleeping tablet's stream dies while looking open, so the page listens for these.
HEARTBEAT_S = 3.0
# A client that is further behind than this skips to the latest state.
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
    def __init__(self) -> None:
        self.states: list[bytes] = []
        self.news: list[bytes] = []
        self.woken = asyncio.Event()
        self.ending = False

    async def events(self) -> AsyncIterator[bytes]:
        while True:
            while waiting := b"".join([*self.states, *self.news]):
                self.states.clear()
                self.news.clear()
                yield waiting
            if self.ending:
                return
            await self.woken.wait()
            self.woken.clear()

    def send(self, queue: list[bytes], event: bytes, *, last: bool = False) -> None:
        if not self.ending:
            queue.append(event)
            self.ending = last or len(self.news) >= BACKLOG_NEWS
            self.woken.set()


class Stream:
    """One view of the station's state, as server-sent events. Safe from any thread.

    Its clients belong to the event loop. Each message is made there, once for them all, and not
    at all while there are none. With `as_changes`, only a client's first state is whole.
    """

    def __init__(
        self, station: Station, view: Callable[[State], BaseModel], *, as_changes: bool
    ) -> None:
        self._station, self._view, self._as_changes = station, view, as_changes
        self._clients: set[_Client] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._sent: BaseModel | None = None
        self._sent_seq = -1
        station.states.add(lambda state: self._on_loop(self._send_state, state))

    def announce(self, name: str, news: BaseModel) -> None:
        """Send an event of another name to those who are connected now."""
        self._on_loop(self._send_news, name, news)

    def end(self, last_event: str | None = None) -> None:
        """Disconnect everyone who is connected now."""
        self._on_loop(self._end, last_event, set(self._clients))

    def latest(self) -> Response:
        return Response(to_json(self._view(self._station.state)), media_type="application/json")

    def events(self) -> Response:
        return _Subscription(self)

    @contextmanager
    def joined(self) -> Iterator[_Client]:
        if len(self._clients) >= limits.STREAMS:
            message = f"{limits.STREAMS} screens are watching already: close one and try again."
            raise RequestError(503, "busy", message)
        self._loop, client = asyncio.get_running_loop(), _Client()
        # Added before the state is read, so that no change can fall between the two.
        self._clients.add(client)
        try:
            self._send_state(self._station.state)
            client.states = [_event("state", self._sent)]
            yield client
        finally:
            self._clients.discard(client)

    def _on_loop(self, work: Callable[..., None], *arguments: object) -> None:
        if self._clients and self._loop:
            self._loop.call_soon_threadsafe(work, *arguments)

    def _send_state(self, state: State) -> None:
        """One that has not changed is not sent again."""
        if state.seq <= self._sent_seq:
            return
        old, new = self._sent, self._view(state)
        self._sent, self._sent_seq = new, state.seq
        if new != old:
            event = _event("change", change(old, new)) if self._as_changes else _event("state", new)
            for client in self._clients:
                if len(client.states) < BACKLOG_STATES:
                    client.send(client.states, event)
                elif not client.ending:
                    client.states = [_event("state", new)]

    def _send_news(self, name: str, news: BaseModel) -> None:
        event = _event(name, news)
        for client in self._clients:
            client.send(client.news, event)

    def _end(self, last_event: str | None, clients: set[_Client]) -> None:
        for client in clients:
            client.send(client.news, _event(last_event, {}) if last_event else b"", last=True)


def _event(name: str, data: object) -> bytes:
    retry = RECONNECT_MS if name == "state" else None
    return ServerSentEvent(to_json(data).decode(), event=name, retry=retry).encode()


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
