"""Lessons and sets of dice, through the page's routes."""

import io
import json
import zipfile
from dataclasses import replace

import cv2
import pytest
from PIL import Image

from calibration.dice_file import export_set
from hardware.demo.scene import FRAME_SIZE, SYMBOLS
from rules.dice import Shape
from tests.calibration.trays import demo_dice, save_profile, taught, thrown
from tests.rig import Demo, reader, rigged
from vision.reader import Reader

SIX_SYMBOLS = " ".join(f"red:{face}" for face in SYMBOLS)


class Teacher:
    def __init__(self, rig):
        self.rig, self.client = rig, rig.client

    def do(self, command, **fields):
        return self.client.do(command, **fields).raise_for_status().json()

    @property
    def state(self):
        return self.client.state()["parts"]["calibration"]

    @property
    def lesson(self):
        return self.state["lesson"]

    @property
    def sets(self):
        return self.client.get("/ui/dice").json()

    def begin(self, **die):
        self.do("lesson.begin")
        self.edit("die", **die)

    def edit(self, type, **fields):
        if type in ("die", "face", "color"):
            fields = ({"id": fields.pop("id")} if "id" in fields else {}) | {"entry": fields}
        self.do(f"lesson.{type}", **fields)

    def edit_set(self, type, set_name="My dice", **fields):
        return self.client.do(f"dice.{type}", of={"profile": "own", "set_name": set_name}, **fields)

    def teach_purple_crowns(self, **die):
        self.begin(name="Crowns", **die)
        self.show("purple:crown")
        self.say("crown", repeats=6)
        self.edit("color", id=self.lesson["colors"][0]["id"], name="purple", trait="guile")
        self.do("lesson.finish")

    def throw(self, dice):
        wanted = [{"face": die.face, "color": die.color} for die in demo_dice(dice)]
        return self.client.demo("throw", dice=wanted)

    def photo(self, image):
        return self.client.post(
            "/ui/lesson/photo", content=cv2.imencode(".jpg", image)[1].tobytes()
        )

    def show(self, dice, seed=1):
        """Photographs dice, and names each new face as the demo tray does."""
        image, lying = thrown(dice, seed)
        known = len(self.lesson["faces"])
        self.photo(image).raise_for_status()
        names = dict.fromkeys(die.face for die in lying)
        for face, name in zip(self.lesson["faces"][known:], names, strict=True):
            self.edit("face", id=face["id"], name=name)

    def say(self, of, **fields):
        [face] = [face for face in self.lesson["faces"] if face["face"] == of]
        self.edit("face", id=face["id"], **fields)

    def refusal(self):
        answer = self.client.do("lesson.finish")
        assert answer.status_code == 422
        return answer.json()["error"]

    def play(self, dice):
        photo = cv2.imencode(".jpg", thrown(dice, seed=7)[0])[1].tobytes()
        return self.client.post("/ui/photo", content=photo).json()["table"]["plain_roll"]


@pytest.fixture
def teacher(tmp_path):
    """With no camera at all."""
    with rigged(tmp_path) as rig:
        yield Teacher(rig)


@pytest.fixture
def demo(tmp_path):
    with rigged(tmp_path, Demo()) as rig:
        yield Teacher(rig)


def names(roll):
    return sorted(die["label"] for die in roll["dice"] if not die["doubts"])


def test_a_die_is_taught_from_photos_with_numbers_and_repeats(teacher):
    teacher.begin(name="Raid", set_name="Mina's <dice>")
    teacher.show("red:crown red:anchor red:crown red:heart")
    assert "3 of the six sides" in teacher.refusal()
    teacher.say("crown", repeats=3, number=2)
    teacher.say("heart", repeats=2, number=-1, name=" Bleeding\tHEART ")
    teacher.do("lesson.finish")
    [die] = teacher.sets[0]["dice"]
    repeats = {face["face"]: face["repeats"] for face in die["faces"]}
    assert repeats == {"crown": 3, "anchor": 1, "bleeding heart": 2}
    assert teacher.client.get(f"/ui/dice/pictures/{die['faces'][0]['picture']}.jpg").is_success

    roll = teacher.play("blue:crown red:heart red:anchor red:4")
    assert names(roll) == ["blue crown", "red 4", "red anchor", "red bleeding heart"]
    assert (roll["total"], roll["sure"]) == (5, True)
    typed = teacher.client.command({"type": "type_dice", "dice": [{"face": "crown"}]}).json()
    assert typed["table"]["plain_roll"]["total"] == 2


