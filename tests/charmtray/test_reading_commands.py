"""`read`, `replay` and `eval`, on the demo tray's frames and with the real networks."""

import json
import os
import subprocess
import sys

import cv2
import pytest
from PIL import Image

import charmtray
from charmtray.cli import run
from hardware.demo import DemoDie, DemoTray
from hardware.demo.scene import DIE_SIDE, FRAME_SIZE

THROW = [DemoDie("2", "red"), DemoDie("charm", "blue"), DemoDie("5", "other")]


@pytest.fixture(scope="module")
def scene():
    """A picture of a throw, and its labels from left to right."""
    tray = DemoTray(seed=3)
    tray.throw(THROW)
    *_, frame = tray.play()
    half = 0.7 * DIE_SIDE
    return frame.image, [
        {"box": [d.x - half, d.y - half, d.x + half, d.y + half], "face": d.face, "color": d.color}
        for d in tray.dice
    ]


@pytest.fixture
def photo(scene, tmp_path):
    path = tmp_path / "Dés du soir.JPG"
    path.write_bytes(cv2.imencode(".jpg", scene[0])[1].tobytes())
    return path


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """A throw, a knock, a reroll onto the same number and a clearing, with labels."""
    path = tmp_path_factory.mktemp("videos") / "evening.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 20, FRAME_SIZE)
    tray, rests = DemoTray(seed=3), []

    def record(*thrown):
        for frame in tray.play():
            writer.write(frame.image)
        if thrown:
            faces, colors = [d.face for d in thrown], [d.color for d in thrown]
            end = tray.now()
            rests.append({"start": end - 0.85, "end": end, "faces": faces, "colors": colors})

    red, blue, _ = tray.throw(THROW)
    record(*THROW)
    tray.knock(blue.id)
    record()
    record(*tray.rethrow({red.id: "2"}))
    tray.clear()
    record()
    writer.release()
    (path.parent / "labels.jsonl").write_text(json.dumps({"video": path.name, "rests": rests}))
    return path


