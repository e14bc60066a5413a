"""The public routes. A change to what these tests expect breaks other people's programs."""

import cv2
import numpy as np
import pytest

from rules.dice import Doubt, Reading, Square
from tests.rig import rigged
from tests.serving import LIARS_DICE, bid, typed

PHOTO = cv2.imencode(".png", np.zeros((60, 80, 3), np.uint8))[1].tobytes()
FOUR = Reading("4", "red", square=Square(10, 10, 10), box=(5, 5, 15, 15), confidence=0.99)
BLURRED = Reading(
    "2", square=Square(40, 10, 10), box=(35, 5, 45, 15), confidence=0.5, doubts=(Doubt.FACE,)
)


@pytest.fixture
def seen():
    return [FOUR]


@pytest.fixture
def script(tmp_path, seen):
    with rigged(tmp_path, read=lambda image: seen) as rig:
        rig.client.command({"type": "rename_campaign", "name": "Fridays"})
        rig.client.command(LIARS_DICE)
        yield rig.client


def test_the_state_before_any_roll(script):
    assert script.get("/api/v1/state").json() == {
        "campaign": "Fridays",
        "game": "liars-dice",
        "camera": "failed",
        "roll": None,
        "check": None,
    }


def test_a_photo_counts_as_the_throw(script):
    script.command(bid(1, "4", 1))
    state = script.post("/api/v1/photo", content=PHOTO).json()
    assert state == script.get("/api/v1/state").json()
    die = {"shape": "d6", "face": "4", "color": "red"}
    read = {**die, "box": [5, 5, 15, 15], "confidence": 0.99, "sure": True, "doubts": []}
    read["runner_up"] = {"face": None, "color": None}
    assert state["roll"] == {"id": state["roll"]["id"], "source": "photo", "dice": [read]}
    assert set(state["check"]) == {"id", "character", "title", "dice", "outcome"}
    counted = {"id": f"{state['roll']['id']}:0", "source": "photo", "number": 4, "d6": 4}
    assert state["check"]["dice"] == [{**die, **counted, "sure": True, "doubts": []}]
    assert set(state["check"]["outcome"]) == {"success", "text"}
    assert state["check"]["outcome"]["success"] is True


def test_a_photo_that_is_only_read_counts_for_nothing(script, seen):
    script.command(bid(1, "4", 1))
    before = script.state()
    assert script.post("/api/v1/read", content=PHOTO).json() == {"dice": [seen[0].to_json()]}
    seen.clear()
    assert script.post("/api/v1/read", content=PHOTO).json() == {"dice": []}
    assert script.post("/api/v1/read", content=b"text").json()["reason"] == "bad-photo"
    assert script.state() == before


def test_there_is_no_outcome_while_a_doubt_could_change_it(script, seen):
    seen[:] = [BLURRED]
    script.command(bid(1, "4", 1))
    state = script.post("/api/v1/photo", content=PHOTO).json()
    assert (state["roll"]["dice"][0]["sure"], state["check"]["outcome"]) == (False, None)


def test_a_photo_sent_again_with_its_id_counts_once(script):
    script.command(bid(1, "4", 3))
    for path in ("/api/v1/photo?id=../one", "/api/v1/photo?id=../one", "/ui/photo?id=../one"):
        script.post(path, content=PHOTO).raise_for_status()
    assert len(script.get("/api/v1/state").json()["check"]["dice"]) == 1


def test_a_photos_picture_is_kept_by_its_roll(script):
    path = "/ui/rolls/" + script.post("/ui/photo", content=PHOTO).json()["table"]["picture_id"]
    picture = script.get(path).json()
    assert (picture["width"], picture["dice"][0]["box"]) == (80, [5, 5, 15, 15])
    script.post("/ui/photo", content=PHOTO)
    assert script.get(path).json() == picture
    jpeg = np.frombuffer(script.get(f"{path}.jpg").content, np.uint8)
    assert cv2.imdecode(jpeg, cv2.IMREAD_COLOR).shape == (60, 80, 3)
    assert script.get("/ui/rolls/unknown.jpg").status_code == 404


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"content": b""}, 400, "empty"),
        ({"content": b"plain text"}, 400, "not a photo"),
        ({"content": PHOTO[:60]}, 400, "damaged"),
        ({"files": {"photo": PHOTO}}, 415, "--data-binary"),
        ({"content": PHOTO}, 422, "No dice"),
    ],
)
def test_a_bad_photo_is_refused_with_the_cause(script, seen, sent, status, cause):
    seen.clear()
    response = script.post("/api/v1/photo", **sent)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert script.get("/api/v1/state").json()["roll"] is None


def test_the_stream_gives_the_state_at_once_then_each_roll_then_heartbeats(script):
    with script.events("/api/v1/events") as events:
        assert next(events) == ("state", script.get("/api/v1/state").json())
        script.command(typed("3"))
        script.command(typed("3"))
        states = (state for name, state in events if name == "state")
        one, two = next(states)["roll"], next(states)["roll"]
        assert one["id"] != two["id"]
        assert (one["source"], one["dice"][0]["face"]) == ("typed", "3")
        assert next(event for event in events if event[0] != "roll") == ("heartbeat", {})
