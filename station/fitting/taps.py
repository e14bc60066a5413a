"""What each tap in the set-up and teaching screens does. All raise `TableError` to refuse."""

from collections.abc import Collection, Sequence

from calibration.teaching import Word, with_examples, without_examples
from hardware.source import CameraSettings, FrameSource
from station.fitting.fitting import Fitting
from station.fitting.lesson import Lesson
from station.fitting.recorder import recording_of
from station.fitting.shelf import Shelf
from station.fitting.tray_setup import TraySetup
from table.errors import RefusedError
from table.roll import Source
from vision.profile import Corners, Tray
from vision.seen import Image


def _camera(fitting: Fitting) -> tuple[FrameSource, Image]:
    source, frame = fitting.station.camera.source, fitting.station.camera.latest
    if source is None or frame is None:
        raise RefusedError("The camera has no picture: get it working first.")
    return source, frame.image


def begin_setup(fitting: Fitting) -> None:
    (source, frame), station = _camera(fitting), fitting.station
    fitting.begin(TraySetup(source, frame, fitting.reader.recognizer, lambda: station.state.moving))
    # What was locked under another light may show nothing at all under this one.
    source.restore(CameraSettings())


def place_corners(fitting: Fitting, corners: Corners, mains_hz: int) -> None:
    with fitting.within(TraySetup) as setup:
        setup.expect("corners")
        setup.place_corners(corners, mains_hz, _camera(fitting)[1])


def measure_paper(fitting: Fitting, *, skip: bool) -> None:
    with fitting.within(TraySetup) as setup:
        setup.expect("paper")
        if skip:
            setup.step = "dice"
        else:
            setup.working = True
            fitting.later(setup.measure_paper)


def measure_dice(fitting: Fitting) -> None:
    with fitting.within(TraySetup) as setup:
        setup.expect("dice", "review")
        setup.working = True
        fitting.later(setup.measure_dice)


def save_setup(fitting: Fitting) -> None:
    with fitting.within(TraySetup) as setup:
        setup.expect("review")
        if setup.survey:
            _set_tray(fitting, setup.survey.tray)


def forget_setup(fitting: Fitting) -> None:
    with fitting.changing():
        _set_tray(fitting, None)
        fitting.later(fitting.restore_camera)


def _set_tray(fitting: Fitting, tray: Tray | None) -> None:
    fitting.shelf.change(lambda profile: profile.model_copy(update={"tray": tray}))
    fitting.end()


def begin_lesson(fitting: Fitting) -> None:
    _camera(fitting)
    fitting.begin(Lesson(fitting.white_gains()))


def confirm_throw(fitting: Fitting, throw: str, words: Sequence[Word]) -> None:
    with fitting.within(Lesson) as lesson:
        shown, examples = lesson.examples(throw, words, fitting.reader.recognizer.classifier)
        fitting.shelf.change(lambda profile: with_examples(profile, examples))
        lesson.learned(shown, examples, fitting.shelf.profile)
        source = Source.SIMULATED if fitting.shelf is fitting.demo else Source.CAMERA
        by_id = {die.id: word for die, word in zip(shown.dice, words, strict=True)}
        recording = recording_of(shown.id, source, shown.roll, by_id)
        fitting.later(lambda: fitting.recorder.keep(*recording))


def forget_examples(fitting: Fitting, shelf: Shelf, ids: Collection[str] | None) -> None:
    """With no ids, all of them."""
    with fitting.changing():
        chosen = {example.id for example in shelf.profile.examples} if ids is None else ids
        shelf.change(lambda profile: without_examples(profile, chosen))
