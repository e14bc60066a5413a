"""What players can do in a lesson. All may raise `CalibrationError`."""

from collections.abc import Iterator
from contextlib import contextmanager

from calibration.calibrator import Calibrator
from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.edits import LessonEdit
from calibration.lessons.lesson import Lesson
from calibration.profile_file import ProfileFile
from vision.seen import Image


def begin(calibrator: Calibrator) -> None:
    """A lesson that is unfinished goes on instead."""
    with calibrator.changing():
        calibrator.lesson = calibrator.lesson or Lesson(calibrator.current)
        calibrator.run("lesson")


def begin_editing(calibrator: Calibrator, file: ProfileFile, set_name: str, name: str) -> None:
    with calibrator.changing():
        lesson = calibrator.lesson
        if not (lesson and lesson.file is file and lesson.edits == (set_name, name)):
            if lesson and not lesson.is_blank:
                raise CalibrationError("Another die is being taught: finish or discard it first.")
            dice_set = file.profile.set_named(set_name)
            kinds = [kind for kind in dice_set.kinds if kind.name == name] if dice_set else []
            if not (dice_set and kinds):
                raise OutdatedError("That die has been removed or renamed: look, and tap again.")
            calibrator.lesson = Lesson.editing(file, dice_set, kinds[0])
        calibrator.run("lesson")


def edit(calibrator: Calibrator, change: LessonEdit) -> None:
    with _lesson(calibrator) as lesson:
        change.apply(lesson.draft, lesson.file.profile.vocabulary.colors)


def add_photo(calibrator: Calibrator, image: Image) -> None:
    profile = calibrator.own.profile.model_copy(update={"tray": None})
    dice = calibrator.reader.fitted(profile, blanks=True).read(image)
    with _lesson(calibrator) as lesson:
        lesson.add_photo(calibrator.own, image, dice)


def finish(calibrator: Calibrator) -> None:
    with _lesson(calibrator) as lesson:
        lesson.file.change(lesson.added_to)
        discard(calibrator)
        calibrator.later(lambda: calibrator.record_lesson(lesson))


def discard(calibrator: Calibrator) -> None:
    with calibrator.changing():
        calibrator.pause("lesson")
        calibrator.lesson = None


@contextmanager
def _lesson(calibrator: Calibrator) -> Iterator[Lesson]:
    with calibrator.tapped():
        if not calibrator.lesson:
            raise CalibrationError("That lesson has ended: see “My dice” in the menu.")
        yield calibrator.lesson
