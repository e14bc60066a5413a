import pytest

from rules.dice import Shape, Side, add_up


def test_each_shape_has_its_printed_faces():
    assert [len(shape.faces) for shape in Shape] == [4, 6, 8, 10, 10, 12, 20]
    assert Shape.D10.faces[-2:] == ("9", "0")
    assert Shape.PERCENT.faces[-2:] == ("90", "00")


@pytest.mark.parametrize(
    ("dice", "total"),
    [
        ("d%:70 d10:5", 75),
        ("d10:0 d%:70", 70),
        ("d%:00 d10:1", 1),
        ("d%:00 d10:0 d4:3", 103),
        ("d%:70 d10:0 d10:0", 90),
        ("d10:0 d20:20", 30),
    ],
)
def test_a_d_percent_and_one_d10_make_a_number_from_1_to_100(dice, total):
    thrown = [(Shape(die.split(":")[0]), die.split(":")[1]) for die in dice.split()]
    assert add_up([(shape, Side.usual(face, shape).number) for shape, face in thrown]) == total
