from rules.dice import Shape


def test_each_shape_has_its_printed_faces():
    assert [len(shape.faces) for shape in Shape] == [4, 6, 8, 10, 10, 12, 20]
    assert Shape.D10.faces[-2:] == ("9", "0")
    assert Shape.PERCENT.faces[-2:] == ("90", "00")
