"""What players can do in Check my dice. All may raise `CalibrationError`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.edits import Typed
from calibration.teaching import Crop, example_of, picture_of, with_examples, without_examples
from calibration.trial.cures import has_new_face
from calibration.trial.throws import Status, TrialDie, TrialThrow
from calibration.trial.trial import Trial, Verdict, compare
from rules.dice import Reading, Roll, Shape, Source, Square
from station import lesson_actions
from station.pictures import shrunk
from station.recordings import LONGEST_SIDE_PX, forget_scene, record_scene
from station.rolls import check_count
from station.setup_actions import live_picture
from station.station import Station
from station.worker import on_tray
from table.model import Token
from vision.examples import pixels_of
from vision.profile import DiceSet, Name, Share
from vision.seen import Image


@on_tray
def begin(station: Station) -> None:
    """A trial that is unfinished goes on instead."""
    calibrator = station.calibrator
    calibrator.trial = calibrator.trial or Trial()
    if calibrator.current is calibrator.own:
        calibrator.offer.close()
    station.enter("trial")


@on_tray
def decline(station: Station) -> None:
    station.calibrator.offer.close()


def add_photo(station: Station, content: Callable[[], bytes]) -> None:
    """Raises `PhotoError` and `RefusedError` too."""

    def add(image: Image) -> None:
        # Read at its full size, as in play, but held at the size of a recorded throw.
        small = shrunk(image, LONGEST_SIDE_PX)
        scale = small.shape[1] / image.shape[1]
        dice = [_scaled(die, scale) for die in station.calibrator.readers.photos.read(image)]
        check_count(Roll(dice=tuple(dice)))
        scene = station.calibrator.scene_of(Source.PHOTO, small, dice)
        station.run(lambda: _trial(station).add(scene))

    station.with_photo(content, add)


def _scaled(die: Reading, scale: float) -> Reading:
    at = die.square
    return replace(
        die, square=Square(at.x * scale, at.y * scale, at.side * scale, at.angle), box=None
    )


def look(station: Station) -> None:
    """Read the tray as it is, after a throw that it did not notice."""
    source, image = live_picture(station)
    scene = station.calibrator.scene_of(
        source, image, station.calibrator.readers.frames.read(image)
    )
    station.run(lambda: _trial(station).add(scene, noticed=False))


@on_tray
def correct(
    station: Station,
    picture: Token,
    at: int,
    shape: Shape,
    face: Name | Typed,
    color: Name,
    status: Status,
) -> None:
    _trial(station).shown(picture).correct(at, shape, face, color, status)


def add_die_at(station: Station, picture: Token, x: Share, y: Share) -> None:
    """Add the die that was tapped, at these shares of the throw's picture."""
    scene = _shown(station, picture).scene
    die = scene.die_near(station.calibrator.readers.plain, pixels_of(scene.jpeg), x, y)
    station.run(lambda: _trial(station).shown(picture).add_missed(die))


def confirm(station: Station, picture: Token) -> None:
    throw = _shown(station, picture)
    advice = throw.advice_on(pixels_of(throw.scene.jpeg)) if throw.misses else []
    station.run(lambda: _trial(station).confirm(picture, advice))
    station.chores.post(record_scene, station, throw.scene, throw.labels)


@on_tray
def skip(station: Station, picture: Token) -> None:
    trial = _trial(station)
    trial.waiting.remove(trial.shown(picture))


@on_tray
def take_back(station: Station) -> None:
    station.chores.post(forget_scene, station, _trial(station).take_back().scene)


@on_tray
def conclude(station: Station) -> None:
    _trial(station).conclude()


@on_tray
def go_on(station: Station) -> None:
    """Add more throws to those of the verdict."""
    trial = _trial(station)
    trial.verdict, trial.trouble = None, None


@on_tray
def repeat(station: Station) -> None:
    station.calibrator.trial = Trial(earlier=_verdict(station).tally)


