"""Demo trays to calibrate on, as single frames and as a running station."""

import functools
from contextlib import ExitStack, contextmanager

from calibration.corners import propose_corners
from calibration.measuring import measure_tray
from calibration.teaching import Word, example_of, with_examples
from hardware.demo import DemoDie, DemoTray
from server.calibration import routes
from station.calibrated import calibrated
from tests.rig import Demo, rigged
from vision.examples import cut_out
from vision.profile import Profile
from vision.reader import Reader

HANDFUL = "red:1 green:2 blue:3 other:4 red:5 other:6"


@functools.cache
def reader():
    return Reader(threads=1)


def demo_dice(dice):
    """Such as "red:4 teal:charm"."""
    return [DemoDie(*reversed(die.split(":"))) for die in dice.split()]


def at_rest(tray):
    # Painting the frames of the throw itself would only cost time.
    tray._script.clear()
    return tray.read().image


def thrown(dice=HANDFUL, seed=1, light=(1, 1, 1), paper=False):
    """A frame, and the dice that lie in it from left to right."""
    tray = DemoTray(seed=seed)
    tray.set_light(*light)
    if dice:
        tray.throw(demo_dice(dice) if isinstance(dice, str) else dice)
    tray.lay_paper(paper)
    return at_rest(tray), tray.dice


def measured(*frames, corners=None, **known):
    corners = corners or propose_corners(thrown("")[0])
    return measure_tray(
        iter(frames or [thrown()[0]]), reader().recognizer, "demo tray", corners, **known
    )


def taught(throws, say, profile=None):
    """`say` gives the face and color to teach for each of the demo's dice."""
    examples = []
    for seed, dice in enumerate(throws, 100):
        frame, lying = thrown(dice, seed)
        for die, seen in zip(lying, reader().read(frame), strict=True):
            crop, classifier = cut_out(frame, seen.place), reader().recognizer.classifier
            word = say(die)
            word = word if isinstance(word, Word) else Word(*word)
            examples.append(example_of(f"{seed}-{die.id}", "lesson", word, crop, classifier))
    return with_examples(profile or Profile(), examples)


@contextmanager
def calibrated_rig(data, choice=None):
    made = []

    def part(site):
        made.extend(stack.enter_context(calibrated(site.station, reader(), data)))
        return routes(*made, site)

    with ExitStack() as stack, rigged(data, choice or Demo(), reader().read, [part]) as rig:
        rig.calibrator = made[0]
        yield rig
