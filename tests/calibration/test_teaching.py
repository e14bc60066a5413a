import base64
import json
import struct
import subprocess
import sys

import cv2
import pytest

from calibration.dice_file import MAX_DICE_FILE_BYTES, MAX_VALUES, export_set, import_set
from calibration.errors import CalibrationError
from calibration.faces import (
    check_picture,
    color_warnings,
    face_warnings,
    grouped,
    looks_blank,
    same_color_as,
    same_face_as,
)
from calibration.teaching import (
    MOST_ALIKE,
    Label,
    example_of,
    with_changed_set,
    with_color,
    with_examples,
    with_kind,
    without_examples,
    without_kind,
)
from rules.dice import FATE, Kind, Side, Square, Trait
from tests.calibration.trays import examples, pictured, thrown
from vision.examples import cut_out
from vision.profile import DEFAULT_SET, Profile

MIXED = "red:bolt red:moon blue:bolt red:blank blue:moon blue:blank red:2 red:3"


def kind_of(faces):
    return Kind("House", tuple(Side(face) for face in faces.split()))


@pytest.fixture(scope="module")
def profile():
    fate = with_kind(Profile(), "Ada's", FATE, examples("red:plus red:minus"))
    return with_color(fate, "Ada's", "purple", Trait.GUILE)


def test_a_profile_tells_its_kinds_and_colors(profile):
    assert profile.vocabulary.kinds == (FATE,)
    assert profile.vocabulary.colors["purple"] is Trait.GUILE
    assert without_kind(profile, "Ada's", FATE.name).examples == ()


@pytest.mark.parametrize(("same_as", "trait"), [(same_face_as, "face"), (same_color_as, "color")])
def test_like_pictures_are_grouped(same_as, trait):
    dice, crops = zip(*pictured(MIXED), strict=True)
    groups = [{getattr(dice[at], trait) for at in group} for group in grouped(crops, same_as)]
    assert sorted(map(list, groups)) == sorted([it] for it in {getattr(d, trait) for d in dice})


def test_only_a_face_with_nothing_on_it_looks_blank():
    assert all(looks_blank(crop) == (die.face == "blank") for die, crop in pictured(MIXED))


def test_a_small_or_blurred_picture_is_refused():
    for _, crop in pictured(MIXED):
        check_picture(crop, 66)
    with pytest.raises(CalibrationError, match="too small"):
        check_picture(crop, 9)
    frame, [die] = thrown("red:crown")
    blurred = cut_out(cv2.GaussianBlur(frame, (0, 0), 8), Square(die.x, die.y, 66, die.angle))
    with pytest.raises(CalibrationError, match="too blurred"):
        check_picture(blurred, 66)


def test_a_die_with_twin_faces_is_refused(profile):
    names = iter("ab")
    twins = examples("red:bolt " * 2, lambda _: [next(names)])
    with pytest.raises(CalibrationError, match="“a” and “b” cannot be told apart"):
        with_kind(profile, "Bo's", kind_of("a a a b b b"), twins)


@pytest.mark.parametrize(("face", "set_name"), [("b" * 81, "Bo's"), ("bolt", "Bo\n")])
def test_a_name_that_could_not_be_stored_is_refused(face, set_name):
    with pytest.raises(CalibrationError, match="1 to 80 characters"):
        with_examples(Profile(), examples("red:bolt", lambda _: [face]), set_name)


def test_two_numbers_are_never_twins_however_well_their_pips_match():
    names = iter("45")
    assert face_warnings(examples("red:5 red:5", lambda _: [next(names)])) == []


def test_colors_that_look_alike_are_warned_of():
    assert color_warnings(examples(MIXED, lambda die: (None, die.color))) == []
    colors = iter(["red", "blue"] * 3)
    [warning] = color_warnings(examples("orange:2 " * 6, lambda _: (None, next(colors))))
    assert "as blue and as red" in warning


def test_of_many_like_pictures_the_oldest_the_corrections_and_the_newest_are_kept():
    crop = pictured(MIXED)[0][1]
    origins = ["lesson"] * (MOST_ALIKE + 5)
    origins[12] = "correction"
    many = [example_of(f"{n}", origin, Label("4"), crop) for n, origin in enumerate(origins)]
    assert with_examples(Profile(), many).examples == (*many[:13], *many[18:])


