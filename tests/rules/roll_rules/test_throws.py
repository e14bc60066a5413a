"""Rules whose throws call for throws, and dice of other shapes."""

import itertools
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from rules.dice import Die, Shape
from rules.roll_rules.document import RuleError
from rules.roll_rules.limits import MAX_THROWS
from rules.roll_rules.odds import NoOddsError, first_tally, odds
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import preset
from rules.roll_rules.rule import FIRST
from tests.rules.roll_rules.test_presets import by_id

FARKLE = parse((Path(__file__).parents[3] / "docs" / "farkle.toml").read_text(encoding="utf-8"))
DAMAGE = parse("""
name = "Strike"
dice = 1
shapes = ["d8"]
[tallies]
damage = "sum(throw == 'damage') + count(throw == 'first' and not latest and value == 8)"
[throws]
damage = { dice = "highest() - 6", shapes = ["d4"] }
[outcomes]
hit = { when = "damage > 3" }
miss = {}
""")


def dice(text):
    words = (word.rpartition(":") for word in text.split())
    return [Die(face, shape=Shape(shape or "d6")) for shape, _, face in words]


def judged(terms, throws):
    scores, place = [], FIRST
    for throw in throws.split("/"):
        scores += [terms.scores(die, place) for die in dice(throw)]
        result = terms.judge(scores)
        place = result.call and result.call.place
    return result


@pytest.mark.parametrize(
    ("rule", "inputs", "throws", "outcome", "tallies"),
    [
        ("exploding", {"obstacle": 4}, "6 6 1 / 6 2 / 4", "success", [4]),
        ("exploding", {"obstacle": 4}, "6 6 1 / 3 4", "failure", [3]),
        ("aces", {}, "1 1", "fumble", [1]),
        ("aces", {}, "1", "failure", [1]),
        ("aces", {}, "6 5 / 1", "success", [7]),
        ("aces", {"target": 10}, "6 6 / 6 5 / 2", "raise", [14]),
        ("battle", {}, "6 3 5 / 5 4", "attacker", [2, 0]),
        ("battle", {}, "2 6 3 / 3 5", "split", [1, 1]),
        ("battle", {}, "4 / 1 4", "defender", [0, 1]),
        ("attack", {}, "3 4 1 6 / 4 3 6 / 4 5", "wounds", [1, 3, 2]),
        ("attack", {}, "3 / 3", "none", [0, 1, 0]),
        ("attack", {}, "1 2", "none", [0, 0, 0]),
        ("bank", {}, "4 / 6 / 1", "bust", [0]),
        ("d20", {"modifier": -19}, "d20:20", "critical", [1]),
        ("d20", {"modifier": 19, "keep": "lower"}, "d20:20 d20:1", "fumble", [20]),
        ("d20", {"modifier": 1, "keep": "higher"}, "d20:9 d20:1", "success", [10]),
        ("d20", {}, "d20:9", "failure", [9]),
        ("percent", {}, "d%:10 d10:0", "extreme", [10]),
        ("percent", {"skill": 51}, "d%:20 d10:5", "hard", [25]),
        ("percent", {"skill": 51}, "d%:20 d10:6", "success", [26]),
        ("percent", {"skill": 99}, "d10:0 d%:00", "failure", [100]),
        ("total", {}, "d4:4 3 d10:0 d20:17", "total", [34]),
        ("total", {}, "d%:70 3 d10:0", "total", [73]),
        ("total", {}, "d%:70 d10:0 d10:0", "total", [90]),
        ("total", {}, "d%:70 d10:0 d10:1", "total", [81]),
    ],
)
def test_outcomes(rule, inputs, throws, outcome, tallies):
    result = judged(preset(rule).terms(inputs), throws)
    assert (result.outcome.id, list(result.tallies.values()), result.call) == (
        outcome,
        tallies,
        None,
    )


@pytest.mark.parametrize(
    ("throws", "points", "then"),
    [
        ("1 5 2 3 4 4", 150, 4),
        ("1 5 2 3 4 4 / 2 2 2 6", 350, 1),
        ("1 5 2 3 4 4 / 2 2 2 6 / 5", 400, 6),
        ("1 1 1 1 3 4 / 2 3", 0, None),
    ],
)
def test_farkle(throws, points, then):
    result = judged(FARKLE.terms({}), throws)
    assert (result.points, result.call and result.call.dice) == (points, then)


@pytest.mark.parametrize(
    ("formula", "throws", "limit"), [("1", MAX_THROWS, "30 throws"), ("dice * 60", 2, "60 dice")]
)
def test_a_rule_that_would_go_on_for_ever_is_stopped(formula, throws, limit):
    text = f"name = 'x'\nthrows.more = {{ dice = '{formula}', repeat = true }}\noutcomes.x = {{}}"
    terms = parse(text).terms({})
    thrown = ["1", "1 " * 60] if throws == 2 else ["1"] * throws
    assert judged(terms, "/".join(thrown[:-1])).call
    result = judged(terms, "/".join(thrown))
    assert result.call is None and f"Stopped at the limit of {limit}" in result.details[0]
    assert by_id(odds(terms, dice("1"))) == {"x": 1}


def every_roll(terms, scores, place, shapes):
    """Each result with its chance, by going through every throw."""
    for faces in itertools.product(*(shape.faces for shape in shapes)):
        thrown = [Die(face, shape=shape) for face, shape in zip(faces, shapes, strict=True)]
        more = [*scores, *(terms.scores(die, place) for die in thrown)]
        call = (result := terms.judge(more)).call
        ends = [(result, Fraction(1))]
        if call:
            ends = every_roll(terms, more, call.place, call.step.shapes_of(call.dice))
        for result, chance in ends:
            for shape in shapes:
                chance /= len(shape.faces)
            yield result, chance


