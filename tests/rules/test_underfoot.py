from fractions import Fraction
from itertools import product

import pytest

from rules import underfoot
from rules.charm import CharmOn, is_charm, number
from rules.dice import Die
from rules.underfoot import Approach


def resolve(size, kind, faces, charm_on=6):
    return underfoot.resolve(
        underfoot.judge(Die(face), CharmOn(charm_on), size, Approach(kind)) for face in faces
    )


@pytest.mark.parametrize(
    ("face", "charm_on", "in_underfoot", "as_number", "wild"),
    [
        ("charm", 6, None, 6, True),
        ("6", 6, None, 6, True),
        ("1", 6, 1, 1, False),
        ("charm", 1, None, 1, True),
        ("1", 1, None, 1, True),
        ("6", 1, 1, 6, False),
        ("4", 1, 4, 4, False),
    ],
)
def test_each_game_reads_a_face_its_own_way(face, charm_on, in_underfoot, as_number, wild):
    die = Die(face), CharmOn(charm_on)
    assert (underfoot.value(*die), number(*die), is_charm(*die)) == (in_underfoot, as_number, wild)


@pytest.mark.parametrize(
    ("size", "kind", "faces", "charm_on", "success", "charms", "charmed_failure"),
    [
        (3, "big", "3", 6, True, 0, False),
        (3, "small", "3", 6, True, 0, False),
        (3, "big", "4", 6, False, 0, False),
        (3, "small", "2", 6, False, 0, False),
        (5, "big", "charm", 6, False, 1, True),
        (1, "small", "6", 6, False, 1, True),
        (2, "big", "4 charm charm 2", 6, True, 2, False),
        (1, "big", "6", 1, True, 0, False),
    ],
)
def test_outcomes(size, kind, faces, charm_on, success, charms, charmed_failure):
    outcome = resolve(size, kind, faces.split(), charm_on)
    assert (outcome.success, outcome.charms) == (success, charms)
    assert outcome.charmed_failure == charmed_failure


def test_climbing_2_rolls_3_dice():
    assert underfoot.dice_rolled(2) == 3


@pytest.mark.parametrize(("tricks", "points"), [(0, 5), (1, 5), (2, 4), (4, 2)])
def test_tricks_after_the_first_cost_skill_points(tricks, points):
    assert underfoot.points_for_skills(tricks) == points


def test_a_pixie_buys_one_die():
    assert underfoot.trick_cost(bought=1) == 2
    assert underfoot.chance(1, Approach.SMALL, underfoot.dice_rolled(bought=1)) == Fraction(35, 36)


def test_the_ability_is_free_until_dice_are_bought():
    assert [underfoot.trick_cost(bought, is_ability=True) for bought in (0, 1)] == [0, 2]


@pytest.mark.parametrize("charm_on", CharmOn)
def test_odds_agree_with_counting_every_throw(charm_on):
    for size, kind, count in product(underfoot.SIZES, Approach, (1, 2, 3)):
        throws = product("123456", repeat=count)
        wins = sum(resolve(size, kind, throw, charm_on).success for throw in throws)
        assert underfoot.chance(size, kind, count) == Fraction(wins, 6**count)
