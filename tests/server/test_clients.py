"""Clients that stall, and too many of them."""

import asyncio
import socket
from contextlib import ExitStack, contextmanager, suppress

import pytest

from server import limits
from server.errors import RequestError
from server.stream import BACKLOG_STATES
from tests.rig import CODE, rigged
from tests.serving import PATIENCE_S, typed, wait_for

PHOTO_HEAD = ("POST /api/v1/photo", "Content-Length: 1000")


@contextmanager
def stalled(rig, request, *headers):
    """A connection that sends a request's head and then neither sends nor reads."""
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.settimeout(PATIENCE_S)
        connection.connect(("127.0.0.1", rig.site.port))
        lines = [f"{request} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {CODE}"]
        connection.sendall("\r\n".join([*lines, *headers, "", ""]).encode())
        yield connection


def test_a_stalled_client_holds_up_nobody_and_later_catches_up(rig):
    # Together far more than the system buffers for one connection.
    ballast, changes = "x" * 100_000, 120
    with stalled(rig, "GET /ui/events") as sleeper, rig.client.events() as events:
        states = (state for name, state in events if name == "state")
        sleeper.recv(1)
        next(states)
        for change in range(changes):
            rig.station.notify("test", f"{ballast} change {change}")
            assert next(states)["notices"]["test"].endswith(f"change {change}")
        assert rig.client.command(typed("3")).status_code == 200

        sleeper.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        heard = 0
        for line in sleeper.makefile("rb"):
            heard += line.startswith(b"data:")
            if f"change {changes - 1}".encode() in line:
                break
        assert BACKLOG_STATES <= heard < changes


def test_a_stalled_upload_holds_up_nobody_and_is_given_up(rig, monkeypatch):
    monkeypatch.setattr(limits, "STALLED_S", 1)
    with stalled(rig, *PHOTO_HEAD) as uploader:
        assert rig.client.post("/api/v1/photo", content=b"").json()["reason"] == "bad-photo"
        assert uploader.recv(12) == b"HTTP/1.1 408"


@pytest.mark.parametrize("sent", [b"", b"GET /pair HTTP/1.1\r\nHost: loc"])
def test_a_connection_that_asks_for_nothing_is_given_up_and_a_stream_is_not(rig, monkeypatch, sent):
    monkeypatch.setattr(limits, "STALLED_S", 1)
    address = ("127.0.0.1", rig.site.port)
    with rig.client.events() as events, socket.create_connection(address, PATIENCE_S) as silent:
        silent.sendall(sent)
        with suppress(ConnectionResetError):
            assert silent.recv(1) == b""
        rig.station.notify("test", "still here")
        assert any("still here" in str(state.get("notices")) for _, state in events)


def test_uploads_past_the_limit_are_refused_until_one_ends(rig):
    def reason():
        return rig.client.post("/api/v1/photo", content=b"").json()["reason"]

    with ExitStack() as uploaders:
        for _ in range(limits.UPLOADS):
            uploader = uploaders.enter_context(stalled(rig, *PHOTO_HEAD, "Expect: 100-continue"))
            assert uploader.recv(12) == b"HTTP/1.1 100"
        assert reason() == "busy"
    wait_for(lambda: reason() == "bad-photo")


def test_streams_past_the_limit_are_refused_until_one_ends(rig):
    def status():
        with rig.client.stream("GET", "/ui/events") as response:
            return response.status_code

    with ExitStack() as watchers:
        for _ in range(limits.STREAMS):
            watcher = watchers.enter_context(stalled(rig, "GET /ui/events"))
            assert watcher.recv(12) == b"HTTP/1.1 200"
        assert status() == 503
        assert rig.client.command(typed("3")).status_code == 200
    wait_for(lambda: status() == 200)


def test_the_limit_on_streams_holds_for_clients_that_arrive_together(rig, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 3)
    stream, statuses = rig.site.page, []

    async def join(response):
        async def send(message):
            if "status" in message:
                statuses.append(message["status"])
                stream.end()

        try:
            await response({"type": "http", "method": "GET"}, asyncio.Event().wait, send)
        except RequestError as refusal:
            statuses.append(refusal.status_code)

    async def crowd():
        await asyncio.gather(*[join(stream.events()) for _ in range(5)])

    asyncio.run(crowd())
    assert sorted(statuses) == [200, 200, 200, 503, 503]


def test_connections_past_the_limit_are_refused_until_one_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 5)
    with rigged(tmp_path) as rig:
        with ExitStack() as idlers:
            for _ in range(limits.CONNECTIONS):
                idlers.enter_context(socket.create_connection(("127.0.0.1", rig.site.port)))
            assert rig.stranger.get("/pair").status_code == 503
        wait_for(lambda: rig.stranger.get("/pair").status_code == 200)
