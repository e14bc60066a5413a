import numpy as np
import pytest

from rules.dice import Reading, Square
from vision import lettering as module
from vision.drawing import marked_jpeg
from vision.jpeg import decode_jpeg
from vision.lettering import lettering


@pytest.fixture(autouse=True)
def no_fonts_on_the_system(monkeypatch):
    monkeypatch.setattr(module, "_FONT_FOLDERS", module._FONT_FOLDERS[:2])
    module._file_with.cache_clear()


@pytest.mark.parametrize(
    "pair", ["éñ", "жя", "Ωλ", "骷髅", "ドク", "해골", "שם", "حم", "खप", "กข", "💀⚔"]
)
def test_each_script_has_letters_of_its_own(pair):
    one, other = (lettering(letter, 30) for letter in pair)
    assert one.any() and not np.array_equal(one, other)
    assert one.shape[1] < lettering("[U+0]", 30).shape[1]


def test_a_letter_that_no_font_has_is_given_by_its_number():
    assert np.array_equal(lettering("ᚠ", 30), lettering("[U+16A0]", 30))


@pytest.mark.parametrize("side", [8, 60, 400])
def test_a_long_name_stays_within_the_picture(side):
    image = np.zeros((side, side, 3), np.uint8)
    die = Reading("череп 骷髅 " * 8, square=Square(side / 2, side / 2, side))
    marked = decode_jpeg(marked_jpeg(image, [die]))
    assert marked.shape == image.shape and marked.any()