def test_the_overlay_gets_the_pictures_of_the_faces_that_it_shows_and_no_others(teacher):
    teacher.begin(name="Story")
    teacher.show(SIX_SYMBOLS)
    teacher.do("lesson.finish")
    teacher.play("red:crown")
    pictures = {face["face"]: face["picture"] for face in teacher.sets[0]["dice"][0]["faces"]}
    token = teacher.client.get("/ui/remote").json()["overlay"].rpartition("/")[2]

    def status(token, face):
        path = f"/overlay/{token}/faces/{pictures[face]}.jpg"
        return teacher.rig.stranger.get(path).status_code

    assert (status(token, "crown"), status(token, "moon"), status("x", "crown")) == (200, 404, 401)


def test_what_the_command_line_teaches_is_noticed_with_no_camera(teacher, tmp_path):
    save_profile(taught(["red:crown"], lambda die: [die.face]), tmp_path / "profile.json")
    teacher.client.wait_for(lambda state: "crown" in state["table"]["faces"])
    assert names(teacher.play("red:crown")) == ["red crown"]


@pytest.mark.parametrize("turns", [0, 1])
def test_a_minus_is_shown_level_however_it_lay(teacher, turns):
    teacher.begin(pattern="fate")
    teacher.photo(thrown("red:minus")[0]).raise_for_status()
    for _ in range(turns):
        teacher.edit("turn", id=teacher.lesson["faces"][0]["pictures"][0])
    teacher.edit("face", id=teacher.lesson["faces"][0]["id"], name="minus")
    [picture] = teacher.lesson["faces"][0]["pictures"]
    jpeg = teacher.client.get(f"/ui/dice/pictures/{picture}.jpg").raise_for_status().content
    shown = Image.open(io.BytesIO(jpeg)).convert("L").resize((5, 5), Image.Resampling.BOX)
    middle, beside, above = (shown.getpixel(place) for place in [(2, 2), (1, 2), (2, 1)])
    assert abs(middle - beside) < abs(middle - above)


def test_fate_is_ready_made(teacher):
    teacher.begin(pattern="fate")
    teacher.show("blue:plus blue:minus blue:plus")
    teacher.do("lesson.finish")
    roll = teacher.play("blue:plus blue:plus blue:plus blue:minus")
    assert (teacher.sets[0]["dice"][0]["name"], roll["total"], roll["sure"]) == ("Fate", 2, True)


@pytest.mark.slow
def test_a_numbered_die_gets_a_color_of_any_name_and_a_symbol_for_a_number(teacher):
    teacher.begin(name="Grave", pattern="numbered")
    teacher.show("purple:skull purple:4 purple:2")
    assert "Say which number each symbol replaces" in teacher.refusal()
    teacher.say("skull", number=1, charm=True)
    [color] = teacher.lesson["colors"]
    teacher.edit("color", id=color["id"], name="Purple", trait="guile")
    teacher.do("lesson.finish")
    roll = teacher.play("purple:skull purple:5 blue:3")
    assert (names(roll), roll["total"]) == (["blue 3", "purple 5", "purple skull"], 9)
    assert teacher.client.state()["table"]["colors"]["purple"] == "guile"


