"""Choosing a camera on the page, and a phone that posts frames."""

import os
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import numpy as np
import pytest

from charmtray.output import InputError
from hardware import phone
from hardware.demo import DemoDie, DemoTray
from server import limits
from server.certificate import key_and_certificate
from server.ports import listen
from tests.hardware import fakes, streams
from tests.rig import rigged
from tests.serving import PATIENCE_S, Client, wait_for

GRAY = np.full((120, 160, 3), 90, np.uint8)
REPORT = {"slow": False, "low_battery": False, "kept_awake": True, "locked": []}


@pytest.fixture(autouse=True)
def no_camera_and_no_hurry(monkeypatch):
    monkeypatch.setattr("hardware.pi.on_a_pi", lambda: False)
    monkeypatch.setattr("hardware.usb.ON_LINUX", True)
    monkeypatch.setattr("hardware.usb.usb_cameras", list)
    monkeypatch.setattr(phone, "FRAME_TIMEOUT_S", PATIENCE_S)


@contextmanager
def started(data, camera, **more):
    with rigged(data, camera, **more) as tray:
        rolls = []
        tray.site.station.rolls.add(lambda pictured: rolls.append(pictured.roll))

        def send(image, by=tray.client, **label):
            body = image if isinstance(image, bytes) else fakes.jpeg(image)
            label = {"phone": "mine", "run": 1, "taken_ms": fakes.now_ms(), **label}
            return by.post("/ui/camera/frame", params=label, content=body)

        yield SimpleNamespace(send=send, rolls=rolls, **vars(tray))


def choose(tray, camera):
    return tray.client.do("camera.choose", id=camera)


def options(tray):
    return list(tray.client.get("/ui/camera/options").json())


def test_a_choice_takes_effect_at_once_and_is_what_auto_means_from_then_on(tmp_path):
    with started(tmp_path, "auto") as tray:
        tray.client.wait_for(lambda state: "demo" in state["parts"])
        assert options(tray) == ["browser", "demo", "none"]
        assert choose(tray, "none").json()["parts"]["camera"]["chosen"] == "none"
        state = tray.client.wait_for(lambda state: state["camera"]["state"] == "none")
        assert "demo" not in state["parts"]
    with started(tmp_path, "auto") as tray:
        assert tray.choice.id == "none"
    with started(tmp_path, "demo") as tray:
        assert tray.choice.id == "demo"


def test_the_password_of_a_stream_from_the_command_line_stays_there(tmp_path):
    with streams.MjpegServer(login="me:hunter2") as camera:
        url = camera.url.replace("://", "://me:hunter2@")
        with started(tmp_path, url) as tray:
            tray.client.wait_for(lambda state: state["camera"]["state"] == "ok")
            tray.client.do("camera.mirror", on=True)
            for path in ("/ui/state", "/ui/camera/options"):
                assert "hunter2" not in tray.client.get(path).text
            choose(tray, "none")
            for id in (camera.url, "/dev/null", "usb:9"):
                assert choose(tray, id).status_code in (400, 422)
            assert choose(tray, "given").is_success
            tray.client.wait_for(lambda state: state["camera"]["name"].endswith(", mirrored"))
    assert "hunter2" not in (tmp_path / "camera.json").read_text()


def test_a_stream_from_the_page_is_remembered_but_never_shown_and_no_path_is_taken(tmp_path):
    video = fakes.write_video(tmp_path / "throw.mp4", frames=2)
    with streams.MjpegServer(login="me:hunter2") as camera:
        with started(tmp_path, "none") as tray:
            for address in (str(video), video.as_uri(), "demo", ""):
                assert tray.client.do("camera.stream", address=address).status_code == 422
            tray.client.do("camera.stream", address=camera.url.replace("://", "://me:hunter2@"))
        with started(tmp_path, "auto") as tray:
            state = tray.client.wait_for(lambda state: state["notices"])
            assert "only 160 x 120, which is too small" in state["notices"]["camera"]
            assert state["camera"]["state"] == "ok" and "hunter2" not in str(state)
            choose(tray, "none")
            assert "stream" in options(tray) and choose(tray, "stream").is_success


