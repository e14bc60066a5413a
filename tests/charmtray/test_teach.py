import json

import cv2
import pytest

from calibration.store import save_profile
from charmtray.cli import run
from tests.calibration.trays import measured, thrown
from vision.profile import Profile, load_profile


@pytest.fixture
def folder(tmp_path):
    """Purple dice, labelled as red. The third photo's labels are only the reader's own."""
    lines = []
    for seed, confirmed in enumerate([True, None, False]):
        frame, lying = thrown("purple:2 purple:5", seed)
        cv2.imwrite(str(tmp_path / f"{seed}.jpg"), frame)
        dice = [
            {
                "box": [die.x - 45, die.y - 45, die.x + 45, die.y + 45],
                **{"face": die.face, "color": "red", "confirmed": confirmed},
            }
            for die in lying
        ]
        lines.append(json.dumps({"image": f"{seed}.jpg", "dice": dice}))
    (tmp_path / "labels.jsonl").write_text("\n".join(lines))
    return tmp_path


def answer(capsys, *arguments):
    assert run([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_taught_profile_serves_read_and_eval(folder, capsys):
    profile = ["--profile", folder / "profile.json"]
    report = answer(capsys, "teach", folder, *profile)
    assert (report["dice"], report["unconfirmed"], report["faces"]["5"]) == (4, 2, 2)
    dice = answer(capsys, "read", folder / "2.jpg", *profile)["dice"]
    assert [(die["color"], die["sure"]) for die in dice] == [("red", True)] * 2
    assert answer(capsys, "eval", folder)["colors_right"] == 0
    assert answer(capsys, "eval", folder, *profile)["colors_right"] == 6


def test_teaching_keeps_the_tray_and_a_photo_counts_once(folder):
    path, tray = folder / "profile.json", measured().tray
    save_profile(Profile(tray=tray), path)
    for _ in range(2):
        assert run(["teach", str(folder), "--profile", str(path)]) == 0
        assert (load_profile(path).tray, len(load_profile(path).examples)) == (tray, 4)


@pytest.mark.parametrize(("command", "subject"), [("teach", "."), ("read", "0.jpg"), ("eval", ".")])
def test_a_file_that_is_no_profile_is_refused_and_kept(folder, capsys, command, subject):
    before = (folder / "1.jpg").read_bytes()
    assert run([command, str(folder / subject), "--profile", str(folder / "1.jpg")]) == 1
    assert "is damaged or is no profile" in capsys.readouterr().err
    assert (folder / "1.jpg").read_bytes() == before


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ('{"image": "gone.jpg", "dice": []}', "gone.jpg"),
        ('{"image": "0.jpg", "dice": []}', "nothing"),
    ],
)
def test_a_folder_that_cannot_teach_writes_no_profile(folder, capsys, labels, cause):
    (folder / "labels.jsonl").write_text(labels)
    assert run(["teach", str(folder), "--profile", str(folder / "profile.json")]) == 1
    assert cause in capsys.readouterr().err
    assert not (folder / "profile.json").exists()
