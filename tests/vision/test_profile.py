from pathlib import Path

from tests.calibration.trays import thrown
from vision.reader import Reader

# The demo tray, set up, with three purple dice taught as red. Never make it again.
VERSION_1 = Path(__file__).parents[1] / "fixtures/profiles/v1.json"


def test_a_profile_of_version_1_still_knows_its_tray_and_its_dice():
    reader, (frame, _) = Reader(VERSION_1, threads=1), thrown("purple:4")
    assert reader.tray_in(frame.shape).camera == "demo tray"
    assert [(die.face, die.color) for die in reader.read(frame)] == [("4", "red")]