def test_a_seventh_face_and_twin_faces_are_refused_and_the_lesson_is_kept(teacher):
    teacher.begin(name="Story")
    teacher.show(SIX_SYMBOLS)
    teacher.show("red:skull")
    before = teacher.lesson
    assert "seventh face" in teacher.refusal()
    assert teacher.lesson == before
    for face in before["faces"][-2:]:
        teacher.edit("remove", ids=face["pictures"])

    twin = before["faces"][0]["face"]
    teacher.photo(thrown(f"red:{twin}", seed=3)[0])
    teacher.edit("move", id=teacher.lesson["faces"][0]["pictures"][1], part="face", to=None)
    teacher.edit("face", id=teacher.lesson["faces"][-1]["id"], name="twin")
    assert "cannot be told apart" in teacher.refusal()
    assert (len(teacher.lesson["faces"]), teacher.sets) == (6, [])


def test_a_photo_that_teaches_nothing_says_why(teacher):
    teacher.begin(name="Story")
    teacher.photo(thrown("")[0]).raise_for_status()
    assert "No dice were found" in teacher.lesson["trouble"]
    assert "JPEG" in teacher.client.post("/ui/lesson/photo", content=b"words").json()["error"]
    teacher.photo(cv2.GaussianBlur(thrown("red:5 red:3")[0], (0, 0), 5.5))
    assert "blurred" in teacher.lesson["trouble"]
    assert teacher.lesson["faces"] == []


def test_a_die_that_was_not_found_is_tapped_in_the_photo(teacher, monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda *_: [])
    teacher.begin(name="Crowns")
    image, [die] = thrown("red:crown")
    teacher.photo(image).raise_for_status()
    picture = teacher.lesson["picture"]
    assert (picture["found"], teacher.lesson["faces"]) == ([], [])
    assert teacher.client.get(f"/ui/scenes/{picture['id']}.jpg").is_success

    at = {"x": (die.x + 9) / image.shape[1], "y": (die.y - 7) / image.shape[0]}
    teacher.do("activity.tap", picture=picture["id"], **at)
    [(left, top, right, bottom)] = teacher.lesson["picture"]["found"]
    assert left < die.x < right and top < die.y < bottom
    assert "already" in teacher.client.do("activity.tap", picture=picture["id"], **at).text
    assert teacher.client.do("activity.tap", picture="gone", **at).status_code == 409
    assert "no picture" in teacher.client.do("lesson.look").text

    teacher.edit("face", id=teacher.lesson["faces"][0]["id"], name="crown", repeats=6)
    teacher.do("lesson.finish")
    monkeypatch.undo()
    assert names(teacher.play("red:crown")) == ["red crown"]


def test_another_shape_is_left_out_unless_somebody_taps_it(teacher, monkeypatch):
    image, [die] = thrown("red:3")
    d8 = replace(reader().read(image)[0], shape=Shape.D8)
    monkeypatch.setattr(Reader, "read", lambda *_: [d8])
    monkeypatch.setattr(Reader, "die_near", lambda *_: d8)
    teacher.begin(name="Odd")
    teacher.photo(image).raise_for_status()
    assert "does not look like a d6" in teacher.lesson["trouble"] and not teacher.lesson["faces"]
    at = {"x": die.x / image.shape[1], "y": die.y / image.shape[0]}
    teacher.do("activity.tap", picture=teacher.lesson["picture"]["id"], **at)
    assert [face["name"] for face in teacher.lesson["faces"]] == [""]


def test_a_die_is_tapped_in_the_live_picture(demo):
    [die] = demo.throw("red:4")["parts"]["demo"]["dice"]
    demo.begin(name="Red", pattern="numbered")
    demo.do("lesson.look")
    x, y = die["x"] / FRAME_SIZE[0], die["y"] / FRAME_SIZE[1]
    demo.do("activity.tap", picture=demo.lesson["picture"]["id"], x=x, y=y)
    assert [face["face"] for face in demo.lesson["faces"]] == ["4"]


