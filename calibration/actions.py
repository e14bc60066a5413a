"""What players can do in a set-up or a lesson. All may raise `CalibrationError`."""

from collections.abc import Collection, Sequence

from calibration.calibrator import Calibrator
from calibration.errors import CalibrationError
from calibration.lesson import Lesson
from calibration.profile_file import ProfileFile
from calibration.teaching import Label, with_examples, without_examples
from calibration.tray_setup import TraySetup
from hardware.source import CameraSettings, FrameSource
from vision.profile import Corners, Tray
from vision.seen import Image


def _camera(calibrator: Calibrator) -> tuple[FrameSource, Image]:
    source, frame = calibrator.station.camera.source, calibrator.station.camera.latest
    if source is None or frame is None:
        raise CalibrationError("The camera has no picture: get it working first.")
    return source, frame.image


def begin_setup(calibrator: Calibrator) -> None:
    (source, frame), station = _camera(calibrator), calibrator.station
    calibrator.begin(TraySetup(source, frame, calibrator.reader.recognizer, lambda: station.moving))
    # What was locked under another light may show nothing at all under this one.
    source.restore(CameraSettings())


def place_corners(calibrator: Calibrator, corners: Corners, mains_hz: int) -> None:
    with calibrator.within(TraySetup) as setup:
        setup.expect("corners")
        setup.place_corners(corners, mains_hz, _camera(calibrator)[1])


def measure_paper(calibrator: Calibrator, *, skip: bool) -> None:
    with calibrator.within(TraySetup) as setup:
        setup.expect("paper")
        if skip:
            setup.step = "dice"
        else:
            setup.working = True
            calibrator.later(setup.measure_paper)


def measure_dice(calibrator: Calibrator) -> None:
    with calibrator.within(TraySetup) as setup:
        setup.expect("dice", "review")
        setup.working = True
        calibrator.later(setup.measure_dice)


def save_setup(calibrator: Calibrator) -> None:
    with calibrator.within(TraySetup) as setup:
        setup.expect("review")
        if setup.measurement:
            _set_tray(calibrator, setup.measurement.tray)


def forget_setup(calibrator: Calibrator) -> None:
    with calibrator.changing():
        _set_tray(calibrator, None)
        calibrator.later(calibrator.restore_camera)


def _set_tray(calibrator: Calibrator, tray: Tray | None) -> None:
    calibrator.current.change(lambda profile: profile.model_copy(update={"tray": tray}))
    calibrator.end()


def begin_lesson(calibrator: Calibrator) -> None:
    _camera(calibrator)
    calibrator.begin(Lesson(calibrator.white_gains()))


def confirm_throw(calibrator: Calibrator, throw: str, words: Sequence[Label]) -> None:
    with calibrator.within(Lesson) as lesson:
        shown, examples = lesson.examples(throw, words)
        calibrator.current.change(lambda profile: with_examples(profile, examples))
        lesson.learned(shown, examples, calibrator.current.profile)
        by_id = {die.tray_id: word for die, word in zip(shown.dice, words, strict=True)}
        calibrator.record_lesson(shown.id, shown.pictured, by_id)


def forget_examples(calibrator: Calibrator, file: ProfileFile, ids: Collection[str] | None) -> None:
    """With no ids, all of them."""
    with calibrator.changing():
        chosen = {example.id for example in file.profile.examples} if ids is None else ids
        file.change(lambda profile: without_examples(profile, chosen))
