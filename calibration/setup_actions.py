"""What players can do in the tray's set-up. All may raise `CalibrationError`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from calibration.calibrator import Calibrator
from calibration.errors import CalibrationError
from calibration.tray_setup import TraySetup
from calibration.views import SetupStep
from hardware.source import FrameSource
from vision.profile import Corners, Point, Tray
from vision.seen import Image


def begin(calibrator: Calibrator) -> None:
    """A set-up that is unfinished goes on instead."""
    (source, frame), station = _camera(calibrator), calibrator.station
    with calibrator.changing():
        calibrator.setup = calibrator.setup or TraySetup(
            source, frame, calibrator.reader.recognizer, lambda: station.moving
        )
        calibrator.run("setup")


def move_corners(calibrator: Calibrator, corners: Sequence[Point], mains_hz: int) -> None:
    with _setup(calibrator, "corners") as setup:
        setup.corners, setup.mains_hz = tuple(corners), mains_hz


def place_corners(calibrator: Calibrator, corners: Corners, mains_hz: int) -> None:
    with _setup(calibrator, "corners") as setup:
        setup.place_corners(corners, mains_hz, _camera(calibrator)[1])


def measure_paper(calibrator: Calibrator, *, skip: bool) -> None:
    with _setup(calibrator, "paper") as setup:
        if skip:
            setup.step = "dice"
        else:
            setup.working = True
            calibrator.later(setup.measure_paper)


def measure_dice(calibrator: Calibrator) -> None:
    with _setup(calibrator, "dice", "review") as setup:
        setup.working = True
        calibrator.later(setup.measure_dice)


def save(calibrator: Calibrator) -> None:
    with _setup(calibrator, "review") as setup:
        if setup.measurement:
            _set_tray(calibrator, setup.measurement.tray)


def discard(calibrator: Calibrator) -> None:
    with calibrator.changing():
        calibrator.pause("setup")
        calibrator.setup = None


def forget(calibrator: Calibrator) -> None:
    with calibrator.changing():
        _set_tray(calibrator, None)
        calibrator.later(calibrator.restore_camera)


def _set_tray(calibrator: Calibrator, tray: Tray | None) -> None:
    calibrator.current.change(lambda profile: profile.model_copy(update={"tray": tray}))
    discard(calibrator)


def _camera(calibrator: Calibrator) -> tuple[FrameSource, Image]:
    source, frame = calibrator.station.camera.source, calibrator.station.camera.latest
    if source is None or frame is None:
        raise CalibrationError("The camera has no picture: get it working first.")
    return source, frame.image


@contextmanager
def _setup(calibrator: Calibrator, *steps: SetupStep) -> Iterator[TraySetup]:
    with calibrator.tapped():
        if not calibrator.setup:
            raise CalibrationError("That set-up has ended: start it again from the menu.")
        calibrator.setup.expect(*steps)
        calibrator.run("setup")
        yield calibrator.setup
