from pathlib import Path

from tests.calibration.trays import thrown
from vision.reader import Reader

# The demo tray, set up, with three purple dice taught as red. Never make it again.
VERSION_1 = Path(__file__).parents[1] / "fixtures/profiles/v1.json"


def test_a_profile_of_version_1_still_knows_its_tray_and_its_dice():
    reader, (frame, _) = Reader(VERSION_1, threads=1), thrown("purple:4")
    assert reader.tray_in(frame.shape).camera == "demo tray"
    assert [(die.face, die.color) for die in reader.read(frame)] == [("4", "red")]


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
