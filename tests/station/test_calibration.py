import io
import json
import zipfile
from contextlib import contextmanager
from dataclasses import replace

import cv2
import pytest

from charmtray.cli import run
from hardware.source import CameraSettings
from rules.dice import Shape
from station import activities
from station.pictures import CAP_BYTES, FULL
from tests.calibration.trays import (
    demo_dice,
    measured,
    save_profile,
    taught,
    thrown,
)
from tests.rig import Demo, PluggedCamera, Socket, reader, rigged
from tests.serving import wait_for
from vision.profile import Profile, load_profile

DEMO_SET = {"profile": "demo", "set_name": "My dice"}
CORNERS = [[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]]


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path, Demo()) as rig:
        yield rig


def tap(rig, command, **fields):
    """The set-up, once any measuring is over."""
    rig.client.do(command, **fields).raise_for_status()
    rig.catch_up()
    return rig.client.state()["parts"]["calibration"]["setup"]


def throw(rig, dice):
    """The dice of the plain roll that it makes."""
    wanted = [{"face": die.face, "color": die.color} for die in demo_dice(dice)]
    roll = rig.client.demo("throw", dice=wanted)["table"]["plain_roll"]
    return roll and roll["dice"]


def command(rig, type, **fields):
    rig.client.command({"type": type, **fields}).raise_for_status()
    rig.catch_up()


def taught_in(rig, profile):
    sets = rig.client.get("/ui/dice").json()
    return [example for each in sets if each["profile"] == profile for example in each["examples"]]


def examples(rig, profile="demo"):
    return [(example["face"], example["color"]) for example in taught_in(rig, profile)]


def forget_all(rig):
    ids = [example["id"] for example in taught_in(rig, "demo")]
    tap(rig, "dice.forget", of=DEMO_SET, ids=ids)


def notices(rig):
    return " ".join(rig.client.state()["notices"].values())


def test_a_misread_teaches_and_undo_unteaches_but_count_as_never_teaches(rig, tmp_path):
    [die] = throw(rig, "purple:3")
    command(rig, "correct_die", die=die["id"], kind="count_as", face="6")
    assert examples(rig) == []
    command(rig, "correct_die", die=die["id"], kind="misread", color="red")
    command(rig, "correct_die", die=die["id"], kind="misread", face="3")
    assert examples(rig) == [("3", "red")]
    command(rig, "undo")
    assert examples(rig) == [(None, "red")]
    command(rig, "undo")
    assert examples(rig) == []
    assert load_profile(tmp_path / "demo-profile.json").examples == ()
    assert not (tmp_path / "profile.json").exists()


@pytest.mark.parametrize("first", ["misread", "count_as"])
@pytest.mark.slow
def test_a_correction_that_changes_nothing_can_be_undone_too(rig, first):
    [die] = throw(rig, "red:3")
    for kind in (first, "misread", "misread"):
        command(rig, "correct_die", die=die["id"], kind=kind, color="blue")
    while rig.client.state()["table"]["undo"]:
        command(rig, "undo")
    assert examples(rig) == []


@pytest.mark.parametrize(("kind", "left"), [("misread", [(None, "green")]), ("count_as", [])])
@pytest.mark.slow
def test_a_color_that_is_put_back_after_a_reroll_does_not_stay_taught(rig, kind, left):
    def first_die():
        return next(
            die for die in rig.client.state()["table"]["check"]["dice"] if die["face"] in "12"
        )

    command(rig, "choose_game", game="blood-and-bile")
    command(rig, "add_samples")
    character = rig.client.state()["table"]["sheets"]["characters"][0]["id"]
    command(rig, "blood.check", character=character, trait="reflexes", difficulty=5)
    rig.client.demo("throw", dice=[{"face": "2", "color": "green"}, {"face": "3", "color": "blue"}])
    command(rig, "correct_die", die=first_die()["id"], kind="misread", color="red")
    assert examples(rig) == [(None, "red")]
    command(rig, **first_die()["actions"][0]["command"])
    command(rig, "correct_die", die=first_die()["id"], kind=kind, color="green")
    assert examples(rig) == left
    command(rig, "undo")
    assert examples(rig) == [(None, "red")]


