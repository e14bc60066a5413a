from fractions import Fraction
from itertools import product

import pytest

from rules import liars_dice
from rules.charm import CharmOn
from rules.dice import FACES, Die
from rules.liars_dice import Bid


def count_of(bid, faces, charm_on):
    return sum(liars_dice.counts(Die(face), CharmOn(charm_on), bid) for face in faces)


@pytest.mark.parametrize(
    ("face", "charm_on", "count"),
    [("4", 6, 5), ("4", 1, 4), ("6", 6, 3), ("6", 1, 4), ("1", 1, 2), ("charm", 6, 3), ("2", 6, 3)],
)
def test_a_bid_counts_its_face_and_each_wild_once(face, charm_on, count):
    dice = ["4", "4", "6", "6", "charm", "1", "3"]
    assert count_of(Bid(count, face), dice, charm_on) == count
    assert Bid(count, face).stands(count) and not Bid(count + 1, face).stands(count)


@pytest.mark.parametrize("charm_on", CharmOn)
def test_odds_agree_with_counting_every_throw(charm_on):
    for count, face, unseen in product(range(1, 6), FACES, (0, 1, 3)):
        bid, seen = Bid(count, face), ("charm", "4")
        throws = product("123456", repeat=unseen)
        stands = sum(bid.stands(count_of(bid, seen + throw, charm_on)) for throw in throws)
        counted = count_of(bid, seen, charm_on)
        assert liars_dice.chance(bid, charm_on, unseen, counted) == Fraction(stands, 6**unseen)