@on_tray
def end(station: Station) -> None:
    station.calibrator.trial = None


def teach(station: Station) -> None:
    """Teach the dice of half the throws, as if each had been corrected in play."""
    trial, throws = _for_teaching(station)
    examples = [
        example_of(f"{throw.scene.id}-{at}", "correction", die.label, crop)
        for throw, at, die, crop in _pictures(throws)
    ]
    if not examples:
        raise CalibrationError(
            "These dice are too small or too blurred to learn from: "
            "bring the camera closer, and check again."
        )

    def learn() -> None:
        throws[0].scene.file.change(lambda profile: with_examples(profile, examples))
        trial.learned += [example.id for example in examples]
        for throw in throws:
            throw.used_for_teaching = True

    station.run(learn)


@on_tray
def forget(station: Station) -> None:
    """Take back what `teach` did."""
    trial = _trial(station)
    if trial.learned:
        trial.throws[0].scene.file.change(lambda old: without_examples(old, trial.learned))
        trial.learned = []


def begin_lesson(station: Station) -> None:
    """It starts with the new faces in half the throws, unless another lesson is unfinished."""
    _, throws = _for_teaching(station)
    pictures = [each for each in _pictures(throws) if has_new_face(each[0], each[2])]

    def begin_with_pictures() -> None:
        lesson_actions.begin(station)
        if (lesson := station.calibrator.lesson) and lesson.is_blank:
            for throw, _, die, crop in pictures:
                lesson.add_named(throw.scene.file, crop, die.truth)
                throw.used_for_teaching = True

    station.run(begin_with_pictures)


def _pictures(throws: Iterable[TrialThrow]) -> Iterator[tuple[TrialThrow, int, TrialDie, Crop]]:
    """Of each die that can be learned from."""
    for throw in throws:
        scene, image = throw.scene, pixels_of(throw.scene.jpeg)
        for at, die in throw.counted.items():
            with suppress(CalibrationError):
                yield throw, at, die, picture_of(image, scene.dice[at].square, scene.read_with.tray)


def compare_after_teaching(station: Station) -> None:
    """Whenever something is taught while a verdict is shown, its throws are read again."""
    calibrator = station.calibrator

    def look_for_changes(_: object) -> None:
        trial = calibrator.trial
        if station.mode.activity == "trial" and trial and (verdict := trial.verdict):
            sets = calibrator.profile_for(trial.confirmed[0].scene.source).sets
            if sets != verdict.compared_with and not verdict.comparing:
                verdict.compared_with, verdict.comparing = sets, True
                station.chores.post(read_again, verdict, trial.held_out(), sets)
                station.tray.wake()

    def read_again(verdict: Verdict, throws: list[TrialThrow], sets: tuple[DiceSet, ...]) -> None:
        pictured = ((throw, pixels_of(throw.scene.jpeg)) for throw in throws)
        try:
            verdict.teaching = compare(pictured, calibrator.readers.plain, sets)
        finally:
            verdict.comparing = False

    station.states.add(look_for_changes)


def picture(station: Station, id: str) -> bytes | None:
    trial = station.calibrator.trial
    throws = trial.throws if trial else []
    return next((throw.scene.jpeg for throw in throws if throw.scene.id == id), None)


def _trial(station: Station) -> Trial:
    if not station.calibrator.trial:
        raise CalibrationError("That check has ended: see “Check my dice” in the menu.")
    station.mode.keep_awake()
    return station.calibrator.trial


def _shown(station: Station, picture: str) -> TrialThrow:
    return station.run(lambda: _trial(station).shown(picture))


def _verdict(station: Station) -> Verdict:
    if not (verdict := _trial(station).verdict):
        raise OutdatedError("That check has no verdict now: look, and tap again.")
    return verdict


def _for_teaching(station: Station) -> tuple[Trial, list[TrialThrow]]:
    station.run(_verdict, station)
    trial = station.run(_trial, station)
    return trial, trial.for_teaching()