@pytest.mark.slow
def test_a_word_on_one_die_takes_back_nothing_that_was_taught_of_another_of_its_shade(rig):
    # It may be a die that is only a little darker, and would then be misread as sure.
    for color in ("red", "blue"):
        [die] = throw(rig, "purple:3")
        command(rig, "correct_die", die=die["id"], kind="misread", color=color)
    assert examples(rig) == [(None, "red"), (None, "blue")]
    assert "taught as blue and as red look too alike" in notices(rig)
    [die] = throw(rig, "green:3")
    command(rig, "correct_die", die=die["id"], kind="misread", color="green")
    assert notices(rig) == ""


def test_count_it_as_takes_back_a_misread_only_by_putting_the_die_back(rig):
    [die] = throw(rig, "green:3")
    command(rig, "correct_die", die=die["id"], kind="misread", color="red", face="5")
    command(rig, "correct_die", die=die["id"], kind="count_as", color="blue", face="6")
    assert examples(rig) == [("5", "red")]
    command(rig, "correct_die", die=die["id"], kind="count_as", color="green")
    assert examples(rig) == [("5", None)]
    command(rig, "correct_die", die=die["id"], kind="count_as", face="3")
    assert examples(rig) == []


def test_undo_leaves_a_picture_in_its_set_and_with_its_colors_new_name(rig):
    [die] = throw(rig, "purple:3")
    command(rig, "correct_die", die=die["id"], kind="misread", color="red")
    command(rig, "correct_die", die=die["id"], kind="misread", face="5")
    tap(rig, "dice.recolor", of=DEMO_SET, color="red", name="plum")
    tap(rig, "dice.put_away", of=DEMO_SET, put_away=True)
    command(rig, "undo")
    assert examples(rig) == [(None, "plum")]
    assert [each["put_away"] for each in rig.client.get("/ui/dice").json()] == [True]


def test_undo_does_not_bring_back_what_was_forgotten(rig):
    [die] = throw(rig, "red:3")
    command(rig, "correct_die", die=die["id"], kind="misread", color="blue")
    command(rig, "correct_die", die=die["id"], kind="misread", face="5")
    forget_all(rig)
    command(rig, "undo")
    assert examples(rig) == []


@pytest.mark.slow
def test_undo_removes_an_example_and_keeps_another_cameras_set_up(rig, tmp_path):
    [die] = throw(rig, "red:3")
    command(rig, "correct_die", die=die["id"], kind="misread", color="blue")
    path = tmp_path / "demo-profile.json"
    tray = measured().tray.model_copy(update={"camera": "Pi camera (imx708)"})
    save_profile(load_profile(path).model_copy(update={"tray": tray}), path)
    wait_for(lambda: "another camera" in notices(rig))
    command(rig, "undo")
    assert (load_profile(path).examples, load_profile(path).tray) == ((), tray)


def test_a_label_on_which_a_campaign_and_its_copy_disagree_is_not_confirmed(rig):
    [die] = throw(rig, "red:3")
    command(rig, "correct_die", die=die["id"], kind="misread", face="6")
    rig.client.post(
        "/ui/campaigns/import", content=rig.client.get("/ui/campaigns/1/export").content
    )
    command(rig, "open_campaign", campaign=1)
    command(rig, "correct_die", die=die["id"], kind="misread", face="3")
    export = zipfile.ZipFile(io.BytesIO(rig.client.get("/ui/fixtures.zip").content))
    [label] = json.loads(export.read("demo-fixtures/labels.jsonl"))["dice"]
    assert (label["face"], label["confirmed"]) == ("3", False)


@pytest.mark.slow
def test_two_corrections_in_play_settle_a_color_and_last_over_a_restart(tmp_path):
    with rigged(tmp_path, Demo()) as rig:
        for die in throw(rig, "purple:3 purple:4"):
            command(rig, "correct_die", die=die["id"], kind="misread", color="red")
    with rigged(tmp_path, Demo()) as rig:
        [die] = throw(rig, "purple:1")
        assert (die["color"], die["doubts"]) == ("red", [])
        forget_all(rig)
        assert throw(rig, "purple:1")[0]["color"] == "other"


