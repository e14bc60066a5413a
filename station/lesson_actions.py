"""What players can do in a lesson. All may raise `CalibrationError`."""

from collections.abc import Callable

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.edits import LessonEdit
from calibration.lessons.lesson import Lesson
from calibration.lessons.scene import Scene
from calibration.my_dice import ProfileName
from station.pictures import to_jpeg
from station.recordings import record_lesson
from station.station import Station
from station.worker import on_tray
from table.model import Token
from vision.profile import Name, Share
from vision.seen import Image


@on_tray
def begin(station: Station) -> None:
    """A lesson that is unfinished goes on instead."""
    calibrator = station.calibrator
    calibrator.lesson = calibrator.lesson or Lesson(calibrator.current)
    station.enter("lesson")


@on_tray
def begin_editing(station: Station, profile: ProfileName, set_name: Name, name: Name) -> None:
    file, lesson = station.calibrator.files[profile], station.calibrator.lesson
    if not (lesson and lesson.file is file and lesson.edits == (set_name, name)):
        if lesson and not lesson.is_blank:
            raise CalibrationError("Another die is being taught: finish or discard it first.")
        station.calibrator.lesson = Lesson.editing(file, set_name, name)
    station.enter("lesson")


@on_tray
def edit(station: Station, edit: LessonEdit) -> None:
    lesson = _lesson(station)
    edit.apply(lesson.draft, lesson.file.profile.vocabulary.colors)


def add_photo(station: Station, content: Callable[[], bytes]) -> None:
    """Raises `PhotoError` too."""

    def add(image: Image) -> None:
        readers = station.calibrator.readers
        dice = readers.plain.fitted(readers.for_photos, blanks=True).read(image)
        scene = Scene.of(station.calibrator.own, image, dice)
        station.run(lambda: _lesson(station).add_photo(scene, image))

    station.with_photo(content, add)


def add_die_at(station: Station, picture: Token | None, x: Share, y: Share) -> None:
    """Add the die that was tapped, at these shares of the lesson's picture or of the live one."""
    scene = _scene(station, picture) if picture else _live_scene(station)
    if scene is None:
        raise OutdatedError("That picture has been replaced: look, and tap again.")

    def add(image: Image) -> None:
        die = scene.die_near(station.calibrator.readers.plain, image, x, y)
        station.run(lambda: _lesson(station).add_tapped(scene, image, die))

    station.with_photo(lambda: scene.jpeg, add)


def picture(station: Station, id: str) -> bytes | None:
    """The lesson's last photo or throw, at the size that a page shows."""
    scene = _scene(station, id)
    return station.with_photo(lambda: scene.jpeg, to_jpeg) if scene else None


@on_tray
def finish(station: Station) -> None:
    lesson = _lesson(station)
    lesson.file.change(lesson.added_to)
    discard(station)
    station.chores.post(record_lesson, station, lesson)


@on_tray
def discard(station: Station) -> None:
    station.calibrator.lesson = None


def _lesson(station: Station) -> Lesson:
    if not station.calibrator.lesson:
        raise CalibrationError("That lesson has ended: see “My dice” in the menu.")
    station.mode.keep_awake()
    return station.calibrator.lesson


def _scene(station: Station, id: str) -> Scene | None:
    lesson = station.calibrator.lesson
    scene = lesson.scene if lesson else None
    return scene if scene and scene.id == id else None


def _live_scene(station: Station) -> Scene:
    frame, calibrator = station.camera.latest, station.calibrator
    if frame is None:
        raise CalibrationError("The camera has no picture: add a photo, and tap the die in that.")
    return Scene.of(calibrator.current, frame.image, (), calibrator.readers.white_gains)
