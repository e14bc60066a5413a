"""What each ready-made rule makes of dice, and its odds."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from rules.dice import FATE, NUMBERED, OTHER, SYMBOL_ON_ONE, SYMBOL_ON_SIX, Die, Kind
from rules.roll_rules.odds import NoOddsError, odds
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset


def dice(text, kind=None):
    words = (word.rpartition(":") for word in text.split())
    return [Die(face, color or OTHER, kind) for color, _, face in words]


def judge(terms, dice):
    return terms.judge(map(terms.scores, dice))


def by_id(found):
    return {outcome.id: chance for outcome, chance in found.outcomes.items()}


def first_throw(terms, count, colors=()):
    dice = [Die("", color) for color in [*colors, *[OTHER] * count][:count]]
    return by_id(odds(terms, dice, colored=bool(colors)))


def chances(terms, pool):
    return by_id(odds(terms, [Die("", color, kind) for color, kind in pool], colored=True))


@pytest.mark.parametrize(
    ("rule", "inputs", "thrown", "outcome", "success", "tallies"),
    [
        ("total", {"modifier": -2}, "6 6 1", "total", True, {"total": 11}),
        ("two-dice", {"modifier": 1}, "4 5", "strong", True, {"total": 10}),
        ("two-dice", {}, "4 5", "weak", True, {"total": 9}),
        ("two-dice", {}, "3 4", "weak", True, {"total": 7}),
        ("two-dice", {}, "3 3", "miss", False, {"total": 6}),
        ("highest", {}, "6 6 6", "critical", True, {"result": 6}),
        ("highest", {}, "6 1", "success", True, {"result": 6}),
        ("highest", {}, "4", "partial", True, {"result": 4}),
        ("highest", {}, "3 3", "failure", False, {"result": 3}),
        ("highest", {"lowest": True}, "6 6", "success", True, {"result": 6}),
        ("highest", {"lowest": True}, "6 2", "failure", False, {"result": 2}),
        ("hits", {}, "1 1 4", "critical-glitch", False, {"hits": 0, "glitch": True}),
        ("hits", {}, "1 1 5", "success-glitch", True, {"hits": 1, "glitch": True}),
        ("hits", {}, "1 1 5 2", "success", True, {"hits": 1, "glitch": False}),
        ("hits", {"needed": 2}, "1 1 6", "failure-glitch", False, {"hits": 1, "glitch": True}),
        ("hits", {"needed": 2}, "2 6", "failure", False, {"hits": 1, "glitch": False}),
        ("push", {}, "blue:1 red:6", "success", True, {"sixes": 1, "damage": 0, "wear": 0}),
        ("push", {}, "blue:5 red:1", "failure", False, {"sixes": 0, "damage": 0, "wear": 0}),
        ("target", {}, "3 4 5 6 " * 15, "hits", True, {"hits": 45}),
        ("target", {"need": 6}, "5 5", "none", False, {"hits": 0}),
        ("fate", {"skill": 1}, "plus plus plus minus", "style", True, {"total": 3, "margin": 3}),
        ("fate", {"difficulty": 1}, "5 6 3 4", "success", True, {"total": 2, "margin": 1}),
        ("fate", {}, "1 blank 3 plus", "tie", False, {"total": 0, "margin": 0}),
        ("fate", {}, "1 2 4 6", "failure", False, {"total": -1, "margin": -1}),
        ("sets", {}, "2 2 2 2 2", "five-alike", True, {"total": 10}),
        ("sets", {}, "6 2 4 3 5", "long-run", True, {"total": 20}),
        ("sets", {}, "2 2 3 2 2", "four-alike", True, {"total": 11}),
        ("sets", {}, "2 3 3 2 2", "full-house", True, {"total": 12}),
        ("sets", {}, "1 3 4 5 6", "short-run", True, {"total": 19}),
        ("sets", {}, "1 1 1 5 6", "three-alike", True, {"total": 14}),
        ("sets", {}, "1 1 2 2 3", "nothing", False, {"total": 9}),
        ("symbols", {}, "skull 3 skull", "symbols", True, {"3": 1, "skull": 2}),
    ],
)
def test_outcomes(rule, inputs, thrown, outcome, success, tallies):
    result = judge(preset(rule).terms(inputs), dice(thrown))
    assert (result.outcome.id, result.outcome.success) == (outcome, success)
    assert result.tallies == tallies


@pytest.mark.parametrize(
    ("rule", "thrown", "headline", "details"),
    [
        ("total", "2 3", "Total 5", ()),
        ("target", "4 1", "1 hit", ()),
        ("target", "4 5", "2 hits", ()),
        ("hits", "1 1 5", "Success with a glitch", ("Hits 1", "Glitch")),
        ("sets", "2 2 3 3 3", "Full house", ("Total 13",)),
        ("symbols", "skull axe skull", "1 \u00d7 axe, 2 \u00d7 skull", ()),
    ],
)
def test_wording(rule, thrown, headline, details):
    result = judge(preset(rule).terms({}), dice(thrown))
    assert (result.headline, result.details) == (headline, details)


def test_a_symbol_counts_as_the_number_that_it_replaces():
    def outcome(rule, text, kind):
        return judge(preset(rule).terms({}), dice(text, kind)).outcome.id

    assert outcome("highest", "charm charm", SYMBOL_ON_SIX) == "critical"
    assert outcome("highest", "charm charm", SYMBOL_ON_ONE) == "failure"
    assert outcome("sets", "charm 6 6 6 6", SYMBOL_ON_SIX) == "five-alike"
    assert outcome("fate", "charm 3 3 3", SYMBOL_ON_ONE) == "failure"
    assert outcome("fate", "plus blank blank blank", FATE) == "success"


def test_a_push_spares_sixes_and_the_ones_of_base_and_gear_dice_and_then_tallies_those():
    thrown = dice("green:1 red:1 red:1 blue:1 blue:6 red:3")
    inputs = {"base": "Red", "gear": "blue"}
    first, pushed = (preset("push").terms(inputs, rerolls) for rerolls in (0, 1))
    assert [die.name for die in thrown if first.may_reroll(die)] == ["green 1", "red 3"]
    assert not any(map(pushed.may_reroll, thrown))
    assert judge(pushed, thrown).tallies == {"sixes": 1, "damage": 2, "wear": 1}


def test_how_many_dice_and_rerolls():
    assert preset("highest").terms({}).dice == range(1, 61)
    assert preset("highest").terms({"lowest": "yes"}).dice == range(2, 3)
    assert preset("target").terms({}).rerolls_left == 0
    assert preset("target").terms({"reroll_ones": True}).rerolls_left == 1
    assert [preset("sets").terms({}, made).rerolls_left for made in range(3)] == [2, 1, 0]


@pytest.mark.parametrize(
    ("rule", "inputs", "count", "expected"),
    [
        ("two-dice", {"modifier": 1}, 2, "strong 5/18, weak 4/9, miss 5/18"),
        ("highest", {}, 3, "critical 2/27, success 25/72, partial 49/108, failure 1/8"),
        (
            "hits",
            {"needed": 2},
            4,
            "critical-glitch 13/1296, success 11/27, failure-glitch 1/162, failure 83/144",
        ),
        (
            "fate",
            {"skill": 2, "difficulty": 2},
            4,
            "style 5/81, success 26/81, tie 19/81, failure 31/81",
        ),
        (
            "sets",
            {},
            5,
            "five-alike 1/1296, long-run 5/162, four-alike 25/1296, full-house 25/648, "
            "short-run 10/81, three-alike 25/162, nothing 205/324",
        ),
        ("exploding", {"obstacle": 3}, 4, "success 125/288, failure 163/288"),
        ("aces", {}, 2, "fumble 1/36, raise 335/1296, success 637/1296, failure 2/9"),
        ("battle", {}, 3, "attacker 1445/3888, split 2611/7776, defender 2275/7776"),
        ("attack", {}, 3, "wounds 386/729, none 343/729"),
        ("bank", {}, 1, "bust 1/6, points 5/6"),
        ("target", {"need": 6}, 60, f"hits {6**60 - 5**60}/{6**60}, none {5**60}/{6**60}"),
    ],
)
def test_odds(rule, inputs, count, expected):
    found = first_throw(preset(rule).terms(inputs), count)
    assert ", ".join(f"{outcome} {chance}" for outcome, chance in found.items()) == expected


def by_brute_force(terms, pool):
    sides = [[terms.scores(Die(s.face, color, kind)) for s in kind.sides] for color, kind in pool]
    counts = Counter(terms.judge(throw).outcome.id for throw in itertools.product(*sides))
    return {outcome: Fraction(count, 6 ** len(pool)) for outcome, count in counts.items()}


@pytest.mark.parametrize(
    "rule",
    [one for one in PRESETS if not (preset(one).has_follow_ups or preset(one).throws[0].shapes)],
)
def test_odds_agree_with_brute_force(rule):
    terms = preset(rule).terms({})
    pool = [(OTHER, NUMBERED)] * (3 if 3 in terms.dice else terms.dice[0])
    assert chances(terms, pool) == by_brute_force(terms, pool)


@pytest.mark.parametrize(
    "when",
    [
        "best(2) - worst(2, color == 'red') > 4",
        "highest(color == 'red') > highest(color != 'red')",
        "count(face == 'plus' and value > 0) + run() == 3",
        "different() + pairs(color == 'red') == 3",
        "sum(face != 'charm') % 3 == alike()",
    ],
)
def test_odds_of_mixed_dice_agree_with_brute_force(when):
    terms = parse(f'name = "x"\n[outcomes]\na.when = "{when}"\nb = {{}}').terms({})
    pool = [("red", NUMBERED), ("red", SYMBOL_ON_ONE), ("blue", NUMBERED), ("blue", FATE)]
    found = chances(terms, pool)
    assert found == by_brute_force(terms, pool) and len(found) == 2


@pytest.mark.parametrize("rule", ["total", "highest", "hits", "push", "symbols"])
def test_the_presets_have_odds_for_sixty_dice(rule):
    assert sum(first_throw(preset(rule).terms({}), 60).values()) == 1


def test_too_much_work_is_given_up(monkeypatch):
    monkeypatch.setattr("rules.roll_rules.odds.MAX_ODDS_STEPS", 2000)
    rule = parse('name = "x"\n[outcomes]\na.when = "alike() > 15"\nb = {}')
    with pytest.raises(NoOddsError, match="too many to work out"):
        first_throw(rule.terms({}), 60)


def test_the_odds_of_symbols_need_the_dices_faces():
    text = "name = 'x'\n{}\n[outcomes]\na.when = \"count(face == 'axe') > 0\"\nb = {{}}"
    with pytest.raises(NoOddsError, match="list all six"):
        first_throw(parse(text.format("")).terms({}), 1)
    rule = parse(text.format('faces = ["Axe", "axe", "blank", 1, 2, 3]'))
    assert first_throw(rule.terms({}), 1)["a"] == Fraction(1, 3)


def test_odds_that_hang_on_colors_need_them():
    rule = parse("name = 'x'\n[outcomes]\na.when = \"highest(color == 'red') == 6\"\nb = {}")
    with pytest.raises(NoOddsError, match="colors"):
        first_throw(rule.terms({}), 3)
    assert first_throw(rule.terms({}), 3, ["red", "red"])["a"] == Fraction(11, 36)


def test_odds_that_hang_on_kinds_are_not_given():
    rule = parse("name = 'x'\n[outcomes]\na.when = \"count(kind == 'fate') > 0\"\nb = {}")
    with pytest.raises(NoOddsError, match="kinds"):
        first_throw(rule.terms({}), 3)


def test_a_charm_among_a_rules_faces_has_the_odds_of_a_six():
    rule = parse("faces = [1, 2, 3, 4, 5, 'charm']\n" + preset("highest").source)
    assert first_throw(rule.terms({}), 1)["success"] == Fraction(1, 6)


def test_listed_faces_count_in_the_odds_as_they_were_taught():
    rule = parse("faces = [1, 2, 3, 4, 5, 'skull']\n" + preset("highest").source)
    skulls = Kind.with_symbol(6, "Skull")
    assert judge(rule.terms({}), [Die("Skull", kind=skulls)]).outcome.id == "success"
    assert by_id(odds(rule.terms({}), [Die("")], [FATE, skulls]))["success"] == Fraction(1, 6)