@pytest.fixture
def command(capsys):
    def command(*arguments):
        code = run([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return code, [json.loads(line) for line in out.splitlines()], err.splitlines()

    return command


def shown(dice):
    return [(die["face"], die["color"]) for die in dice]


def test_read_gives_a_line_a_photo_and_goes_on_past_a_bad_one(command, photo, scene, tmp_path):
    code, (bad, good), errors = command("read", tmp_path / "gone.jpg", photo)
    assert code == 1 and errors == [bad["error"]]
    assert bad.keys() == {"image", "error"} and "does not exist" in bad["error"]
    assert good["image"] == str(photo) and shown(good["dice"]) == shown(scene[1])
    assert good["dice"][0].keys() >= {"box", "face", "color", "confidence", "sure", "doubts"}


def test_read_takes_the_photos_in_a_folder_but_not_its_own_drawings(command, photo, tmp_path):
    for name in ("3/a.avif", "3/._a.jpg", "3/notes.txt", "__MACOSX/a.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(photo.read_bytes())
    (tmp_path / "3/up").symlink_to(tmp_path)
    for _ in range(2):
        code, lines, errors = command("read", tmp_path, "--draw", tmp_path / "marked")
        assert (code, errors) == (0, [])
        assert [line["image"] for line in lines] == [str(photo), str(tmp_path / "3/a.avif")]
    assert (tmp_path / "marked/3/a-read.jpg").exists()


def test_a_folder_with_no_photos_is_an_error(command, tmp_path):
    code, (line,), errors = command("read", tmp_path)
    assert (code, errors) == (1, [line["error"]]) and "No photos" in line["error"]


def test_the_progress_bar_leaves_piped_output_alone(photo, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert run(["read", str(photo), str(photo), "--json"]) == 0
    out, err = capsys.readouterr()
    assert len([json.loads(line) for line in out.splitlines()]) == 2 and "2/2" in err


def test_read_in_words(photo, capsys):
    assert run(["read", str(photo)]) == 0
    assert "blue charm" in capsys.readouterr().out


def test_drawings_replace_neither_a_photo_nor_each_other(command, photo, scene, tmp_path):
    namesake = tmp_path / "Dés du soir-read.jpg"
    namesake.write_bytes(photo.read_bytes())
    assert command("read", photo, photo, namesake, "--draw", tmp_path)[0] == 0
    drawings = set(tmp_path.iterdir()) - {photo, namesake}
    assert len(drawings) == 3 and namesake.read_bytes() == photo.read_bytes()
    for drawing in drawings:
        assert cv2.absdiff(cv2.imread(str(drawing)), scene[0]).max() > 150


def test_a_file_is_no_folder_to_draw_in(command, photo):
    code, lines, (error,) = command("read", photo, "--draw", photo)
    assert (code, lines) == (1, []) and "give --draw another" in error


def test_a_closed_pipe_is_no_traceback(photo):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    arguments = [sys.executable, "-m", "charmtray", "read", photo, "--json"]
    done = subprocess.run(arguments, stdout=writing_end, stderr=subprocess.PIPE)
    os.close(writing_end)
    assert done.returncode != 0 and done.stderr == b""


def test_replay_lists_only_the_thrown_dice(command, video):
    code, (first, second), errors = command("replay", video)
    assert (code, errors) == (0, [])
    assert sorted(shown(first["dice"])) == sorted((die.face, die.color) for die in THROW)
    assert shown(second["dice"]) == [("2", "red")] and 0 < first["time"] < second["time"]


@pytest.mark.parametrize("content", [None, b"", b"no video"])
def test_replay_refuses_what_is_no_video(command, tmp_path, content):
    path = tmp_path / "roll.mp4"
    if content is not None:
        path.write_bytes(content)
    code, lines, (error,) = command("replay", path)
    assert (code, lines) == (1, []) and "roll.mp4" in error


def test_watch_yields_the_rolls_that_replay_lists(command, video):
    _, listed, _ = command("replay", video)
    watched = [roll.to_json() for roll in charmtray.watch(video)]
    assert list(listed[0]) == ["time", "rested", "dice", "unclear"]
    assert len(watched) == 2 and watched == listed


def test_eval_scores_photos_and_videos_and_writes_the_report(command, photo, scene, video):
    wrong = {**scene[1][0], "face": "6", "confirmed": True}
    labels = {"image": photo.name, "dice": [wrong, *scene[1][1:]]}
    (photo.parent / "labels.jsonl").write_text(json.dumps(labels))
    report = photo.parent / "new" / "report.html"
    code, (photos, videos), errors = command("eval", photo.parent, video.parent, "--report", report)
    assert (code, errors) == (0, [])
    assert [photos[key] for key in ("dice", "right", "photos", "photos_right")] == [3, 2, 1, 0]
    assert (photos["confirmed"]["right"], photos["unconfirmed"]["right"]) == (0, 2)
    assert [videos[key] for key in ("rolls", "rolls_right", "extra_rolls")] == [2, 2, 0]
    assert "Misses (1)" in report.read_text("utf-8")


def test_eval_scores_a_yolo_folder_by_its_classes(command, photo, scene, monkeypatch):
    height, width = scene[0].shape[:2]
    rows = []
    for index, die in enumerate(scene[1]):
        left, top, right, bottom = die["box"]
        x, y = (left + right) / 2 / width, (top + bottom) / 2 / height
        # As small as a box round a single pip.
        rows.append(f"{index} {x} {y} 0.005 0.005")
    photo.with_suffix(".txt").write_text("\n".join(rows))
    classes = photo.with_name("classes.txt")
    first, *others = (die["face"] for die in scene[1])
    classes.write_text("\n".join(["skull", *(f"d6-{face}" for face in others)]))

    _, (figures,), (note,) = command("eval", photo.parent)
    assert (figures["right"], figures["extra"]) == (len(others), 0)
    assert figures["unscored"] == {"skull": 1} and "skull (1)" in note
    mapped = ("--class", f"skull={first}", "--class", "skul=1")
    _, (figures,), (note,) = command("eval", photo.parent, *mapped)
    assert figures["right"] == len(rows) and "No label has the class skul:" in note

    classes.write_text("dice\n" * len(rows))
    monkeypatch.setattr("charmtray.output.PROGRESS_STEP", 1)
    _, (figures,), (note,) = command("eval", photo.parent)
    assert [figures[key] for key in ("dice", "missed", "right")] == [len(rows), 0, None]
    assert note.endswith("1 of 1")


def test_eval_gives_no_figures_without_every_photo(command, tmp_path):
    code, lines, (error,) = command("eval", tmp_path)
    assert (code, lines) == (1, []) and "labels.jsonl" in error
    (tmp_path / "labels.jsonl").write_text('{"image": "gone.jpg", "dice": []}')
    code, lines, (error,) = command("eval", tmp_path)
    assert (code, lines) == (1, []) and "gone.jpg does not exist" in error


def test_a_link_that_leads_to_itself_spoils_no_other_drawing(photo, tmp_path, capsys):
    (loop := tmp_path / "loop.jpg").symlink_to(loop)
    assert run(["read", str(loop), str(photo), "--draw", str(tmp_path / "marked")]) == 1
    assert "loop.jpg cannot be read" in capsys.readouterr().err
    assert len(list((tmp_path / "marked").iterdir())) == 1


def test_eval_warns_of_labels_that_are_the_readers_own(command, photo, monkeypatch):
    def warnings(dice):
        photo.with_name("labels.jsonl").write_text(json.dumps({**line, "dice": dice}))
        code, (figures,), errors = command("eval", photo.parent, "--report", report)
        assert (code, figures["right"], figures.get("warnings", [])) == (0, 3, errors)
        assert ("own output" in report.read_text("utf-8")) == bool(errors)
        return errors

    monkeypatch.chdir(photo.parents[1])
    report = photo.with_name("report.html")
    _, (line,), _ = command("read", photo.parent.name)
    bare = [{"box": die["box"], "face": die["face"]} for die in line["dice"]]
    drawn = [die | {"box": [edge + 6 for edge in die["box"]]} for die in bare]
    for dice in (line["dice"], bare, [die | {"confirmed": False} for die in drawn]):
        assert "3 of the 3 labels" in warnings(dice)[0]
    assert warnings(drawn) == warnings([die | {"confirmed": True} for die in line["dice"]]) == []


@pytest.mark.slow
def test_replay_takes_a_gif_whose_rest_is_one_long_picture(command, tmp_path):
    tray = DemoTray(seed=3)
    tray.throw(THROW)
    frames = [frame.image for frame in tray.play()][:-10:2]
    first, *others = (Image.fromarray(image[..., ::-1]).quantize(method=2) for image in frames)
    durations = [100] * len(others) + [2000]
    first.save(tmp_path / "a.gif", save_all=True, append_images=others, duration=durations)
    code, (roll,), errors = command("replay", tmp_path / "a.gif")
    assert (code, errors) == (0, [])
    assert sorted(shown(roll["dice"])) == sorted((die.face, die.color) for die in THROW)
