import cmath
from dataclasses import replace

import numpy as np
import pytest

from hardware.demo import DemoDie
from rules.dice import Doubt, Shape, Square
from tests.calibration.trays import measured, reader, thrown
from vision.cocked import find_cocked, flat_die
from vision.profile import Profile
from vision.recognizer import Detection

SHAPE = (600, 800, 3)
SPOTS = [(100, 90), (700, 120), (420, 310), (150, 500), (650, 480), (300, 200)]
CAMERAS = {
    "overhead": (0, 1.1),
    "far above": (0, 0.3),
    "from the side": (-0.4j, 0.9),
    "from a chair": (-0.72j, 0.4),
}


def lying(camera):
    """Dice as a faultless classifier sees them, with nothing near them to lean on."""
    slant, spread = CAMERAS[camera]
    nothing = np.zeros(1, np.float32)
    leans = [slant + spread * complex(x - 400, y - 300) / 1000 for x, y in SPOTS]
    return [
        Detection(Square(*spot, 50), Shape.D6, nothing, nothing, 1, 0.02, lean, 0)
        for spot, lean in zip(SPOTS, leans, strict=True)
    ]


def tilted(die, bearing):
    return replace(die, lean=die.lean + cmath.rect(0.5, bearing))


@pytest.mark.parametrize("camera", CAMERAS)
def test_flat_dice_are_not_flagged_together_or_alone(camera):
    dice = lying(camera)
    assert not any(find_cocked(dice, SHAPE))
    assert not any(find_cocked([die], SHAPE)[0] for die in dice)


@pytest.mark.parametrize("lean", [0.2 - 0.42j, -0.2 - 0.42j, 0.1 - 0.3j])
def test_a_lone_die_under_a_camera_that_is_tipped_forward_is_not_flagged(lean):
    """The classifier has its doubts about any die that shows so much of its side."""
    die = replace(lying("overhead")[2], lean=lean, cocked=0.2)
    assert find_cocked([die], SHAPE) == [False]


@pytest.mark.parametrize("camera", ["overhead", "far above", "from the side"])
@pytest.mark.parametrize("bearing", range(6))
def test_a_tilted_die_is_told_by_the_others_or_by_those_of_the_set_up(camera, bearing):
    *flat, die = lying(camera)
    assert find_cocked([*flat, tilted(die, bearing)], SHAPE) == [False] * 5 + [True]
    at_set_up = [flat_die(each, SHAPE) for each in flat]
    assert find_cocked([tilted(die, bearing)], SHAPE, at_set_up) == [True]


def test_two_tilted_dice_cast_no_doubt_on_the_rest():
    *flat, one, other = lying("overhead")
    assert find_cocked([tilted(one, 1), tilted(other, 4), *flat], SHAPE) == [True] * 2 + [False] * 4


@pytest.mark.parametrize(("flat", "set_up"), [(4, False), (0, True)])
def test_the_demo_trays_cocked_die_is_flagged(flat, set_up):
    fitted = reader().fitted(Profile(tray=measured().tray if set_up else None))
    for seed in range(4):
        frame, _ = thrown([DemoDie(color="red", cocked=True), *[DemoDie()] * flat], seed)
        flagged = [die.color for die in fitted.read(frame) if Doubt.COCKED in die.doubts]
        assert flagged == ["red"]
