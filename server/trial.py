"""The commands of Check my dice."""

from dataclasses import replace
from functools import partial
from typing import IO

from calibration.lessons.lesson import Lesson
from calibration.trial.trial import Trial
from rules.dice import Roll, Source
from server.activities import add_steps, live_frame
from server.site import Site
from server.uploads import take_files
from station.pictures import FULL, shrunk
from station.recordings import LONGEST_SIDE_PX, record_scene
from station.rolls import check_count
from station.station import Station
from table.model import Token
from vision.photo import MAX_PHOTO_BYTES
from vision.seen import Image


def attach(site: Site) -> None:
    station, activities, calibrator = site.station, site.station.activities, site.station.calibrator

    def begin() -> None:
        if calibrator.current is calibrator.own:
            decline()
        activities.begin(Trial())

    def decline() -> None:
        station.run(calibrator.offer.close)

    def trial_photo(file: IO[bytes], _: str) -> None:
        def add(image: Image) -> None:
            # Read at its full size, as in play, but held at the size of a recorded throw.
            small = shrunk(image, LONGEST_SIDE_PX)
            scale = small.shape[1] / image.shape[1]
            read = calibrator.readers.photos.read(image)
            dice = [replace(die, square=die.square.scaled(scale), box=None) for die in read]
            check_count(Roll(dice=tuple(dice)))
            scene = calibrator.scene_of(Source.PHOTO, small, dice)
            station.run(lambda: activities.tapped(Trial).add(scene))

        station.with_photo(file.read, add)

    def look() -> None:
        """Read the tray as it is, after a throw that it did not notice."""
        _, image = live_frame(station)
        scene = calibrator.live_scene(image, calibrator.readers.frames.read(image))
        station.run(lambda: activities.tapped(Trial).add(scene, noticed=False))

    def confirm(picture: Token) -> None:
        throw = station.run(lambda: activities.tapped(Trial).shown(picture))
        # Too slow for the tray's thread. Commands come one at a time, so none changes it meanwhile.
        throw.study()
        station.run(lambda: activities.tapped(Trial).confirm(picture))
        station.chores.post(record_scene, station, throw.scene, throw.labels)

    def take_back(trial: Trial) -> None:
        station.chores.post(station.pictures.forget, trial.take_back().scene.id, FULL)

    def lesson(trial: Trial) -> None:
        trial.concluded()
        activities.begin(Lesson(calibrator.current))
        trial.lend_new_faces(activities.tapped(Lesson))

    def repeat(trial: Trial) -> None:
        activities.hold(Trial(earlier=trial.concluded().tally))

    site.commands.add_all("trial", begin, decline, look, confirm)
    add_steps(site, Trial, Trial.correct, Trial.skip, take_back, Trial.conclude)
    add_steps(site, Trial, Trial.go_on, Trial.teach, Trial.forget, lesson, repeat)
    take_files(site, "/ui/trial/photo", MAX_PHOTO_BYTES, trial_photo)
    station.states.add(partial(_compare_after_teaching, station))


def _compare_after_teaching(station: Station, _: object) -> None:
    """Whenever something is taught while a verdict is shown, its throws are read again."""
    trial, calibrator = station.activities.running, station.calibrator
    if isinstance(trial, Trial) and (verdict := trial.verdict):
        sets = calibrator.profile_for(trial.confirmed[0].scene.source).sets
        if sets != verdict.compared_with and not verdict.comparing:
            verdict.compared_with, verdict.comparing = sets, True
            station.chores.post(verdict.compare, trial.held_out(), calibrator.readers.plain)
            station.tray.wake()
