from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import pytest

from rules import blood_and_bile as rules
from rules.blood_and_bile import Held, Move, Stakes


@pytest.mark.parametrize(
    ("dice", "asset_on", "difficulty", "dangerous", "successes", "lost"),
    [
        ((5, 2), None, 5, False, 1, ()),
        ((5, 5), None, 5, False, 2, (5,)),
        ((2, 3), None, 5, True, 0, (2,)),
        ((2, 3), None, 5, False, 0, ()),
        ((1, 4, 4), None, 5, True, 0, (1, 4)),
        ((2, 2, 2), None, 5, True, 0, (2, 2, 2)),
        ((6, 6), 0, 7, False, 1, ()),
        ((4, 4, 4), 0, 5, False, 1, (4,)),
        ((3, 3, 4), 0, 4, False, 2, (4,)),
        ((2, 2, 4), None, 5, True, 0, (2, 2)),
        ((1, 5), None, 5, True, 1, ()),
    ],
)
def test_outcomes(dice, asset_on, difficulty, dangerous, successes, lost):
    outcome = rules.resolve(rules.with_asset(dice, asset_on), Stakes(difficulty, dangerous))
    assert (outcome.success, outcome.successes, outcome.lost) == (successes > 0, successes, lost)


def test_the_player_chooses_between_equal_dice():
    dice = (4, 1, 4)
    assert rules.ways_to_lose(dice, rules.resolve(dice, Stakes(5, True))) == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("count", "double", "triple"), [(1, "0", "0"), (2, "1/6", "0"), (3, "5/12", "1/36")]
)
def test_first_throws(count, double, triple):
    assert [str(rules.first_throw_chance(count, alike)) for alike in (2, 3)] == [double, triple]


@pytest.mark.parametrize(
    ("count", "matching", "plain", "helped"),
    [
        (1, 1, "0", "0"),
        (2, 0, "1/6", "0"),
        (2, 1, "1/36", "0"),
        (2, 2, "1/216", "0"),
        (3, 0, "4/9", "7/72"),
        (3, 1, "7/27", "31/1296"),
        (3, 2, "17/162", "41/7776"),
        (3, 3, "37/972", "17/15552"),
    ],
)
def test_matches_after_best_play(count, matching, plain, helped):
    assert str(rules.match_after_best_play(count, matching)) == plain
    assert str(rules.match_after_best_play(count, matching, asset=True)) == helped


HANDFULS = [(count, matching) for count in (1, 2, 3) for matching in range(count + 1)]


@pytest.mark.parametrize("difficulty", rules.DIFFICULTIES)
@pytest.mark.parametrize("asset", [False, True])
def test_best_play_reaches_the_chance_that_the_formula_gives(difficulty, asset):
    for count, matching in HANDFULS:
        searched = rules.prospect(count, matching, Stakes(difficulty), asset=asset).chance
        assert searched == rules.chance(difficulty, count, matching, asset=asset)


class BruteForce:
    """Plays out every order of rerolls on the dice as they lie, sharing no code with the rules.

    A score is (success, minus blood, minus assets used), so the greatest is the best. Scores are
    in 216ths, which keeps the mean over three rerolls whole.
    """

    def __init__(self, stakes, asset):
        self.stakes, self.asset = stakes, asset
        self.best = cache(lambda dice, free: max(self.options(dice, free).values()))

    def score(self, dice, boosted=None):
        dice = [value + (position == boosted) for position, value in enumerate(dice)]
        hits = len([value for value in dice if value >= self.stakes.difficulty])
        blood = len(dice) - len(set(dice)) + (self.stakes.dangerous and hits == 0)
        success = hits if self.stakes.extended else min(hits, 1)
        return (216 * success, -216 * blood, -216 * (boosted is not None))

    def options(self, dice, free):
        scores = {(Move.KEEP, None): self.score(dice)}
        for at in range(len(dice)):
            if self.asset:
                scores[Move.ASSET, at] = self.score(dice, at)
            if at in free:
                after = [
                    self.best((*dice[:at], value, *dice[at + 1 :]), free - {at})
                    for value in range(1, 7)
                ]
                scores[Move.REROLL, at] = tuple(sum(part) // 6 for part in zip(*after, strict=True))
        return scores

    def endings(self, dice, free):
        yield from (self.score(dice, at) for at in [None, *range(len(dice) * self.asset)])
        for at, value in product(sorted(free)[:1], range(7)):
            yield from self.endings((*dice[:at], value or dice[at], *dice[at + 1 :]), free - {at})


def scored(prospect, stakes):
    success = prospect.successes if stakes.extended else prospect.chance
    return (216 * success, -216 * prospect.blood, -216 * prospect.asset)


@pytest.mark.parametrize(
    "difficulty",
    [pytest.param(n, marks=() if n == 5 else pytest.mark.slow) for n in rules.DIFFICULTIES],
)
@pytest.mark.parametrize(("dangerous", "extended", "asset"), list(product([False, True], repeat=3)))
def test_advice_agrees_with_a_brute_force_search(difficulty, dangerous, extended, asset):
    stakes = Stakes(difficulty, dangerous, extended)
    twin = BruteForce(stakes, asset)
    for count, matching in HANDFULS:
        free = frozenset(range(matching))
        scores = [twin.best(dice, free) for dice in product(range(1, 7), repeat=count)]
        before = tuple(Fraction(sum(part), 6**count) for part in zip(*scores, strict=True))
        assert scored(rules.prospect(count, matching, stakes, asset=asset), stakes) == before
        for rerollable, fixed in product(
            combinations_with_replacement(range(6, 0, -1), matching),
            combinations_with_replacement(range(1, 7), count - matching),
        ):
            dice = rerollable + fixed
            hand = tuple(Held(value, at in free) for at, value in enumerate(dice))
            options = rules.options(hand, stakes, asset=asset)
            found = {(one.move, one.position): scored(one.prospect, stakes) for one in options}
            assert found == twin.options(dice, free)
            assert scored(rules.best_option(options, stakes).prospect, stakes) == max(
                found.values()
            )
            hopeful = any(ending > twin.score(dice) for ending in twin.endings(dice, free))
            assert rules.can_improve(hand, stakes, asset=asset) == hopeful