def test_a_video_is_mirrored_only_from_the_start_and_never_played_again(tmp_path):
    video = fakes.write_video(tmp_path / "throw.mp4", frames=2)
    with started(tmp_path / "data", str(video), mirror=True) as tray:
        ended = tray.client.wait_for(lambda state: state["camera"]["state"] == "ended")["camera"]
        assert ended["name"] == "video throw.mp4, mirrored"
        tray.client.do("camera.mirror", on=False)
        assert tray.choice.mirrored
        choose(tray, "none")
        assert "given" not in options(tray)


def test_frames_need_the_code_and_the_phone_chosen_and_keep_to_the_limits(tmp_path):
    with started(tmp_path, "none") as tray, Client(tray.site.port, None) as stranger:
        assert tray.send(GRAY).json()["reason"] == "not-chosen"
        choose(tray, "browser")
        tray.client.wait_for(lambda state: "Waiting for a" in str(state["camera"]["message"]))
        assert tray.send(GRAY, by=stranger).status_code == 401
        assert tray.send(b"no picture").json()["reason"] == "bad-photo"
        assert tray.send(bytes(limits.FRAME_BYTES + 1)).status_code == 413
        assert tray.send(GRAY).status_code == 204
        assert tray.send(GRAY, phone="yours").json()["reason"] == "other-phone"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(phone, "MAX_FRAMES_PER_S", 0)
            assert tray.send(GRAY).status_code == 429


def test_turning_or_mirroring_a_phone_is_no_throw(tmp_path):
    demo = DemoTray(seed=1)
    demo.throw([DemoDie("3", "red"), DemoDie("5", "blue")])
    image = list(demo.play())[-1].image
    with started(tmp_path, "browser") as tray:

        def dice_found(turns, run):
            before = len(tray.rolls)
            wait_for(lambda: tray.send(np.rot90(image, turns), run=run) and tray.rolls[before:])
            return sorted(die.face for die in tray.rolls[-1].dice)

        assert tray.client.state()["parts"]["camera"]["untried"]
        assert tray.client.post("/ui/camera/phone", json=REPORT).json() == {"lock": False}
        assert dice_found(0, run=1) == dice_found(1, run=1) == dice_found(3, run=2) == ["3", "5"]
        tray.client.do("camera.mirror", on=True)
        assert dice_found(3, run=2) == ["3", "5"]
        assert not any(roll.is_throw for roll in tray.rolls)

        report = REPORT | {"low_battery": True}
        assert tray.client.post("/ui/camera/phone", json=report).json() == {"lock": True}
        state = tray.client.state()
        assert state["parts"]["camera"]["phone"] == report
        assert not state["parts"]["camera"]["untried"]
        assert "plug it in" in str(state["notices"])


def https_answer(tray, data, device):
    """Trusting only the tray's own certificate."""
    link = tray.client.post("/ui/https", json={}).json()[device]["link"]
    trust = ssl.create_default_context(cafile=data / "https.pem")
    with httpx.Client(verify=trust, trust_env=False, timeout=PATIENCE_S) as browser:
        return browser.get(link, follow_redirects=True).raise_for_status()


def test_https_is_opened_on_first_use_and_keeps_its_certificate(tmp_path):
    certificate = tmp_path / "https.pem"
    with started(tmp_path, "none") as tray:
        assert not tray.site.ports.https and not certificate.exists()
        assert urlsplit(str(https_answer(tray, tmp_path, "phone").url)).path == "/phone"
        first = certificate.read_bytes()
        assert certificate.stat().st_mode & 0o077 == 0 or os.name != "posix"
    with started(tmp_path, "none") as tray:
        assert tray.site.ports.https
        assert urlsplit(str(https_answer(tray, tmp_path, "tablet").url)).path == "/"
    assert certificate.read_bytes() == first


@pytest.mark.parametrize("age_days", [None, 1000], ids=["damaged", "expired"])
def test_a_useless_certificate_is_replaced(tmp_path, age_days):
    made = datetime.now(UTC) - timedelta(days=age_days or 0)
    content = key_and_certificate(["127.0.0.1"], made)
    (tmp_path / "https.pem").write_bytes(content if age_days else content[100:])
    with started(tmp_path, "none") as tray:
        assert https_answer(tray, tmp_path, "phone").is_success


def test_an_https_port_that_was_asked_for_must_be_free(tmp_path):
    with (
        listen("127.0.0.1", 0) as taken,
        pytest.raises(InputError, match="another --https-port"),
        started(tmp_path, "none", https_port=taken.getsockname()[1]),
    ):
        pass
