"""The tray's own commands and files act once, and only on what their sender saw."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import cv2
import pytest

from tests.calibration.trays import thrown
from tests.rig import rigged

THROW = {"type": "demo.throw", "dice": [{"face": "3"}], "clear": False}


@pytest.fixture
def client(tmp_path):
    with rigged(tmp_path, "demo") as rig:
        yield rig.client


def seen(client):
    state = client.state()
    return {"table": state["table"]["version"], "tray": state["parts"]["commands"]["version"]}


def send(client, command, version, id=None):
    envelope = {"id": id or secrets.token_hex(8), "version": version, "command": command}
    return client.post("/ui/commands", json=envelope)


def test_a_repeated_command_acts_once(client):
    version = seen(client)
    with ThreadPoolExecutor(4) as repeats:
        answers = list(repeats.map(lambda _: send(client, THROW, version, "tap"), range(4)))
    assert {answer.status_code for answer in answers} == {200}
    assert len(client.state()["parts"]["demo"]["dice"]) == 1


def test_a_late_tap_does_not_discard_the_next_lesson(client):
    client.do("lesson.begin")
    version = seen(client)
    client.do("activity.end", name="lesson")
    client.do("lesson.begin")
    assert (
        send(client, {"type": "activity.end", "name": "lesson"}, version).json()["reason"]
        == "stale"
    )
    assert client.state()["parts"]["calibration"]["lesson"]


def test_entries_are_never_stale_and_make_no_tap_so(client):
    client.do("lesson.begin")
    version = seen(client)
    naming = {"type": "lesson.die", "entry": {"name": "Runes"}}
    assert send(client, naming, None).json()["parts"]["calibration"]["lesson"]["name"] == "Runes"
    assert send(client, {"type": "activity.end", "name": "lesson"}, version).status_code == 200


def test_a_refused_command_makes_no_tap_stale(client):
    version = seen(client)
    assert send(client, {"type": "setup.save"}, version).json()["reason"] == "refused"
    assert send(client, THROW, version).status_code == 200


@pytest.mark.parametrize("command", [THROW, {"type": "new_session"}])
def test_a_tap_needs_a_version(client, command):
    assert send(client, command, None).json()["reason"] == "stale"


def test_a_command_from_before_a_restart_is_not_made_again(tmp_path):
    with rigged(tmp_path, "demo") as rig:
        version = seen(rig.client)
        send(rig.client, THROW, version, "tap").raise_for_status()
    with rigged(tmp_path, "demo") as rig:
        assert send(rig.client, THROW, version, "tap").json()["reason"] == "stale"


def test_only_files_and_questions_are_posted_outside_the_envelope(client):
    paths = client.get("/openapi.json").json()["paths"]
    posted = {path for path in paths if "post" in paths[path] and path.startswith("/ui/")}
    files = {"photo", "lesson/photo", "trial/photo", "dice/import", "campaigns/import"}
    phone = {"camera/frame", "camera/phone"}
    questions = {"preview", "rules/try", "rules/odds", "https"}
    assert posted == {f"/ui/{name}" for name in {"commands", *files, *phone, *questions}}


def test_a_repeated_file_is_taken_once(client):
    photo = cv2.imencode(".jpg", thrown("red:crown")[0])[1].tobytes()
    client.do("lesson.begin")
    for _ in range(2):
        state = client.post("/ui/lesson/photo?id=tap", content=photo).raise_for_status().json()
    [face] = state["parts"]["calibration"]["lesson"]["faces"]
    assert len(face["pictures"]) == 1
