"""Demo trays to calibrate on."""

import functools

from calibration.corners import propose_corners
from calibration.measuring import measure_tray
from calibration.profile_file import ProfileFile
from calibration.teaching import Label, example_of, with_examples
from hardware.demo import DemoDie, DemoTray
from hardware.demo.scene import DIE_SIDE
from rules.dice import Square
from tests.rig import reader
from vision.examples import cut_out
from vision.profile import Profile

HANDFUL = "red:1 green:2 blue:3 other:4 red:5 other:6"


def demo_dice(dice):
    """Such as "red:4 teal:charm"."""
    return [DemoDie(*reversed(die.split(":"))) for die in dice.split()]


def at_rest(tray):
    # Painting the frames of the throw itself would only cost time.
    tray._script.clear()
    tray._shown = tray._final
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


@functools.cache
def pictured(dice, seed=100):
    """Each of the demo's dice with its picture, from left to right."""
    frame, lying = thrown(dice, seed)
    squares = [Square(die.x, die.y, DIE_SIDE, die.angle) for die in lying]
    looks = reader().recognizer.classifier.look(frame, squares)
    return [(die, cut_out(frame, look.place)) for die, look in zip(lying, looks, strict=True)]


def examples(dice, say=lambda die: [die.face], seed=100):
    """`say` gives a label, or its face and color, for each of the demo's dice."""
    said = [(die, say(die), crop) for die, crop in pictured(dice, seed)]
    return [
        example_of(f"{seed}-{die.id}", "lesson", it if isinstance(it, Label) else Label(*it), crop)
        for die, it, crop in said
    ]


def taught(throws, say, profile=None):
    made = [each for seed, dice in enumerate(throws, 100) for each in examples(dice, say, seed)]
    return with_examples(profile or Profile(), made)


def save_profile(profile, path):
    ProfileFile(path).change(lambda _: profile)