def test_a_die_is_changed_and_no_other_of_its_name_is_overwritten(teacher):
    teacher.begin(pattern="fate")
    teacher.show("blue:plus blue:minus")
    teacher.do("lesson.finish")
    teacher.begin(name="Fate")
    teacher.show("red:crown")
    teacher.say("crown", repeats=6)
    assert "already has a die" in teacher.refusal()
    fate = {"of": {"profile": "own", "set_name": "My dice"}, "name": "Fate"}
    assert "finish or discard" in teacher.client.do("lesson.reopen", **fate).text
    teacher.do("activity.end", name="lesson")

    teacher.do("lesson.reopen", **fate)
    assert (teacher.lesson["pattern"], teacher.lesson["unfinished"]) == ("fate", None)
    teacher.edit("turn", id=teacher.lesson["faces"][0]["pictures"][0])
    teacher.edit("die", name="Fudge")
    teacher.do("lesson.finish")
    assert [die["name"] for die in teacher.sets[0]["dice"]] == ["Fudge"]
    assert names(teacher.play("blue:plus blue:minus")) == ["blue minus", "blue plus"]


def test_a_set_is_put_away_brought_back_and_taken_to_another_tray(teacher):
    teacher.begin(name="Story", set_name="Zoë's/dice")
    teacher.show(SIX_SYMBOLS)
    teacher.do("lesson.finish")
    address = {"profile": "own", "set_name": "Zoë's/dice"}
    export = teacher.client.get("/ui/dice/export", params=address).content

    teacher.do("dice.put_away", of=address, put_away=True)
    assert names(teacher.play("red:crown")) == []
    assert "crown" not in teacher.client.state()["table"]["faces"]
    teacher.do("dice.put_away", of=address, put_away=False)
    assert names(teacher.play("red:crown")) == ["red crown"]

    before = teacher.sets
    assert "damaged" in teacher.client.post("/ui/dice/import", content=export[:-99]).json()["error"]
    assert teacher.sets == before
    teacher.do("dice.remove", of=address)
    assert teacher.client.do("dice.rename", of=address, name="Gone").status_code == 409
    teacher.client.post("/ui/dice/import", content=export).raise_for_status()
    assert names(teacher.play("red:anchor")) == ["red anchor"]


def test_throws_are_the_lessons_while_any_device_has_it_open_and_nothing_is_lost(demo, tmp_path):
    def visit(action, screen):
        demo.do("activity.visit", name="lesson", screen=screen, open=action == "join")

    demo.begin(name="Crowns")
    visit("join", "tablet")
    assert demo.throw("red:crown")["table"]["plain_roll"] is None
    demo.edit("face", id=demo.lesson["faces"][0]["id"], name="crown", repeats=6)
    demo.do("lesson.begin")
    visit("join", "phone")
    visit("leave", "phone")
    demo.client.demo("throw", dice=[{"face": "crown", "color": "red"}], clear=False)
    [face] = demo.lesson["faces"]
    assert (face["name"], len(face["pictures"])) == ("crown", 2)
    demo.photo(thrown("red:anchor")[0])
    assert "both the demo tray and real dice" in demo.lesson["trouble"]

    visit("leave", "tablet")
    assert names(demo.throw("blue:4")["table"]["plain_roll"]) == ["blue 4"]
    assert demo.lesson["faces"] == [face]
    demo.do("lesson.finish")
    assert not (tmp_path / "profile.json").exists()

    demo.rig.catch_up()
    export = zipfile.ZipFile(io.BytesIO(demo.client.get("/ui/fixtures.zip").content))
    lines = export.read("demo-fixtures/labels.jsonl").splitlines()
    dice = [die for line in lines for die in json.loads(line)["dice"]]
    assert [die["face"] for die in dice if die["confirmed"]] == ["crown", "crown"]


@pytest.mark.slow
def test_fate_dice_are_taught_by_a_throw_and_their_blanks_count(demo):
    demo.begin(pattern="fate")
    lying = demo.throw("other:plus other:minus other:blank")["parts"]["demo"]["dice"]
    for face, die in zip(demo.lesson["faces"], lying, strict=True):
        assert (face["face"] == "blank") == (die["face"] == "blank")
        demo.edit("face", id=face["id"], name=die["face"])
    demo.do("lesson.finish")
    roll = demo.throw("blue:blank green:plus red:minus red:plus")["table"]["plain_roll"]
    assert names(roll) == ["blue blank", "green plus", "red minus", "red plus"]
    assert (roll["total"], roll["sure"]) == (1, True)


