import json
from pathlib import Path

from calibration.dice_file import import_set
from tests.calibration.trays import save_profile, thrown
from vision.profile import Profile, load_profile
from vision.reader import Reader

# The first release wrote these from the demo tray, so never make them again. v1.json has three
# purple dice taught as red; v1-taught.json has faces, colors, corrections and non-dice.
VERSION_1 = Path(__file__).parents[1] / "fixtures/profiles/v1.json"


def test_a_profile_of_version_1_still_knows_its_tray_and_its_dice():
    reader, (frame, _) = Reader(VERSION_1, threads=1), thrown("purple:4")
    assert reader.tray_in(frame.shape).camera == "demo tray"
    assert [(die.face, die.color) for die in reader.read(frame)] == [("4", "red")]


def test_a_profile_of_version_1_opens_whole(tmp_path):
    path = VERSION_1.with_stem("v1-taught")
    profile, old = load_profile(path), json.loads(path.read_text())
    for example in old["examples"]:
        del example["impression"]
    new = profile.model_dump(mode="json", exclude_unset=True)
    assert (new["tray"], new["sets"][0]["examples"]) == (old["tray"], old["examples"])
    save_profile(profile, tmp_path / "profile.json")
    assert load_profile(tmp_path / "profile.json") == profile


def test_a_profile_of_version_1_keeps_each_kind_of_thing_that_it_was_taught():
    reader = Reader(VERSION_1.with_stem("v1-taught"), threads=1)
    frame, _ = thrown("purple:6 teal:charm orange:2 other:1 red:4", seed=7)
    assert {(die.face, die.color, die.sure) for die in reader.read(frame)} == {
        ("6", "red", True),
        ("charm", "green", True),
        ("2", "blue", True),
        ("charm", "other", True),
        ("4", "red", True),
    }


def test_a_profile_of_version_2_and_a_dice_file_of_version_1_open_whole():
    path = VERSION_1.with_stem("v2")
    profile = load_profile(path)
    assert profile.model_dump(mode="json", exclude_unset=True) == json.loads(path.read_text())
    frame, _ = thrown("red:minus purple:bolt", seed=7)
    read = Reader(path, threads=1).read(frame)
    assert {(die.face, die.color) for die in read} == {("minus", "red"), ("bolt", "purple")}

    [dice] = import_set(Profile(), VERSION_1.with_stem("v1-dice").read_bytes()).sets
    assert (dice.name, dice.kinds) == ("Ada's", profile.sets[0].kinds)
    assert [each.crop for each in dice.examples] == [e.crop for e in profile.sets[0].examples]
