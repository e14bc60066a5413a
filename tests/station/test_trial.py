"""Check my dice, through the page's routes."""

import io
import json
import threading
import zipfile

import cv2
import pytest

from calibration.trial.throws import TrialThrow
from tests.calibration.trays import demo_dice, thrown
from tests.rig import Demo, Socket, rigged
from vision.reader import Reader


class Checker:
    def __init__(self, rig):
        self.rig, self.client = rig, rig.client
        self.do("begin")

    def do(self, command, **fields):
        self.client.do(f"trial.{command}", **fields).raise_for_status()

    @property
    def trial(self):
        self.rig.catch_up()
        return self.client.state()["parts"]["calibration"]["trial"]

    @property
    def picture(self):
        return self.trial["throw"]["picture"]["id"]

    def photo(self, image):
        jpeg = cv2.imencode(".jpg", image)[1].tobytes()
        self.client.post("/ui/trial/photo", content=jpeg).raise_for_status()

    def correct(self, at, **change):
        die = self.trial["throw"]["dice"][at]
        said = {name: die[name] for name in ("at", "shape", "face", "color", "status")}
        self.do("correct", picture=self.picture, **said | change)

    def confirm(self):
        self.do("confirm", picture=self.picture)

    def verdict(self):
        self.do("conclude")
        return self.trial["verdict"]

    def labels(self, folder="fixtures"):
        self.rig.catch_up()
        export = zipfile.ZipFile(io.BytesIO(self.client.get("/ui/fixtures.zip").content))
        return [
            [(die["shape"], die["face"], die["confirmed"]) for die in json.loads(line)["dice"]]
            for line in export.read(f"{folder}/labels.jsonl").splitlines()
        ]


@pytest.fixture
def checker(tmp_path):
    """With no camera at all."""
    with rigged(tmp_path) as rig:
        yield Checker(rig)


def test_dice_are_corrected_counted_and_become_confirmed_labels(checker, monkeypatch):
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: read(*given)[:-1])
    image, lying = thrown("red:3 " * 5)
    checker.photo(image)
    checker.correct(1, shape="d20", face="17")
    checker.correct(2, status="no die")
    checker.correct(3, status="left out")
    x, y = lying[-1].x / image.shape[1], lying[-1].y / image.shape[0]
    checker.client.do("activity.tap", picture=checker.picture, x=x, y=y).raise_for_status()
    assert "question mark" in checker.client.do("trial.confirm", picture=checker.picture).text
    checker.correct(4, face="6")
    checker.confirm()
    checker.do("take_back")
    checker.correct(4, face="3")
    checker.confirm()

    verdict = checker.verdict()
    assert verdict["tally"] == {"right": 1, "asked": 0, "wrong": 3}
    assert [die["note"] for die in verdict["misses"]] == ["Read as red 3"] * 2 + ["Missed"]
    assert checker.client.get(f"/ui/scenes/{verdict['misses'][0]['scene']}.jpg").is_success
    three = ("d6", "3", True)
    assert checker.labels() == [[three, ("d20", "17", True), ("d6", "3", False), three]]
    assert checker.client.get("/ui/dice").json() == []


@pytest.mark.slow
def test_play_does_not_wait_while_a_confirmed_throw_is_studied(checker, monkeypatch):
    threads = []
    monkeypatch.setattr(TrialThrow, "study", lambda _: threads.append(threading.current_thread()))
    checker.photo(thrown("red:3")[0])
    checker.confirm()
    assert threads and checker.rig.station.run(threading.current_thread) not in threads


@pytest.mark.slow
def test_throws_queue_and_count_for_nothing_in_play(tmp_path):
    def throw(dice):
        wanted = [{"face": die.face, "color": die.color} for die in demo_dice(dice)]
        return rig.client.demo("throw", dice=wanted)["table"]

    with rigged(tmp_path, Demo()) as rig:
        checker, log = Checker(rig), rig.client.state()["table"]["log"]
        throw("red:1 red:1")
        assert throw("blue:2")["log"] == log
        first = checker.picture
        checker.do("skip", picture=first)
        assert rig.client.do("trial.confirm", picture=first).status_code == 409
        checker.confirm()
        checker.do("look")
        checker.confirm()
        assert "did not notice 1 throw" in str(checker.verdict()["remarks"])
        assert checker.labels("demo-fixtures") == [[("d6", "2", True)]] * 2
        rig.client.do("activity.end", name="trial").raise_for_status()
        assert throw("red:4")["plain_roll"]["total"] == 4


@pytest.mark.slow
def test_teaching_is_judged_on_the_throws_that_it_did_not_use_and_can_be_forgotten(checker):
    for seed in range(4):
        checker.photo(thrown("purple:3 purple:4", seed)[0])
        for at in range(2):
            checker.correct(at, color="red")
        checker.confirm()
    assert checker.verdict()["cures"][0]["leads_to"] == "teach"
    checker.do("teach")
    verdict = checker.trial["verdict"]
    comparison = verdict["comparison"]
    assert "2 throws" in comparison["about"] and verdict["learned"] == 4
    assert (comparison["before"]["right"], comparison["after"]["right"]) == (0, 4)
    checker.do("forget")
    assert checker.trial["verdict"]["comparison"] is None
    assert checker.client.get("/ui/dice").json()[0]["examples"] == []


@pytest.mark.slow
def test_a_new_symbol_leads_to_a_lesson_and_back(checker):
    for seed in range(2):
        checker.photo(thrown("red:crown", seed)[0])
        checker.correct(0, face="Crown")
        checker.confirm()
    assert checker.verdict()["cures"][0]["leads_to"] == "lesson"
    checker.do("lesson")
    [face] = checker.client.state()["parts"]["calibration"]["lesson"]["faces"]
    assert (face["face"], len(face["pictures"])) == ("crown", 1)
    checker.client.do("lesson.face", id=face["id"], entry={"repeats": 6}).raise_for_status()
    checker.client.do("lesson.die", entry={"name": "Crowns"}).raise_for_status()
    checker.client.do("lesson.finish").raise_for_status()
    checker.do("begin")
    comparison = checker.trial["verdict"]["comparison"]
    assert comparison["before"]["right"] == 0
    assert comparison["after"] == {"right": 1, "asked": 0, "wrong": 0}


@pytest.mark.slow
def test_poor_light_is_named_and_new_throws_are_compared_with_the_old(checker):
    checker.photo(thrown("red:3 red:3", light=(0.25, 0.25, 0.25))[0])
    checker.correct(0, face="5")
    checker.confirm()
    before = checker.verdict()
    assert "too dark" in before["cures"][0]["text"]
    checker.do("repeat")
    checker.photo(thrown("red:3 red:3")[0])
    checker.confirm()
    comparison = checker.verdict()["comparison"]
    assert (comparison["before"], comparison["after"]["right"]) == (before["tally"], 2)


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["trial.begin", "trial.decline"])
def test_it_is_offered_for_a_real_camera_until_somebody_answers(tmp_path, answer):
    def offered(camera, command):
        with rigged(tmp_path, camera) as rig:
            before = rig.client.state()["parts"]["calibration"]["offers_trial"]
            rig.client.do(command).raise_for_status()
            return before

    assert not offered(Demo(), "trial.begin")
    assert offered(Socket(), answer)
    assert not offered(Socket(), answer)
