"""What players can do in a lesson, and to a set of dice. All may raise `CalibrationError`."""

from collections.abc import Callable
from functools import partial

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.edits import LessonEdit
from calibration.lessons.lesson import Lesson
from calibration.lessons.stored import StoredLesson
from calibration.my_dice import ProfileName
from calibration.scene import Scene
from calibration.set_edits import SetEdit, follow_in_lesson, spare_lesson, with_edit
from rules.dice import Source
from station.pictures import to_jpeg
from station.recordings import record_scene
from station.setup_actions import live_picture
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
    old = lesson.edits if lesson and lesson.file is file else None
    if not old or (old.set_name, old.name) != (set_name, name):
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
        scene = station.calibrator.scene_of(Source.PHOTO, image, dice)
        station.run(lambda: _lesson(station).add_photo(scene, image))

    station.with_photo(content, add)


@on_tray
def look(station: Station) -> None:
    """A throw in which nothing was found leaves no picture, so the tray itself can be tapped."""
    _lesson(station).show(station.calibrator.scene_of(*live_picture(station), ()))


def add_die_at(station: Station, picture: Token, x: Share, y: Share) -> None:
    """Add the die that was tapped, at these shares of the lesson's picture."""
    scene = _scene(station, picture)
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
    for scene, words in lesson.labelled_throws():
        station.chores.post(record_scene, station, scene, words)


@on_tray
def discard(station: Station) -> None:
    station.calibrator.lesson = None


def edit_set(station: Station, edit: SetEdit) -> None:
    """An unfinished lesson for the same profile is kept in step."""
    lesson = station.calibrator.lesson
    if lesson and lesson.file is not station.calibrator.files[edit.profile]:
        lesson = None
    if lesson:
        spare_lesson(lesson, edit)
    station.change_profile(edit.profile, partial(with_edit, edit=edit))
    if lesson:
        station.run(follow_in_lesson, lesson, edit)


def keep_on_disk(station: Station) -> None:
    """Saves the unfinished lesson after each change, so that it survives a restart."""
    calibrator = station.calibrator

    def present() -> StoredLesson | None:
        lesson = calibrator.lesson
        if lesson is None or lesson.is_blank:
            return None
        return StoredLesson.of(lesson, "demo" if lesson.file is calibrator.demo else "own")

    latest = station.run(present)

    def look_for_changes(_: object) -> None:
        nonlocal latest
        if (now := present()) != latest:
            latest = now
            station.chores.post(save, now)

    def save(stored: StoredLesson | None) -> None:
        # Typing is quicker than an SD card, so only the latest of several changes is written.
        if stored is not latest:
            return
        trouble = None
        try:
            if stored:
                calibrator.lesson_file.write(stored)
            else:
                calibrator.lesson_file.delete()
        except OSError as error:
            trouble = f"The lesson is not being saved ({error.strerror}): check the disk."
        station.post(station.notify, "lesson-unsaved", trouble)

    station.states.add(look_for_changes)


def _lesson(station: Station) -> Lesson:
    if not station.calibrator.lesson:
        raise CalibrationError("That lesson has ended: see “My dice” in the menu.")
    station.mode.keep_awake()
    return station.calibrator.lesson


def _scene(station: Station, id: str) -> Scene | None:
    lesson = station.calibrator.lesson
    scene = lesson.scene if lesson else None
    return scene if scene and scene.id == id else None