@pytest.mark.slow
def test_a_photo_teaches_the_tables_own_profile_even_beside_the_demo(rig):
    photo = cv2.imencode(".jpg", cv2.resize(thrown("purple:2")[0], (3200, 2400)))[1].tobytes()
    [die] = rig.client.post("/ui/photo", content=photo).json()["table"]["plain_roll"]["dice"]
    command(rig, "correct_die", die=die["id"], kind="misread", color="red")
    assert (examples(rig, "own"), examples(rig, "demo")) == ([(None, "red")], [])
    [die] = rig.client.post("/ui/photo", content=photo).json()["table"]["plain_roll"]["dice"]
    assert die["doubts"] == ["color"]
    command(rig, "correct_die", die=die["id"], kind="misread", color="red")
    assert examples(rig, "own") == [(None, "red")], "one photo is one opinion"


@contextmanager
def photographed(data, image, **changes):
    """A rig whose reader sees the demo's red 3 in any photo, and that die at the table."""
    [die] = reader().read(thrown("red:3")[0])
    with rigged(data, read=lambda _: [replace(die, **changes)]) as rig:
        photo = cv2.imencode(".jpg", image)[1].tobytes()
        state = rig.station.take_photo(lambda: photo)
        yield rig, state.table.plain_roll.dice[0].id


def test_a_correction_of_a_blurred_die_counts_but_teaches_nothing(tmp_path):
    with photographed(tmp_path, cv2.GaussianBlur(thrown("red:3")[0], (0, 0), 8)) as (rig, die):
        command(rig, "correct_die", die=die, kind="misread", face="5")
        assert rig.client.state()["table"]["plain_roll"]["total"] == 5
        assert examples(rig, "own") == [] and "too blurred" in notices(rig)


def test_another_shape_is_taught_and_exported_as_that_shape(tmp_path):
    with photographed(tmp_path, thrown("red:3")[0], shape=Shape.D8) as (rig, die):
        command(rig, "correct_die", die=die, kind="misread", face="5")
        assert [(it["shape"], it["face"]) for it in taught_in(rig, "own")] == [("d8", "5")]
        export = zipfile.ZipFile(io.BytesIO(rig.client.get("/ui/fixtures.zip").content))
    [label] = json.loads(export.read("fixtures/labels.jsonl"))["dice"]
    assert (label["shape"], label["face"], label["confirmed"]) == ("d8", "5", True)
    for formats in ("_annotations.coco.json", "data.yaml"):
        assert b"d8:5" in export.read(f"fixtures/{formats}")


@pytest.mark.slow
def test_a_symbol_is_confirmed_once_and_then_trusted_in_any_color(rig):
    def asked():
        return rig.client.state()["table"]["plain_roll"]["questions"]

    throw(rig, "red:charm blue:skull green:charm red:skull")
    for _ in range(2):
        [question] = asked()
        index = question["picture"]["index"]
        picture = rig.client.get(f"/ui/rolls/{question['picture']['picture_id']}/{index}.jpg")
        assert picture.headers["content-type"] == "image/jpeg"
        is_skull = rig.client.state()["parts"]["demo"]["dice"][index]["face"] == "skull"
        command(rig, **question["answers"][is_skull]["command"])
    assert asked() == []
    kinds = {example["kind"] for example in taught_in(rig, "demo")}
    assert kinds == {"symbol on the 6", "symbol on the 1"}

    throw(rig, "blue:charm green:skull other:skull")
    roll = rig.client.state()["table"]["plain_roll"]
    assert (roll["total"], roll["sure"]) == (8, True)
    ids = [example["id"] for example in taught_in(rig, "demo")]
    tap(rig, "dice.symbol", of=DEMO_SET, ids=ids, replaces=1)
    throw(rig, "blue:charm")
    assert rig.client.state()["table"]["plain_roll"]["total"] == 1
    throw(rig, "red:anchor")
    assert [question["kind"] for question in asked()] == ["symbol"]


