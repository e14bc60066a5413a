import math
import random
from collections import Counter

import pytest

from benchmarks import fairness as simulation
from rules.dice import FACES, FATE, Kind, Shape, Side, Source
from table.reports import chi_square
from table.reports.fairness import ENOUGH_THROWS, explain, judge

TRIALS = 1000


def tally(**by_color):
    """Counts of the faces 1 to 6, and then of the symbol."""
    d6s = {
        (color, face): count
        for color, counts in by_color.items()
        for face, count in zip(FACES, counts, strict=False)
    }
    return {Shape.D6: d6s}


def leeway(rate):
    """Three standard errors of a simulated rate."""
    return 3 * math.sqrt(rate * (1 - rate) / TRIALS)


@pytest.mark.parametrize(
    ("value", "chance"),
    [(0, 1), (1.1455, 0.95), (4.3515, 0.5), (11.0705, 0.05), (20.515, 0.001), (1e6, 0)],
)
def test_the_tail_agrees_with_the_printed_tables(value, chance):
    assert chi_square.tail(value, 5) == pytest.approx(chance, rel=1e-3)


@pytest.mark.parametrize(("freedom", "value"), [(1, 3.8415), (2, 5.9915), (3, 7.8147), (4, 9.4877)])
def test_so_does_the_tail_for_dice_with_fewer_faces(freedom, value):
    assert chi_square.tail(value, freedom) == pytest.approx(0.05, rel=1e-3)


@pytest.mark.parametrize(
    ("counts", "finding", "words"),
    [
        ([9, 0, 0, 0, 0, 20], "too_few", "needs 1 more throw, and calling them fair needs 371"),
        ([5, 5, 5, 5, 5, 5], "undecided", "nearly every time. It takes 370 more throws"),
        ([60, 70, 75, 62, 66, 67], "fair", "about 8 times in 10"),
        ([5, 8, 9, 8, 10, 20], "suspect", "1 time in 50. The 6 came up 20 times, where 10 would"),
        ([50, 50, 50, 50, 50, 0, 110], "uneven", "The symbol came up 110 times, where 60 would"),
        ([0, 50, 50, 50, 50, 50], "uneven", "less than once in a million times. The 1 came up 0"),
        ([50, 100, 100, 100, 100, 50, 100], "mixed", "Test one make at a time"),
    ],
)
def test_what_is_found_and_how_it_is_told(counts, finding, words):
    (report,) = judge(tally(red=counts))
    assert report.finding == finding
    assert words in explain(report)


def test_several_colors_are_allowed_for():
    odd, even = [5, 8, 9, 8, 10, 20], [10] * 6
    blue, _, _ = judge(tally(blue=odd, green=even, red=even))
    assert (blue.chi_square, blue.finding) == (pytest.approx(13.4), "undecided")
    assert "no surprise with 3 groups tested" in explain(blue)
    assert blue.throws_needed == ENOUGH_THROWS[3] - 60


def test_a_color_with_a_stray_throw_does_not_blunt_the_test():
    blue, _, _ = judge(tally(blue=[5, 8, 9, 8, 10, 20], green=[1], red=[0, 1]))
    assert blue.finding == "suspect"


@pytest.mark.parametrize(
    ("counts", "counts_as"),
    [
        ([80, 80, 80, 80, 80, 0, 80], 6),
        ([0, 80, 80, 80, 80, 80, 80], 1),
        ([80, 80, 80, 80, 80, 40, 40], 6),
    ],
)
def test_the_symbol_counts_as_the_number_that_the_dice_lack(counts, counts_as):
    (report,) = judge(tally(other=counts))
    assert (report.symbol_counts_as, report.counts) == (counts_as, (80,) * 6)


RAID = Kind("Raid", tuple(map(Side.usual, ["axe", "axe", "axe", "shield", "blank", "blank"])))
WOUNDS = Kind("Wounds", tuple(map(Side.usual, ["1", "1", "2", "2", "3", "blood"])))
KINDS = (FATE, RAID, WOUNDS, Kind.with_symbol(1, "skull"))


def judge_red(**counts):
    d6s = {("red", face.lstrip("_")): count for face, count in counts.items()}
    return judge({Shape.D6: d6s}, KINDS)


