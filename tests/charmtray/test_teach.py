import json
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import pytest

from calibration.folder import examples_in
from charmtray.cli import run
from rules.dice import FATE
from tests.calibration.trays import measured, save_profile, thrown
from vision.profile import Profile, load_profile


def labelled(folder, dice, say, confirmations=(None,), seed=0):
    """`say` gives the face and the color for each of the demo's dice."""
    folder.mkdir(exist_ok=True)
    lines = []
    for number, confirmed in enumerate(confirmations):
        frame, lying = thrown(dice, seed + number)
        cv2.imwrite(str(folder / f"{number}.jpg"), frame)
        labels = [
            {"box": [die.x - 45, die.y - 45, die.x + 45, die.y + 45], "confirmed": confirmed}
            | dict(zip(("face", "color"), say(die), strict=True))
            for die in lying
        ]
        lines.append(json.dumps({"image": f"{number}.jpg", "dice": labels}))
    (folder / "labels.jsonl").write_text("\n".join(lines))
    return folder


@pytest.fixture
def folder(tmp_path):
    """Purple dice, labelled as red. The third photo's labels are only the reader's own."""
    return labelled(tmp_path, "purple:2 purple:5", lambda d: (d.face, "red"), [True, None, False])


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


def test_faces_and_colors_of_any_name_are_read_back_as_they_were_spelled(tmp_path, capsys):
    dice, profile = "purple:bolt purple:moon teal:crown", ["--profile", tmp_path / "profile.json"]
    lesson = labelled(
        tmp_path / "a", dice, lambda die: (f"{die.face.title()} é", die.color.title())
    )
    assert answer(capsys, "teach", lesson, *profile, "--set", "Ada's")["faces"]["Bolt é"] == 1
    test = labelled(tmp_path / "b", dice, lambda die: (f"{die.face} É", die.color.upper()), seed=5)
    read = answer(capsys, "read", test / "0.jpg", *profile)["dice"]
    assert sorted((die["face"], die["color"], die["sure"]) for die in read) == [
        ("Bolt é", "Purple", True),
        ("Crown é", "Teal", True),
        ("Moon é", "Purple", True),
    ]
    scores = answer(capsys, "eval", test, *profile)
    assert (scores["right"], scores["colors_right"]) == (3, 3)
    assert [dice.name for dice in load_profile(profile[1]).sets] == ["Ada's"]


def test_plus_minus_and_blank_are_known_as_fate_dice(tmp_path, capsys):
    lesson = labelled(tmp_path, "red:plus red:minus red:blank", lambda die: (die.face, None))
    assert answer(capsys, "teach", lesson, "--profile", tmp_path / "profile.json")["dice"] == 3
    assert load_profile(tmp_path / "profile.json").vocabulary.kinds == (FATE,)


def test_faces_that_cannot_be_told_apart_are_warned_of(tmp_path, capsys):
    lesson = labelled(tmp_path, "red:bolt red:bolt", lambda die: (f"face {die.id}", None))
    [warning] = answer(capsys, "teach", lesson, "--profile", tmp_path / "p.json")["warnings"]
    assert "cannot be told apart" in warning


def test_every_boxed_die_is_taught_as_its_shape(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("vision.reader.Reader.read", lambda *_: [])
    labels = labelled(tmp_path, "red:bolt red:3", lambda die: (die.face, None)) / "labels.jsonl"
    labels.write_text(labels.read_text().replace('"face": "3"', '"shape": "d8", "face": "3"'))
    report = answer(capsys, "teach", tmp_path, "--profile", tmp_path / "profile.json")
    assert (report["dice"], report["faces"]["bolt"], report["faces"]["3"]) == (2, 1, 0)
    assert report["faces"]["d8:3"] == 1


def test_two_runs_at_once_lose_nothing(tmp_path, monkeypatch):
    both_have_read, path = threading.Barrier(2), tmp_path / "profile.json"

    def in_step(*arguments):
        found = examples_in(*arguments)
        both_have_read.wait(60)
        return found

    def teach(face):
        lesson = labelled(tmp_path / face, f"red:{face}", lambda die: (die.face, None))
        return run(["teach", str(lesson), "--profile", str(path)])

    monkeypatch.setattr("calibration.folder.examples_in", in_step)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(teach, ["bolt", "moon"])) == [0, 0]
    assert sorted(example.face for example in load_profile(path).examples) == ["bolt", "moon"]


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


def sorted_by_face(folder, faces, seed):
    for number, face in enumerate(faces):
        (folder / face).mkdir(parents=True)
        cv2.imwrite(str(folder / face / "a.jpg"), thrown(f"red:{face.lower()}", seed + number)[0])
    return folder


def test_folders_that_are_named_by_face_teach_and_score(tmp_path, capsys):
    faces, profile = ["Bolt", "moon", "3"], ["--profile", tmp_path / "profile.json"]
    lesson, test = (
        sorted_by_face(tmp_path / "a", faces, 0),
        sorted_by_face(tmp_path / "b", faces, 5),
    )
    cv2.imwrite(str(lesson / "moon/bare.jpg"), thrown("red:moon")[0][:300, :300] * 0 + 90)
    report = answer(capsys, "teach", lesson, *profile)
    assert (report["dice"], report["faces"]["Bolt"], report["faces"]["moon"]) == (3, 1, 1)
    assert "No die was found" in report["warnings"][0]
    untaught = answer(capsys, "eval", test)
    assert (untaught["photos"], untaught["unscored"]) == (1, {"bolt": 1, "moon": 1})
    assert answer(capsys, "eval", test, *profile)["right"] == 3