def test_a_set_up_that_nobody_attends_to_is_paused_and_goes_on_where_it_was(rig, monkeypatch):
    tap(rig, "setup.begin")
    crossed = [CORNERS[n] for n in (0, 2, 1, 3)]
    tap(rig, "setup.drag", corners=crossed, mains_hz=60)
    with monkeypatch.context() as patch:
        patch.setattr(activities, "IDLE_S", 1)
        rig.client.wait_for(lambda state: state["parts"]["calibration"]["running"] is None)
    assert [die["face"] for die in throw(rig, "red:4")] == ["4"]
    setup = tap(rig, "setup.begin")
    assert (setup["corners"], setup["mains_hz"]) == (crossed, 60)
    assert tap(rig, "activity.end", name="setup") is None
    assert rig.client.do("setup.save").status_code == 422


@pytest.mark.slow
def test_set_up_locks_the_camera_and_locks_it_again_when_it_is_reopened(tmp_path, monkeypatch):
    on_paper, on_dice = (CameraSettings(n * 10_000, 2, (n, n), None, n) for n in (1, 2))
    wanted, locks, restored = CameraSettings(20_000, 2, (1, 1), None, 2), [on_dice, on_paper], []
    monkeypatch.setattr(PluggedCamera, "lock", lambda _, mains_hz: mains_hz == 60 and locks.pop())
    monkeypatch.setattr(PluggedCamera, "restore", lambda _, settings: restored.append(settings))
    socket = Socket()

    def play(action, *arguments):
        action(*arguments)
        wait_for(lambda: not socket.tray.busy)

    with rigged(tmp_path, socket) as rig:
        tap(rig, "setup.begin")
        crossed = {"corners": [CORNERS[n] for n in (0, 2, 1, 3)]}
        assert "do not cross" in rig.client.do("setup.corners", **crossed).text
        tap(rig, "setup.corners", corners=CORNERS, mains_hz=60)
        play(socket.tray.lay_paper)
        tap(rig, "setup.paper", skip=False)
        play(socket.tray.throw, demo_dice("red:1 blue:2"))
        assert tap(rig, "setup.dice")["measurement"]["tray"]["settings"]["exposure_us"] == 20_000
        tap(rig, "setup.save")
        assert restored[-1] == wanted
        assert load_profile(tmp_path / "profile.json").tray.camera == "test camera"

        tap(rig, "setup.begin")
        assert restored[-1] == CameraSettings()
        tap(rig, "activity.pause", name="setup")
        assert restored[-1] == wanted
    restored.clear()
    with rigged(tmp_path, socket) as rig:
        assert restored == [wanted]
        tap(rig, "setup.forget")
        assert restored[-1] == CameraSettings()


@pytest.mark.slow
def test_drift_is_told_and_a_moved_tray_loses_no_dice(tmp_path):
    shifted = cv2.copyMakeBorder(thrown()[0][:, 400:], 0, 0, 0, 400, cv2.BORDER_CONSTANT)
    tray = measured(shifted, corners=((0, 0.08), (0.51, 0.08), (0.51, 0.92), (0, 0.92))).tray
    save_profile(Profile(tray=tray), tmp_path / "demo-profile.json")
    with rigged(tmp_path, Demo()) as rig:
        wait_for(lambda: "has moved" in notices(rig))
        assert len(throw(rig, "red:1 " * 8)) == 8
        save_profile(Profile(tray=measured().tray), tmp_path / "demo-profile.json")
        wait_for(lambda: not notices(rig))
        rig.client.demo("light", blue=0.5, green=0.8)
        wait_for(lambda: "light has changed" in notices(rig))


def test_a_damaged_profile_is_mended_and_the_page_says_so_until_play_goes_on(tmp_path):
    save_profile(taught(["red:crown"], lambda die: [die.face]), tmp_path / "profile.json")
    (tmp_path / "profile.json").write_text("{")
    with rigged(tmp_path) as rig:
        assert "last good copy" in notices(rig)
        command(rig, "type_dice", dice=[{"face": "crown"}])
        assert notices(rig) == ""