def test_a_taught_die_is_judged_by_its_own_faces_and_their_repeats():
    numbered, raid = judge_red(axe=300, shield=100, blank=200, _4=3)
    assert (numbered.kind, numbered.throws) == (None, 3)
    assert (raid.kind, raid.faces, raid.chi_square) == ("Raid", ("axe", "shield", "blank"), 0)
    (raid,) = judge_red(axe=200, shield=200, blank=200)
    assert "The shield came up 200 times, where 100 would be even" in explain(raid)
    (wounds,) = judge_red(_1=20, _2=20, _3=10, blood=10)
    assert (wounds.kind, wounds.chi_square) == ("Wounds", 0)


def test_a_taught_symbol_counts_as_the_number_that_it_replaces():
    (report,) = judge_red(skull=60, _1=20, _2=80, _3=80, _4=80, _5=80, _6=80)
    assert (report.faces[0], report.counts, report.finding) == ("skull", (80,) * 6, "fair")


@pytest.mark.parametrize("counts", [{"axe": 90, "plus": 30, "blank": 90}, {"blood": 40, "_5": 40}])
def test_kinds_of_one_color_that_share_a_face_are_not_called_uneven(counts):
    assert [report.finding for report in judge_red(**counts)] == ["mixed", "mixed"]


@pytest.mark.parametrize("kind", [FATE, RAID], ids=["Fate", "Raid"])
def test_the_throws_asked_for_catch_a_loaded_side_of_a_repeated_face(kind):
    chance, faces = random.Random(1), [("red", side.face) for side in kind.sides]
    throws = judge({Shape.D6: {faces[0]: 1}}, [kind])[0].throws_needed + 1
    weights = [0.25, *[0.15] * 5]
    trials = (Counter(chance.choices(faces, weights, k=throws)) for _ in range(300))
    assert sum(judge({Shape.D6: counts}, [kind])[0].finding != "fair" for counts in trials) >= 270


def test_a_misread_six_does_not_excuse_a_loaded_symbol():
    (report,) = judge(tally(red=[40, 80, 80, 80, 80, 2, 130]))
    assert report.finding == "uneven"


@pytest.mark.parametrize(("colors", "throws"), [(1, 30), (4, 30), (4, 120)])
def test_fair_dice_raise_an_alarm_one_time_in_twenty(colors, throws):
    suspect, uneven = simulation.false_alarms(colors, throws, TRIALS)
    assert suspect == pytest.approx(0.05, abs=leeway(0.05))
    assert uneven <= 0.001 + leeway(0.001)


@pytest.mark.parametrize(("colors", "throws"), ENOUGH_THROWS.items())
@pytest.mark.slow
def test_the_throws_asked_for_catch_the_bias_that_is_named(colors, throws):
    caught, _ = simulation.catches(colors, throws, 1 / 4, TRIALS)
    assert caught >= 0.9


@pytest.mark.parametrize("shape", [shape for shape in Shape if shape is not Shape.D6])
@pytest.mark.slow
def test_so_do_those_for_each_other_shape(shape):
    (report,) = judge({shape: {("red", shape.faces[0]): 1}})
    caught, _ = simulation.catches_on(shape, report.throws_needed + 1, TRIALS)
    assert caught >= 0.9


def test_each_shape_is_judged_by_its_own_faces(evening):
    evening.throw("red:3 d20/red:3 d20/red:20 d%/red:00 d4/red:?face d8/red:5?face d8/red:6?face")
    evening.tap("2")
    evening.tap("5")
    reports = judge(evening.table.history.face_counts(evening.view.campaign.id))
    seen = {
        one.shape: [face for face, count in zip(one.faces, one.counts, strict=True) if count]
        for one in reports
    }
    assert seen == {"d4": ["2"], "d6": ["3"], "d8": ["5"], "d%": ["00"], "d20": ["3", "20"]}
    assert "The first test needs 98 more throws" in explain(reports[-1])


def test_a_real_throw_counts_once_however_often_it_is_undone_and_used(evening):
    evening.throw("red:1 red:2 red:3")
    evening.underfoot(skill="Climbing")
    for _ in range(2):
        evening.do("apply_roll", roll=evening.last_roll.id)
        evening.do("undo")
    evening.table.take_roll(evening.last_roll)
    evening.knock(0, "6")
    evening.type("red:6")
    evening.photo("red:6")
    evening.source = Source.SIMULATED
    evening.throw("red:6")
    (report,) = judge(evening.table.history.face_counts(evening.view.campaign.id))
    assert report.counts == (1, 1, 1, 0, 0, 0)
