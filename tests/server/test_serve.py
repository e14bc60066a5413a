"""`charmtray serve` as a process: what it prints, what it refuses, and how it ends."""

import signal
import socket
import subprocess
import sys

import cv2
import numpy as np
import pytest

from charmtray.checkup import check_up
from server.running import running_address
from tests.serving import (
    KILL,
    LIARS_DICE,
    PATIENCE_S,
    Client,
    Serving,
    bid,
    serving,
    typed,
    wait_for,
)

BLOCKS = {" ": (0, 0), "\u2580": (255, 0), "\u2584": (0, 255), "\u2588": (255, 255)}

ENDLESS_FRAME = """
import cv2, numpy
from hardware.demo import DemoTray

def read(tray):
    while True:
        cv2.blur(numpy.zeros((500, 500), "uint8"), (5, 5))

DemoTray.read = read
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served"), "--code", "pixie-dust") as server:
        yield server


def refusal(data, *arguments, exit_code=1):
    """The one sentence with which `serve` declines to start."""
    place = ["--camera", "demo", "--host", "127.0.0.1", "--port", "0", "--data", str(data)]
    command = [sys.executable, "-m", "charmtray", "serve", *place, *arguments]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (exit_code, "", 1)
    return ended.stderr


def test_it_prints_the_camera_and_the_link_as_text_and_as_a_qr_code(server):
    assert server.output.startswith("Camera: demo tray")
    assert f"http://127.0.0.1:{server.port}/pair?code=pixie-dust\n" in server.output
    drawn = [line for line in server.output.splitlines() if line and set(line) <= set(BLOCKS)]
    rows = [[BLOCKS[block][half] for block in line] for line in drawn for half in (0, 1)]
    pixels = np.pad(np.array(rows[:-1], np.uint8), 4, constant_values=255)
    enlarged = pixels.repeat(8, axis=0).repeat(8, axis=1)
    # The plain detector fails on about one sound code in 250.
    assert cv2.QRCodeDetectorAruco().detectAndDecode(enlarged)[0] == server.link()


def test_doctor_can_find_it(server):
    address = running_address(server.data)
    assert server.client.get(f"{address}/ui/invite").json()["link"] == server.link()


def test_a_second_server_on_the_same_data_refuses_and_disturbs_nothing(server):
    assert str(server.data) in refusal(server.data, "--code", "another")
    assert server.client.command(typed("3")).status_code == 200
    assert "pixie-dust" in (server.data / "access.json").read_text()
    assert running_address(server.data) == f"http://127.0.0.1:{server.port}"


@pytest.mark.slow
def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(tmp_path, "--port", str(taken.getsockname()[1]))


@pytest.mark.slow
def test_what_waiting_cannot_cure_is_refused(tmp_path):
    (file := tmp_path / "notes.mp4").write_text("no video")
    assert "usb:N" in refusal(tmp_path, "--camera", "webcam")
    assert "not a video" in refusal(tmp_path, "--camera", str(file))
    assert str(file) in refusal(file)
    assert "--code" in refusal(tmp_path, "--code", "--", exit_code=2)


@pytest.mark.slow
def test_an_absent_camera_is_reported_and_never_replaced_by_the_demo(tmp_path):
    with serving(tmp_path, camera="usb:250") as server:
        camera = server.client.wait_for(lambda state: state["camera"]["message"])["camera"]
        assert (camera["name"], camera["state"]) == ("USB camera (250)", "failed")
        assert camera["message"] in server.output
        assert server.client.command(typed("3")).status_code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_signal_ends_it_cleanly_with_streams_open_and_an_upload_stalled(tmp_path, stop):
    with serving(tmp_path) as server, socket.create_connection(("127.0.0.1", server.port)) as idle:
        head = f"Host: localhost\r\nAuthorization: Bearer {server.code}\r\nContent-Length: 9"
        idle.sendall(f"POST /api/v1/photo HTTP/1.1\r\n{head}\r\n\r\n".encode())
        printed = server.output
        with server.client.events() as page, server.client.events("/api/v1/events") as script:
            next(page), next(script)
            server.process.send_signal(stop)
            # A stream that was cut off instead of ended would raise here.
            list(page), list(script)
        assert server.process.wait(PATIENCE_S) == 0
        assert "Traceback" not in server.output.removeprefix(printed)
        assert running_address(server.data) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signals")
@pytest.mark.slow
def test_it_ends_cleanly_in_the_middle_of_a_slow_frame(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(ENDLESS_FRAME)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with serving(tmp_path) as server:
        assert server.stop() == 0, server.output


def test_after_a_kill_the_check_resumes_and_a_retry_still_acts_once(tmp_path):
    with serving(tmp_path) as server:
        for command in (LIARS_DICE, bid(2, "4", 3)):
            version = server.client.command(command).json()["table"]["version"]
        before = server.client.command(typed("4"), id="tap", version=version).json()
        code = server.code
        server.stop(KILL)
        server.start()
        after = server.client.command(typed("4"), id="tap", version=version).json()
        assert (server.code, after["table"]["check"]) == (code, before["table"]["check"])
        assert after["boot"] != before["boot"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process")
@pytest.mark.slow
def test_on_a_full_disk_nothing_is_shown_as_saved_and_play_resumes_with_room(tmp_path):
    resource = pytest.importorskip("resource")
    with serving(tmp_path) as server:
        server.client.command(LIARS_DICE)
        before = server.client.command(bid(1, "4", 1)).json()["table"]["check"]
        room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))

        refused = server.client.command(typed("4"))
        assert (refused.status_code, refused.json()["reason"]) == (507, "not-saved")
        state = server.client.demo("throw", dice=[{"face": "4"}])
        assert state["table"]["check"] == before
        assert "not counted" in state["notices"]["roll-lost"]
        assert "not counted" in str(check_up("none", "127.0.0.1", 0, server.data))
        assert server.client.do("camera.choose", id="none").status_code == 507
        assert server.client.state()["parts"]["camera"]["chosen"] == "demo"
        assert list(server.data.rglob("*.draft")) == []

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
        state = server.client.demo("throw", dice=[{"face": "3"}])
        assert [die["face"] for die in state["table"]["check"]["dice"]] == ["3"]
        assert state["notices"] == {}


@pytest.mark.slow
def test_a_damaged_journal_gets_a_page_that_restores_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        https_port = free.getsockname()[1]
    with serving(tmp_path, "--https-port", str(https_port), camera="none") as server:
        server.client.command(typed("3", "5")).raise_for_status()
        before = server.client.state()["table"]["log"]
        overlay = server.client.get("/ui/remote").json()["overlay"]
        server.stop()
        journal = server.data / "journal.sqlite3"
        journal.write_bytes(b"damage" * 1000)

        server.launch()
        assert f"cp {server.data / 'backups'}" in server.output
        with Client(server.port, None) as stranger:
            assert stranger.post("/ui/recovery", json={}).status_code == 401
            assert "overlay.js" in stranger.get(overlay).raise_for_status().text
            assert stranger.get(f"{overlay}/events").status_code == 507
            link = f"https://127.0.0.1:{https_port}/pair?code={server.code}"
            assert "recovery.js" in stranger.get(link, follow_redirects=True).text
        assert server.client.post("/api/v1/photo", content=b"x").status_code == 507
        assert "recovery.js" in server.client.get("/").text
        assert server.client.get("/api/v1/state").json()["reason"] == "not-saved"
        assert server.client.get("/ui/recovery").json()["button"] == "Restore the backup"
        assert journal.read_bytes() == b"damage" * 1000

        server.client.post("/ui/recovery", json={}).raise_for_status()
        wait_for(lambda: server.output.count("Table code") == 2)
        assert server.client.state()["table"]["log"] == before
        assert "Play goes back to the backup, which ends on" in str(
            server.client.state()["notices"]
        )
        assert server.client.get(f"https://127.0.0.1:{https_port}/ui/state").is_success
        [kept] = server.data.glob("damaged-*/journal.sqlite3")
        assert kept.read_bytes() == b"damage" * 1000


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signals")
@pytest.mark.slow
def test_a_signal_ends_the_recovery_page_and_starts_nothing(tmp_path):
    server = Serving(tmp_path, camera="none")
    server.data.mkdir()
    (server.data / "journal.sqlite3").write_bytes(b"damage" * 1000)
    server.launch()
    try:
        assert "recovery.js" in server.client.get("/").text
    finally:
        exit_code = server.stop()
    assert (exit_code, server.output.count("Table code")) == (0, 1)


@pytest.mark.slow
def test_a_phone_is_invited_by_https_with_the_steps_past_the_warning(tmp_path):
    with serving(tmp_path, camera="browser") as server:
        link = server.client.post("/ui/https", json={}).json()["phone"]["link"]
        assert link.startswith("https://") and link in server.output
        assert "tap Advanced" in server.output
