"""The commands of a lesson."""

from typing import IO

from calibration.errors import CalibrationError
from calibration.lessons import edits
from calibration.lessons.lesson import Lesson
from calibration.my_dice import SetAddress
from rules.dice import Source
from server.activities import add_steps, live_frame
from server.site import Site
from server.uploads import take_files
from station.recordings import record_scene
from vision.photo import MAX_PHOTO_BYTES
from vision.profile import Name
from vision.seen import Image


def attach(site: Site) -> None:
    station, activities, calibrator = site.station, site.station.activities, site.station.calibrator

    def reopen(of: SetAddress, name: Name) -> None:
        station.run(change_die, Lesson.editing(calibrator.files[of.profile], of.set_name, name))

    def change_die(new: Lesson) -> None:
        old = activities.find(Lesson)
        if old and (old.file, old.edits) != (new.file, new.edits):
            if not old.is_blank:
                raise CalibrationError("Another die is being taught: finish or discard it first.")
            activities.hold(new)
        activities.begin(new)

    def lesson_photo(file: IO[bytes], _: str) -> None:
        def add(image: Image) -> None:
            readers = calibrator.readers
            dice = readers.plain.fitted(readers.for_photos, blanks=True).read(image)
            scene = calibrator.scene_of(Source.PHOTO, image, dice)
            station.run(lambda: activities.tapped(Lesson).add_photo(scene, image))

        station.with_photo(file.read, add)

    def look(lesson: Lesson) -> None:
        """A throw in which nothing was found leaves no picture, so the tray itself is tapped."""
        lesson.show(calibrator.live_scene(live_frame(station)[1], ()))

    def finish(lesson: Lesson) -> None:
        lesson.file.change(lesson.added_to)
        activities.end("lesson")
        for scene, words in lesson.labelled_throws():
            station.chores.post(record_scene, station, scene, words)

    site.commands.add("lesson.begin", lambda: activities.begin(Lesson(calibrator.current)))
    site.commands.add("lesson.reopen", reopen)
    add_steps(site, Lesson, *edits.ALL, is_entry=True)
    add_steps(site, Lesson, look, finish)
    take_files(site, "/ui/lesson/photo", MAX_PHOTO_BYTES, lesson_photo)
