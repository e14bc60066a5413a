from fractions import Fraction
from itertools import product

import pytest

from rules import liars_dice
from rules.charm import CharmOn
from rules.dice import FACES, Die
from rules.liars_dice import Bid


def resolve(bid, faces, charm_on):
    counted = (liars_dice.counts(Die(face), CharmOn(charm_on), bid) for face in faces)
    return liars_dice.resolve(counted, bid)


@pytest.mark.parametrize(
    ("face", "charm_on", "count"),
    [("4", 6, 5), ("4", 1, 4), ("6", 6, 3), ("6", 1, 4), ("1", 1, 2), ("charm", 6, 3), ("2", 6, 3)],
)
def test_a_bid_counts_its_face_and_each_wild_once(face, charm_on, count):
    dice = ["4", "4", "6", "6", "charm", "1", "3"]
    assert resolve(Bid(count, face), dice, charm_on) == liars_dice.Outcome(True, count)
    assert not resolve(Bid(count + 1, face), dice, charm_on).success


@pytest.mark.parametrize("charm_on", CharmOn)
def test_odds_agree_with_counting_every_throw(charm_on):
    for count, face, unseen in product(range(1, 6), FACES, (0, 1, 3)):
        bid, seen = Bid(count, face), ("charm", "4")
        throws = product("123456", repeat=unseen)
        stands = sum(resolve(bid, seen + throw, charm_on).success for throw in throws)
        counted = resolve(bid, seen, charm_on).count
        assert liars_dice.chance(bid, charm_on, unseen, counted) == Fraction(stands, 6**unseen)
