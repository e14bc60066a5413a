import json
import unicodedata

import pytest

from vision.labels import load_labels
from vision.labels.records import LabelError

RECORDS = [
    {"image": "dés.jpg", "dice": [{"box": [1, 2, 30, 40], "face": "3", "color": "red"}]},
    {"image": "in/b.jpg", "dice": [{"box": [5, 5, 50, 50], "face": None, "color": None}]},
]
CLEAN = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.fixture
def load(tmp_path):
    (tmp_path / "in").mkdir()
    for record in RECORDS:
        (tmp_path / record["image"]).touch()

    def load(content):
        content = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "labels.jsonl").write_bytes(content)
        return load_labels(tmp_path)

    return load


def test_clean_labels(load, tmp_path):
    first, second = load(CLEAN)
    (die,) = first.dice
    assert (first.path, second.path) == (tmp_path / "dés.jpg", tmp_path / "in" / "b.jpg")
    assert (die.box, die.face, die.color) == ((1, 2, 30, 40), "3", "red")
    assert (second.dice[0].face, die.confirmed) == (None, None)
    assert load_labels(tmp_path / "labels.jsonl") == [first, second]


def test_a_face_or_a_color_may_be_any_name(load):
    (die,) = load(CLEAN.replace('"3"', '"Both  Down"').replace("red", "dore\u0301"))[0].dice
    assert (die.face, die.color) == ("Both Down", "doré")


AS_SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "PowerShell": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "Windows code page": CLEAN.encode("cp1252"),
    "old Mac": "# Tuesday\r" + CLEAN.replace("\n", "\r"),
    "blank lines and comments": "// mine\n\n" + CLEAN.replace("\n", "  \n\n") + "# end",
    "pasted from a page": f"```json\n{CLEAN}```",
    "two files joined": CLEAN.replace("\n", "\n\ufeff", 1),
    "an indented list": json.dumps(RECORDS, indent=2),
    "numbers and capitals": CLEAN.replace('"3"', "3").replace('"red"', '" Red"'),
    "no color": CLEAN.replace(', "color": null', ""),
    "further keys": CLEAN.replace('"image"', '"note": "x", "image"'),
    "backslashes": CLEAN.replace("in/", "in\\\\"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_labels_as_people_save_them(load, form):
    def meaning(labels):
        return [(label.path.stat().st_ino, label.dice) for label in labels]

    assert meaning(load(AS_SAVED[form])) == meaning(load(CLEAN))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "holds no labels"),
        (CLEAN + "\n" + CLEAN, "Line 4 .* labels dés.jpg again"),
        (CLEAN[:-10], "Line 2 .* is not JSON"),
        ("7", "Line 1 .* names no photo"),
        ('{"image": "a.jpg"}', "'dice'"),
        (CLEAN.replace('"3"', "true"), "'dice 1 face'"),
        (CLEAN.replace('"red"', "[]"), "Line 1 .* 'dice 1 color'"),
        (CLEAN.replace("5, 5, 50, 50", "50, 50, 5, 5"), "Line 2 .* left, top, right, bottom"),
        (CLEAN.replace("30, 40", "NaN, 40"), "'dice 1 box 3'"),
    ],
)
def test_a_bad_label_is_named_by_its_line(load, content, cause):
    with pytest.raises(LabelError, match=cause):
        load(content)


def test_a_folder_without_labels(tmp_path):
    with pytest.raises(LabelError, match=r"holds a labels\.jsonl"):
        load_labels(tmp_path)