@pytest.mark.parametrize(
    ("rule", "inputs", "first"),
    [
        (preset("battle"), {"defenders": 1}, "1 1"),
        (preset("attack"), {}, "1"),
        (preset("d20"), {"keep": "lower"}, "d20:1 d20:1"),
        (preset("percent"), {}, "d%:00 d10:0"),
        (preset("total"), {}, "d%:00 d10:0 d4:1"),
        (preset("highest"), {}, "d8:1 1 d12:1"),
        (DAMAGE, {}, "d8:1"),
    ],
)
def test_odds_and_spreads_agree_with_brute_force(rule, inputs, first):
    terms, tally = rule.terms(inputs), first_tally(rule)
    outcomes, spread = Counter(), Counter()
    for result, chance in every_roll(terms, [], FIRST, [die.shape for die in dice(first)]):
        outcomes[result.outcome] += chance
        spread[result.tallies[tally]] += chance
    found = odds(terms, dice(first), tally=tally)
    assert (found.outcomes, found.spread, found.bound) == (outcomes, spread, 0)


def test_endless_odds_are_within_their_bound():
    terms = preset("aces").terms({"target": 110})
    found = odds(terms, dice("1"), tally="total")
    success = Fraction(5, 6**19)
    assert 0 < found.bound < Fraction(1, 10**9)
    assert abs(by_id(found)["failure"] - (1 - success)) <= found.bound
    assert found.spread[13] == Fraction(1, 216)


def test_there_are_no_odds_where_it_is_not_known_which_dice_follow():
    terms = preset("exploding").terms({})
    with pytest.raises(NoOddsError, match="which dice are thrown next"):
        odds(terms, dice("1 d8:1"))


def test_nor_where_the_colors_of_the_later_dice_matter():
    terms = parse(preset("aces").source.replace("(latest)", "(latest and color == 'red')")).terms(
        {}
    )
    with pytest.raises(NoOddsError, match="which dice are thrown next"):
        odds(terms, [Die("", "red"), Die("", "blue")], colored=True)


def test_a_formula_can_ask_for_a_shape():
    rule = parse("name='x'\ntally_each='shape'\ntallies.x = \"sum(shape == 'D8')\"\noutcomes.a={}")
    assert judged(rule.terms({}), "d8:7 3 d8:1").tallies == {"d6": 1, "d8": 2, "x": 8}


@pytest.mark.parametrize(
    "word",
    ["shape", "shapes", "throw", "throws", "latest", "added", "beats", "score", "first", "to"],
)
def test_a_rules_own_names_win_over_newer_words(word):
    as_input = f"inputs.{word} = 4\ntallies.x = 'count(value >= {word}) + {word}'"
    as_tally = f"tallies.{word} = 'count(value >= 4)'\ntallies.x = '{word} + 4'"
    for lines in (as_input, as_tally):
        terms = parse(f"name = 'x'\n{lines}\noutcomes.a.say = '{{x}} {{{word}}}'").terms({})
        assert judged(terms, "3 4 5").tallies["x"] == 6
        assert odds(terms, dice("1"), tally="x").spread == {4: 0.5, 5: 0.5}


@pytest.mark.parametrize(
    ("rule", "old", "new", "line", "cure"),
    [
        ("attack", "throw == 'wound'", "throw == 'wond'", 12, "write wound"),
        ("attack", 'dice = "hits", ', "", 16, "as in dice = 2"),
        ("attack", 'dice = "hits"', 'dice = "hitss"', 16, "write hits"),
        ("attack", 'dice = "hits"', 'dice = "hits / 2"', 16, "floor"),
        ("attack", 'dice = "hits"', "dice = 61", 16, "1 to 60"),
        ("attack", "{dice} to wound", "{die} to wound", 16, "write dice"),
        ("attack", "hit = {}", "Hit = {}", 15, "small letters"),
        ("attack", "hit = {}", "hit = 3", 15, "hit = { dice ="),
        ("attack", "by =", "who =", 17, "by"),
        ("bank", 'dice = "0 if count(value == 1) > 0 else 1", ', "", 12, "add dice = 1"),
        ("bank", "repeat = true", 'repeat = "yes"', 12, "repeat = true"),
        ("bank", 'tally = "points"', 'tally = "pionts"', 15, "write points"),
        ("bank", 'tally = "points"', "", 14, 'tally = "points"'),
        ("bank", 'goal = "goal"', 'goal = "sum()"', 16, "formula of the inputs"),
        ("bank", 'goal = "goal"', 'pass = "points"', 16, "yes or no"),
        ("battle", '"1 to 3"', '"3 to 1"', 3, "the least first"),
        ("battle", ", throw == 'defense')", ")", 9, "two sides"),
        ("aces", "added(highest(latest))", "added()", 10, "one number"),
        ("aces", "added(highest(latest))", "latest", 10, "inside count"),
        ("d20", '["d20"]', '["d7"]', 4, "d4, d6"),
        ("d20", '["d20"]', '"d20"', 4, 'shapes = ["d20"]'),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_cure(rule, old, new, line, cure):
    with pytest.raises(RuleError) as refusal:
        parse(preset(rule).source.replace(old, new, 1))
    assert refusal.value.line == line and cure in str(refusal.value), str(refusal.value)
