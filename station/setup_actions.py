"""What players can do in the tray's set-up. All may raise `CalibrationError`."""

from typing import Annotated, Literal

from pydantic import Field

from calibration.errors import CalibrationError
from calibration.tray_setup import TraySetup
from calibration.views import SetupStep
from hardware.source import FrameSource
from rules.dice import Source
from station.station import Station
from station.worker import on_tray
from vision.profile import Corners, Point, Tray
from vision.seen import Image

MainsHz = Literal[50, 60]
LooseCorners = Annotated[tuple[Point, ...], Field(min_length=4, max_length=4)]
"""While they are being dragged, their outline may cross itself."""


@on_tray
def begin(station: Station) -> None:
    """A set-up that is unfinished goes on instead."""
    (source, frame), calibrator = _camera(station), station.calibrator
    calibrator.setup = calibrator.setup or TraySetup(source, frame, calibrator.readers.plain)
    station.enter("setup")


@on_tray
def move_corners(station: Station, corners: LooseCorners, mains_hz: MainsHz) -> None:
    setup = _setup(station, "corners")
    setup.corners, setup.mains_hz = corners, mains_hz


@on_tray
def place_corners(station: Station, corners: Corners, mains_hz: MainsHz = 50) -> None:
    _setup(station, "corners").place_corners(corners, mains_hz, _camera(station)[1])


@on_tray
def measure_paper(station: Station, *, skip: bool) -> None:
    setup = _setup(station, "paper")
    if skip:
        setup.step = "dice"
    else:
        station.chores.post(setup.start(setup.measure_paper))


@on_tray
def measure_dice(station: Station) -> None:
    setup = _setup(station, "dice", "review")
    station.chores.post(setup.start(setup.measure_dice))


@on_tray
def save(station: Station) -> None:
    if measurement := _setup(station, "review").measurement:
        _set_tray(station, measurement.tray)


@on_tray
def discard(station: Station) -> None:
    station.calibrator.setup = None


@on_tray
def forget(station: Station) -> None:
    _set_tray(station, None)


def _set_tray(station: Station, tray: Tray | None) -> None:
    station.calibrator.current.change(lambda profile: profile.model_copy(update={"tray": tray}))
    discard(station)


def live_picture(station: Station) -> tuple[Source, Image]:
    camera, frame = _camera(station)
    return Source.SIMULATED if camera.traits.simulated else Source.CAMERA, frame


def _camera(station: Station) -> tuple[FrameSource, Image]:
    source, frame = station.camera.source, station.camera.latest
    if source is None or frame is None:
        raise CalibrationError("The camera has no picture: get it working first.")
    return source, frame.image


def _setup(station: Station, *steps: SetupStep) -> TraySetup:
    if not (setup := station.calibrator.setup):
        raise CalibrationError("That set-up has ended: start it again from the menu.")
    setup.expect(*steps)
    station.enter("setup")
    return setup
