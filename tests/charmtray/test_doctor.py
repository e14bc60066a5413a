import errno
import json
import os
import shutil
import socket
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from charmtray import checkup
from charmtray.cli import run
from charmtray.commands import doctor as command
from charmtray.output import qr_code
from hardware.selection import GIVEN, Device
from server.access import Access, saved_code
from server.running import announce
from station.choice import CameraChoice
from tests.rig import Socket
from tests.serving import KILL, serving
from vision import network

NOBODY = 65534


@pytest.fixture(autouse=True)
def one_timed_read(monkeypatch):
    monkeypatch.setattr(checkup, "TIMED_READS", 1)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def doctor(data, capsys):
    """The exit code, each subject's finding as "state: text", and the link."""

    def doctor(*options):
        usual = ["--camera", "demo", "--host", "127.0.0.1", "--port", "0", "--data", str(data)]
        exit_code = run(["doctor", *usual, *options, "--json"])
        report = json.loads(capsys.readouterr().out)
        found = {each["subject"]: f"{each['state']}: {each['text']}" for each in report["findings"]}
        return SimpleNamespace(exit_code=exit_code, link=report["link"], **found)

    return doctor


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_a_sound_machine_is_timed_and_gets_a_link_that_lasts(doctor, data):
    report = doctor()
    assert report.exit_code == 0
    assert report.models.startswith("ok") and report.models.endswith(" ms.")
    assert report.camera.startswith("note: The demo tray")
    assert report.storage.startswith("ok") and report.port.startswith("ok")
    assert report.link == doctor().link == f"http://127.0.0.1:0/pair?code={saved_code(data)}"


def test_an_installed_services_data_is_the_default_and_the_link_comes_last(
    data, monkeypatch, capsys
):
    monkeypatch.setattr(command, "SERVICE_UNIT", Path(__file__))
    monkeypatch.setattr(command, "SERVICE_DATA", data)
    assert run(["doctor", "--camera", "demo", "--host", "127.0.0.1", "--port", "0"]) == 0
    link = f"http://127.0.0.1:0/pair?code={saved_code(data)}"
    assert capsys.readouterr().out.endswith(f"{qr_code(link)}{link}\n")


def test_every_fault_is_reported_with_its_cure(doctor, data, taken_port, monkeypatch):
    data.write_text("a file in the folder's place")
    monkeypatch.setattr(network.onnxruntime, "InferenceSession", Mock(side_effect=OSError))
    report = doctor("--camera", "gone.mp4", "--port", str(taken_port))
    assert (report.exit_code, report.link) == (1, None)
    assert report.models.startswith("fault") and "reinstall" in report.models
    assert report.camera.startswith("fault") and "use auto" in report.camera
    assert report.storage.startswith("fault") and str(data) in report.storage
    assert report.port.startswith("fault") and "another --port" in report.port


@pytest.mark.slow
def test_a_camera_that_is_mirrored_is_named_so(doctor, data, monkeypatch):
    camera = Socket()
    device = Device(GIVEN, camera.name, camera.traits, camera.open)
    monkeypatch.setattr("station.choice.find_device", lambda *_, **__: device)
    data.mkdir()
    CameraChoice(device, data).mirror(True)
    assert doctor().camera == "ok: The test camera, mirrored works."


def test_models_that_load_but_read_nothing_are_a_fault(doctor, monkeypatch):
    monkeypatch.setattr(checkup.Reader, "read", lambda self, image: [])
    assert doctor().models.startswith("fault: The models misread")


def test_a_damaged_journal_is_reported_and_left_alone(doctor, data):
    doctor()
    (journal,) = data.glob("journal.sqlite*")
    journal.write_bytes(b"not a database" * 100)
    report = doctor()
    assert report.storage.startswith("fault") and "damaged" in report.storage
    assert journal.read_bytes() == b"not a database" * 100


def test_a_nearly_full_disk_is_a_note_and_a_full_one_a_fault(doctor, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    assert doctor().storage.startswith("note")
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert "No space left on device); make room" in doctor().storage


@pytest.mark.slow
def test_a_running_server_is_asked_and_a_killed_one_is_not(doctor, tmp_path):
    with serving(tmp_path) as server:
        options = ["--camera", "gone.mp4", "--port", str(server.port)]
        report = doctor(*options)
        assert (report.exit_code, report.link) == (0, server.link())
        assert report.camera.startswith("note: The demo tray")
        assert report.port == f"ok: Charmtray is running at http://127.0.0.1:{server.port}."

        server.stop(by=KILL)
        report = doctor(*options)
        assert report.camera.startswith("fault")
        assert "is not running" in report.port


def test_a_server_that_hangs_is_a_fault(doctor, data, taken_port, monkeypatch):
    monkeypatch.setattr(checkup, "ANSWER_TIMEOUT_S", 0.5)
    data.mkdir()
    Access(data)
    with announce(data, "127.0.0.1", taken_port):
        assert "does not answer; restart it" in doctor().port


def test_a_folder_that_only_the_service_may_read_asks_for_sudo(doctor, data, monkeypatch):
    data.mkdir()
    monkeypatch.setattr(os, "access", lambda path, mode: mode == os.F_OK)
    assert "sudo charmtray doctor" in doctor().storage


@pytest.mark.skipif(
    os.name != "posix" or os.geteuid() != 0, reason="only root can act as another user"
)
def test_under_sudo_the_services_folder_stays_its_own(doctor):
    # The first run loads every module, from wherever only root may read them.
    doctor()
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chown(folder, NOBODY, NOBODY)
        assert doctor("--data", folder).exit_code == 0
        assert {path.stat().st_uid for path in Path(folder).rglob("*")} == {NOBODY}
    assert os.geteuid() == 0
