"""Sends each new state to every connected client, without ever waiting for one."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import Response
from pydantic import BaseModel
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Receive, Scope, Send

from server import limits
from server.errors import RequestError
from station.state import State
from station.station import Station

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
    def __init__(self) -> None:
        self.states: deque[bytes] = deque(maxlen=BACKLOG_STATES)
        self.news: deque[bytes] = deque()
        self.woken = asyncio.Event()
        self.ending = False

    async def events(self) -> AsyncIterator[bytes]:
        while True:
            while queue := self.states or self.news:
                yield queue.popleft()
            if self.ending:
                return
            await self.woken.wait()
            self.woken.clear()

    def send(self, queue: deque[bytes], event: bytes | None, *, last: bool = False) -> None:
        if not self.ending:
            queue.extend([event] if event else [])
            self.ending = last or len(self.news) >= BACKLOG_NEWS
            self.woken.set()


class Stream:
    """One view of the station's state, as server-sent events. Safe from any thread.

    Its clients belong to the event loop. Each message is made there, once for them all, and not
    at all while there are none.
    """

    def __init__(self, station: Station, view: Callable[[State], BaseModel]) -> None:
        self._station, self._view = station, view
        self._clients: set[_Client] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._rendered: tuple[State | None, str] = (None, "")
        self._sent_number, self._sent_text, self._sent_event = -1, "", b""
        station.states.add(lambda state: self._on_loop(self._send_state, state))

    def announce(self, name: str, news: BaseModel) -> None:
        """Send an event of another name to those who are connected now."""
        self._on_loop(self._send_news, name, news)

    def end(self, last_event: str | None = None) -> None:
        """Disconnect everyone who is connected now."""
        self._on_loop(self._end, last_event, set(self._clients))

    def latest(self) -> Response:
        return Response(self._text(self._station.state), media_type="application/json")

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
            if not client.states:
                client.send(client.states, self._sent_event)
            yield client
        finally:
            self._clients.discard(client)

    def _on_loop(self, work: Callable[..., None], *arguments: object) -> None:
        if self._clients and self._loop:
            self._loop.call_soon_threadsafe(work, *arguments)

    def _text(self, state: State) -> str:
        rendered = self._rendered
        if rendered[0] is not state:
            rendered = self._rendered = (state, _as_json(self._view(state)))
        return rendered[1]

    def _send_state(self, state: State) -> None:
        """One that has not changed is not sent again."""
        if state.number <= self._sent_number:
            return
        self._sent_number, text = state.number, self._text(state)
        if text != self._sent_text:
            self._sent_text = text
            self._sent_event = ServerSentEvent(text, event="state", retry=RECONNECT_MS).encode()
            for client in self._clients:
                client.send(client.states, self._sent_event)

    def _send_news(self, name: str, news: BaseModel) -> None:
        event = ServerSentEvent(_as_json(news), event=name).encode()
        for client in self._clients:
            client.send(client.news, event)

    def _end(self, last_event: str | None, clients: set[_Client]) -> None:
        event = ServerSentEvent("{}", event=last_event).encode() if last_event else None
        for client in clients:
            client.send(client.news, event, last=True)


def _as_json(model: BaseModel) -> str:
    # Some clients would end the line at a U+2028 in a player's name.
    return model.model_dump_json(ensure_ascii=True)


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
