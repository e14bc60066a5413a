"""What `charmtray doctor` checks. It tries each part as `serve` would, or asks a running server."""

import os
import shutil
import statistics
import sys
import tempfile
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import httpx
from pydantic import AliasPath, BaseModel, Field, ValidationError

from hardware.demo import DemoDie, DemoTray
from hardware.machine.wifi import WifiState
from hardware.pi import CABLE_CURE
from hardware.source import CameraError, NotStartedError
from server.access import Access, saved_code
from server.addresses import page_addresses, pairing_link
from server.pairing import Invite
from server.ports import ListenError, listen
from server.running import running_address
from station.camera import MIRRORED, CameraStatus, remark_on
from station.choice import CameraChoice
from station.station import PICTURES_LOST, ROLL_LOST
from table.errors import StorageError
from table.table import Table
from vision.network import ModelError
from vision.reader import Reader

TEST_THROW = (
    DemoDie("2", "red"),
    DemoDie("3", "green"),
    DemoDie("5", "blue"),
    DemoDie("6", "other"),
    DemoDie("charm", "red"),
)
TIMED_READS = 7
ANSWER_TIMEOUT_S = 5.0
# Ample for an evening's journal and pictures.
LOW_SPACE_MB = 200


@dataclass(frozen=True)
class Finding:
    subject: Literal["models", "camera", "storage", "port", "wifi"]
    state: Literal["ok", "note", "fault"]
    text: str


@dataclass(frozen=True)
class Checkup:
    findings: list[Finding]
    link: str | None = None
    card: str | None = None
    """The link to the card that an installed Pi offers."""


class _Shown(BaseModel):
    """As much of the page's state as tells of faults."""

    camera: CameraStatus
    notices: dict[str, str]
    wifi: WifiState | None = Field(None, validation_alias=AliasPath("parts", "wifi"))


def check_up(camera: str, host: str, port: int, data: Path) -> Checkup:
    models = check_models()
    if os.access(data, os.F_OK) and not os.access(data, os.R_OK):
        cure = f"This user may not look into {data}; run `sudo charmtray doctor`."
        return Checkup([models, Finding("storage", "fault", cure)])
    rest = _ask_server(data) or _try_parts(camera, host, port, data)
    return replace(rest, findings=[models, *rest.findings])


def check_models() -> Finding:
    try:
        reader, tray = Reader(), DemoTray(seed=0)
    except (ModelError, CameraError) as error:
        return Finding("models", "fault", str(error))
    tray.throw(TEST_THROW)
    for frame in tray.play():
        image = frame.image
    read = sorted((str(die.face), str(die.color)) for die in reader.read(image))
    if read != sorted((die.face, die.color) for die in tray.dice):
        return Finding("models", "fault", "The models misread a test throw; reinstall Charmtray.")
    times = timeit.repeat(lambda: reader.read(image), number=1, repeat=TIMED_READS)
    took = f"{1000 * statistics.median(times):.0f} ms"
    return Finding("models", "ok", f"A test throw of {len(read)} dice was read right, in {took}.")


def _ask_server(data: Path) -> Checkup | None:
    """`None` where no server is using this data. One that was killed leaves its address behind."""
    address, code = running_address(data), saved_code(data)
    if address is None or code is None:
        return None
    login = {"Authorization": f"Bearer {code.strip()}"}
    try:
        with httpx.Client(headers=login, timeout=ANSWER_TIMEOUT_S, trust_env=False) as client:
            state = _Shown.model_validate_json(client.get(f"{address}/ui/state").content)
            link = Invite.model_validate_json(client.get(f"{address}/ui/invite").content).link
    except httpx.ReadTimeout:
        cure = f"The server at {address} does not answer; restart it, or the Pi."
        return Checkup([Finding("port", "fault", cure)])
    except (httpx.HTTPError, httpx.InvalidURL, ValidationError):
        return None
    lost = [text for about, text in state.notices.items() if about in (ROLL_LOST, PICTURES_LOST)]
    findings = [
        _camera_finding(state.camera),
        Finding("storage", "fault", lost[0]) if lost else _check_space(data),
        Finding("port", "ok", f"Charmtray is running at {address}."),
    ]
    if state.wifi:
        return Checkup([*findings, _wifi_finding(state.wifi)], link, card=f"{link}&to=card")
    return Checkup(findings, link)


def _wifi_finding(wifi: WifiState) -> Finding:
    if wifi.fault:
        return Finding("wifi", "note", wifi.fault)
    if wifi.on_hotspot:
        return Finding("wifi", "ok", "The Pi is making its own Wi-Fi.")
    return Finding("wifi", "ok", "Where it finds no network that it knows, the Pi makes its own.")


def _try_parts(camera: str, host: str, port: int, data: Path) -> Checkup:
    link = None
    try:
        with _as_owner_of(data), Table(data):
            link = pairing_link(page_addresses(host, port)[0], Access(data).code)
            storage = _check_space(data)
    except StorageError as error:
        storage = Finding("storage", "fault", str(error))
    except OSError as error:
        storage = _unwritable(data, error)
    return Checkup([_check_camera(camera, data), storage, _check_port(host, port)], link)


def _check_camera(camera: str, data: Path) -> Finding:
    try:
        choice = CameraChoice(camera, data, trial=True)
        with choice.device.open() as source:
            remark = remark_on(source, source.read())
    except NotStartedError:
        return Finding("camera", "note", "A phone is the camera; it joins while Charmtray runs.")
    except CameraError as error:
        return Finding("camera", "fault", str(error))
    name = source.name + MIRRORED if choice.mirrored else source.name
    return _camera_finding(CameraStatus(source.traits, name, "ok", remark))


def _camera_finding(camera: CameraStatus) -> Finding:
    if camera.message:
        return Finding("camera", "fault" if camera.state == "failed" else "note", camera.message)
    if camera.traits.simulated:
        cure = f"for real dice, use a phone, plug in a USB camera, or {CABLE_CURE}"
        return Finding("camera", "note", f"The demo tray stands in for a camera; {cure}.")
    return Finding("camera", "ok", f"The {camera.name} works.")


def _check_space(data: Path) -> Finding:
    try:
        with tempfile.TemporaryFile(dir=data, buffering=0) as probe:
            probe.write(b"charmtray")
            os.fsync(probe.fileno())
    except OSError as error:
        return _unwritable(data, error)
    free_mb = shutil.disk_usage(data).free // 10**6
    if free_mb < LOW_SPACE_MB:
        return Finding("storage", "note", f"{data} has only {free_mb} MB free; make room soon.")
    return Finding("storage", "ok", f"{data} can be written, and has {free_mb:,} MB free.")


def _unwritable(data: Path, error: OSError) -> Finding:
    cure = "make room on the disk, or check the card and the folder's owner"
    return Finding("storage", "fault", f"{data} cannot be written ({error.strerror}); {cure}.")


def _check_port(host: str, port: int) -> Finding:
    try:
        listen(host, port).close()
    except ListenError as error:
        return Finding("port", "fault", str(error))
    return Finding("port", "ok", f"Port {port} is free; Charmtray is not running.")


@contextmanager
def _as_owner_of(data: Path) -> Iterator[None]:
    """Under sudo, see the folder as the service does, and leave no file in it that root owns."""
    if sys.platform == "win32" or os.geteuid() != 0 or not os.access(data, os.F_OK):
        yield
        return
    owner, group = data.stat(), os.getegid()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