@pytest.mark.parametrize("fault", ["damaged", "another camera"])
@pytest.mark.slow
def test_a_profile_that_cannot_be_used_is_told_of_and_kept_and_play_goes_on(tmp_path, fault):
    path, tray = tmp_path / "demo-profile.json", measured().tray
    other = Profile(tray=tray.model_copy(update={"camera": "Pi camera (imx708)"}))
    save_profile(taught(["purple:1 purple:2"], lambda _: (None, "red"), other), path)
    content = path.read_bytes()[: 500 if fault == "damaged" else None]
    path.write_bytes(content)
    (tmp_path / "demo-profile.json.copy").unlink()
    with rigged(tmp_path, Demo()) as rig:
        assert fault in notices(rig)
        [die] = throw(rig, "purple:3")
        assert (die["face"], die["color"]) == ("3", "other" if fault == "damaged" else "red")
        if fault == "damaged":
            command(rig, "correct_die", die=die["id"], kind="misread", face="4")
        assert path.read_bytes() == content

        tap(rig, "setup.begin")
        tap(rig, "setup.corners", corners=CORNERS)
        tap(rig, "setup.paper", skip=True)
        tap(rig, "setup.dice")
        tap(rig, "setup.save")
        assert notices(rig) == ""
    assert (tmp_path / "demo-profile-old-1.json").read_bytes() == content
    assert load_profile(path).tray.camera == "demo tray"
    assert len(load_profile(path).examples) == (0 if fault == "damaged" else 2)


def test_the_export_holds_final_labels_and_eval_reports_the_confirmed_apart(rig, tmp_path, capsys):
    assert rig.client.get("/ui/fixtures.zip").status_code == 404
    ids = {die["face"]: die["id"] for die in throw(rig, "red:1 red:2 red:3 red:4 red:5")}
    command(rig, "correct_die", die=ids["1"], kind="misread", face="6")
    command(rig, "correct_die", die=ids["2"], kind="count_as", face="6")
    command(rig, "correct_die", remove=True, die=ids["3"], kind="misread")
    command(rig, "correct_die", die=ids["4"], kind="misread", face="6")
    command(rig, "undo")
    rig.client.demo("throw", dice=[{"face": "charm", "color": "blue"}], clear=False)
    rig.catch_up()

    zipfile.ZipFile(io.BytesIO(rig.client.get("/ui/fixtures.zip").content)).extractall(tmp_path)
    folder = tmp_path / "demo-fixtures"
    first, second = (
        {die["face"]: die["confirmed"] for die in json.loads(line)["dice"]}
        for line in (folder / "labels.jsonl").read_text().splitlines()
    )
    assert first == {"6": True, "2": False, "4": False, "5": False}
    assert second == dict.fromkeys([*first, "charm"], False)
    assert run(["eval", str(folder), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["confirmed"]["dice"], figures["confirmed"]["right"]) == (1, 0)
    assert (figures["unconfirmed"]["dice"], figures["unconfirmed"]["right"]) == (8, 7)


def test_recordings_stay_within_their_cap_and_the_oldest_go_first(tmp_path, monkeypatch):
    photo, cap = cv2.imencode(".jpg", thrown("red:1")[0])[1].tobytes(), 300_000
    monkeypatch.setitem(CAP_BYTES, FULL, cap)
    with rigged(tmp_path) as rig:
        rolls = [rig.station.take_photo(lambda: photo).table.picture_id for _ in range(5)]
        rig.catch_up()
        exported = zipfile.ZipFile(io.BytesIO(rig.client.get("/ui/fixtures.zip").content))
    names = [name.partition("-")[2] for name in exported.namelist() if name.endswith(".jpg")]
    assert sum(path.stat().st_size for path in tmp_path.glob("pictures/*.full.jpg")) <= cap
    assert 1 < len(names) < 5
    assert names == [f"{roll}.jpg" for roll in rolls[-len(names) :]]