def test_a_correction_joins_the_set_that_has_its_face(profile):
    for example in examples("red:plus red:4", seed=101):
        profile = with_examples(profile, [example])
    faces = {dice.name: sorted(each.face for each in dice.examples) for dice in profile.sets}
    assert faces == {"Ada's": ["minus", "plus", "plus"], DEFAULT_SET: ["4"]}


def test_no_correction_brings_back_a_set_or_its_faces_and_colors(profile):
    def put_away(profile, name):
        return with_changed_set(profile, name, put_away=True)

    profile = put_away(put_away(with_examples(profile, examples("red:4")), DEFAULT_SET), "Ada's")
    said = iter([Label("plus"), Label("3", "purple"), Label("charm")])
    profile = with_examples(profile, examples("red:3 " * 3, lambda _: next(said), seed=101))
    assert profile.vocabulary == Profile().vocabulary
    sets = {dice.name: (dice.put_away, len(dice.examples)) for dice in profile.sets}
    assert sets == {"Ada's": (True, 4), DEFAULT_SET: (True, 1), "My dice 2": (False, 1)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_set_moves_to_another_tray_and_counts_once(profile, encoding):
    content = json.dumps(json.loads(export_set(profile.sets[0])), indent=1).encode(encoding)
    other = import_set(Profile(), content)
    assert other.vocabulary == profile.vocabulary
    assert [each.crop for each in other.examples] == [each.crop for each in profile.examples]
    assert import_set(other, content) == other


def test_an_imported_set_never_replaces_one_of_its_name(profile):
    smaller = without_examples(profile, [profile.examples[0].id])
    both = import_set(smaller, export_set(profile.sets[0]))
    assert [dice.name for dice in both.sets] == ["Ada's", "Ada's 2"]
    assert len({example.id for example in both.examples}) == 3


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-9], "damaged"),
        (lambda content: b"[]", "damaged"),
        (lambda content: Profile().model_dump_json().encode(), "no dice file"),
        (lambda content: content.replace(b"_9j_", b"AAAA"), "damaged"),
        (lambda content: content.replace(b'"version":1', b'"version":2'), "newer"),
        (lambda content: content.ljust(MAX_DICE_FILE_BYTES + 1), "at most"),
    ],
)
def test_a_dice_file_that_cannot_be_used_says_why(profile, spoil, cause):
    with pytest.raises(CalibrationError, match=cause):
        import_set(profile, spoil(export_set(profile.sets[0])))


IMPORT_WITH_LITTLE_MEMORY = """
import resource, sys
from pathlib import Path
from calibration.dice_file import import_set
from calibration.errors import CalibrationError
from vision.profile import Profile

in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 200 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        import_set(Profile(), Path(path).read_bytes())
    except CalibrationError as error:
        print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It caps memory as Linux does.")
def test_a_small_file_that_would_fill_the_memory_is_refused(profile, tmp_path):
    crop, example = profile.examples[0].crop, json.loads(profile.examples[0].model_dump_json())
    size_at = crop.index(b"\xff\xc0") + 5
    huge = crop[:size_at] + struct.pack(">HH", 20_000, 20_000) + crop[size_at + 4 :]
    sets = [
        {"examples": [{}] * 700_000},
        {"kinds": [{"name": "a", "sides": [{}] * 700_000}]},
        {"examples": [{}] * (MAX_VALUES - 9)},
        {"kinds": [{}] * (MAX_VALUES - 9)},
        {"examples": [example | {"crop": base64.urlsafe_b64encode(huge).decode()}]},
    ]
    paths = [tmp_path / f"{number}.json" for number in range(len(sets))]
    for path, fields in zip(paths, sets, strict=True):
        file = {"format": "charmtray dice", "version": 1, "dice": {"name": "a", **fields}}
        path.write_text(json.dumps(file))
    command = [sys.executable, "-c", IMPORT_WITH_LITTLE_MEMORY, *paths]
    refusals = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    limited = ["at most 2,000 pictures" in line for line in refusals.splitlines()]
    assert limited == [True, True, False, False, False]