CROWNS = {"of": {"profile": "own", "set_name": "My dice"}, "name": "Crowns"}


@pytest.mark.slow
def test_an_unfinished_lesson_survives_a_restart_and_a_finished_one_is_gone(tmp_path):
    with rigged(tmp_path) as rig:
        teacher = Teacher(rig)
        teacher.teach_purple_crowns()
        teacher.do("lesson.reopen", **CROWNS)
        teacher.show("purple:anchor purple:anchor")
        teacher.say("crown", repeats=5, number=2)
        before = teacher.lesson
    with rigged(tmp_path) as rig:
        teacher = Teacher(rig)
        assert teacher.lesson == before | {"picture": None}
        assert teacher.state["running"] is None
        teacher.say("anchor", name="hook")
        teacher.do("lesson.finish")
        [die] = teacher.sets[0]["dice"]
        assert [face["face"] for face in die["faces"]] == ["crown", "hook"]
    with rigged(tmp_path) as rig:
        assert Teacher(rig).lesson is None


def test_a_damaged_lesson_is_told_of_and_the_tray_starts(tmp_path):
    (tmp_path / "lesson.json").write_text("{")
    with rigged(tmp_path) as rig:
        assert Teacher(rig).lesson is None
        rig.client.wait_for(lambda state: "unfinished lesson" in str(state["notices"]))


def test_a_lesson_keeps_in_step_with_what_is_done_to_its_set(teacher):
    teacher.teach_purple_crowns()
    teacher.do("lesson.reopen", **CROWNS)
    assert "is being changed" in teacher.edit_set("remove", die="Crowns").text
    assert "is being changed" in teacher.edit_set("remove").text
    teacher.edit_set("recolor", color="purple", name="Plum")
    teacher.edit_set("trait", color="plum", trait="brawn")
    teacher.edit_set("put_away", put_away=True)
    teacher.edit_set("rename", name="Ada's")
    assert teacher.lesson["put_away"]
    teacher.do("lesson.finish")
    [only] = teacher.sets
    assert (only["name"], only["put_away"], only["colors"]) == ("Ada's", True, {"plum": "brawn"})
    assert [die["name"] for die in only["dice"]] == ["Crowns"]


def test_a_new_die_does_not_bring_back_the_set_that_is_put_away(teacher):
    teacher.teach_purple_crowns()
    teacher.edit_set("put_away", put_away=True)
    teacher.teach_purple_crowns()
    sets = [(each["name"], each["put_away"]) for each in teacher.sets]
    assert sets == [("My dice", True), ("My dice 2", False)]


def test_a_color_is_renamed_and_removed(teacher):
    teacher.teach_purple_crowns()
    assert teacher.edit_set("recolor", color="purple", name=" ").status_code == 422
    teacher.edit_set("recolor", color="purple", name=" Royal\tPlum ")
    colors = teacher.client.state()["table"]["colors"]
    assert colors["royal plum"] == "guile" and "purple" not in colors
    assert names(teacher.play("purple:crown")) == ["royal plum crown"]
    assert teacher.edit_set("recolor", name=None, color="purple").status_code == 409
    teacher.edit_set("recolor", name=None, color="royal plum")
    assert "royal plum" not in teacher.client.state()["table"]["colors"]
    assert [die["label"] for die in teacher.play("purple:crown")["dice"]] == ["crown"]


@pytest.mark.slow
def test_a_set_that_is_imported_on_the_demo_tray_is_read_there_and_is_the_tables_own(demo):
    [dice] = taught(["red:crown"], lambda die: [die.face]).sets
    demo.client.post("/ui/dice/import", content=export_set(dice)).raise_for_status()
    assert names(demo.throw("red:crown")["table"]["plain_roll"]) == ["red crown"]
    assert [each["profile"] for each in demo.sets] == ["own"]
