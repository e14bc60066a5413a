"""Frames go through the real watcher and the real networks to the table."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hardware.demo import DemoDie
from hardware.source import Traits
from station import camera
from station.camera import HUNG_READ_S
from table.errors import StorageError
from tests.rig import Demo, PluggedCamera, Socket, reader, rigged
from tests.serving import LIARS_DICE, PATIENCE_S, bid, typed, wait_for
from vision.watcher import Watcher
from vision.watching.trouble import Trouble


def faces(dice):
    return sorted(die["face"] for die in dice)


def play_out(tray):
    """Wait until the tray has played all that it was asked to, and rested for a second more."""
    wait_for(lambda: not tray.busy)
    rested = tray.now() + 1
    wait_for(lambda: tray.now() > rested)


def throws_heard(station):
    throws = []
    station.rolls.add(lambda taken: taken.roll.is_throw and throws.append(taken.roll))
    return throws


def test_a_demo_throw_arrives_once_marked_as_simulated_with_its_picture(tmp_path):
    demo = Demo()
    with rigged(tmp_path, demo) as rig:
        throws = throws_heard(rig.station)
        play_out(demo.tray)
        state = rig.client.demo("throw", dice=[{"face": "3", "color": "red"}, {"face": "5"}])
        play_out(demo.tray)
        roll = state["table"]["plain_roll"]
        assert [throw.id for throw in throws] == [roll["id"]] == [state["table"]["picture_id"]]
        assert roll["source"] == "simulated"
        assert faces(roll["dice"]) == faces(state["parts"]["demo"]["dice"]) == ["3", "5"]
        for path in (f"/ui/rolls/{roll['id']}.jpg", "/ui/live.jpg"):
            assert rig.client.get(path).content.startswith(b"\xff\xd8")


@pytest.mark.parametrize(("live", "source", "counted"), [(True, "camera", 1), (False, "video", 0)])
@pytest.mark.slow
def test_only_a_live_camera_counts_toward_fairness(tmp_path, monkeypatch, live, source, counted):
    monkeypatch.setattr(PluggedCamera, "traits", Traits(live=live))
    socket = Socket()
    with rigged(tmp_path, socket) as rig:
        play_out(socket.tray)
        socket.tray.throw([DemoDie("3", "red")])
        table = rig.client.wait_for(lambda state: state["table"]["plain_roll"])["table"]
        assert table["plain_roll"]["source"] == source
        assert len(rig.station.table.history.face_counts(table["campaign"]["id"])) == counted


@pytest.mark.slow
def test_the_demos_controls_change_what_lies_in_it(tmp_path):
    with rigged(tmp_path, Demo()) as rig:

        def lying(control, **body):
            dice = rig.client.demo(control, **body)["parts"]["demo"]["dice"]
            return {die["id"]: die["face"] for die in dice}

        assert lying("throw", dice=[{"face": "1"}]) == {1: "1"}
        assert lying("throw", dice=[{"face": "2"}], clear=False) == {1: "1", 2: "2"}
        assert lying("rethrow", faces={1: "charm"}) == {1: "charm", 2: "2"}
        assert lying("knock", id=2, face="4") == {1: "charm", 2: "4"}
        assert lying("remove", ids=[1]) == {2: "4"}
        assert lying("clear") == {}
        assert rig.client.do("demo.knock", id=2).status_code == 422


@pytest.mark.slow
def test_too_many_waiting_actions_of_the_demo_are_refused_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("server.demo.MOST_BACKLOG_S", 10)
    with rigged(tmp_path, "demo") as rig:
        while (answer := rig.client.do("demo.throw", dice=[{}])).is_success:
            lying = answer.json()["parts"]["demo"]["dice"]
        assert "wait for it" in answer.json()["error"]
        assert rig.client.state()["parts"]["demo"]["dice"] == lying


def test_a_real_camera_has_no_demo_controls(tmp_path):
    with rigged(tmp_path, Socket()) as rig:
        assert "demo" not in rig.client.state()["parts"]
        assert "under Camera" in rig.client.do("demo.clear").json()["error"]


@pytest.mark.parametrize("fault", ["absent", "unplugged", "hung"])
@pytest.mark.slow
def test_play_goes_on_without_the_camera_which_returns_with_no_phantom_roll(
    tmp_path, monkeypatch, fault
):
    socket = Socket("Plug it in." if fault == "absent" else None)
    if fault == "hung":
        monkeypatch.setattr(camera, "HUNG_READ_S", HUNG_READ_S)
    with rigged(tmp_path, socket) as rig:
        throws = throws_heard(rig.station)
        if fault == "hung":
            play_out(socket.tray)
            socket.answering.clear()
        elif fault == "unplugged":
            play_out(socket.tray)
            socket.fault = "Plug it in."
        state = rig.client.wait_for(lambda state: state["camera"]["state"] == "failed")
        assert state["camera"]["message"] == (camera.HUNG if fault == "hung" else "Plug it in.")
        assert rig.client.get("/ui/live.jpg").status_code == 404

        for command in (LIARS_DICE, bid(1, "4", 1), typed("4")):
            state = rig.client.command(command).json()
        assert state["table"]["check"]["stage"] == "settled"
        rig.client.command(bid(1, "4", 2))
        socket.tray.throw([DemoDie("2"), DemoDie("2")])
        list(socket.tray.play())

        monkeypatch.setattr(camera, "HUNG_READ_S", PATIENCE_S)
        socket.fault = None
        socket.answering.set()
        rig.client.wait_for(lambda state: state["camera"]["state"] == "ok")
        play_out(socket.tray)
        check = rig.client.state()["table"]["check"]
        assert (throws, check["dice"]) == ([], [])
        # Dice that arrived unseen are asked about, never counted.
        [question] = check["questions"]
        assert question["answers"][-1]["label"] == "Leave them out"
        rig.client.command(question["answers"][-1]["command"]).raise_for_status()

        socket.tray.throw([DemoDie("3"), DemoDie("5")])
        play_out(socket.tray)
        assert faces(rig.client.state()["table"]["check"]["dice"]) == ["3", "5"]
        assert [throw.source for throw in throws] == ["camera"]


def test_a_throw_that_cannot_be_saved_is_not_shown_and_the_page_says_so(tmp_path):
    def disk_full(roll):
        raise StorageError("The disk is full.")

    with rigged(tmp_path, Demo()) as rig:
        rig.client.demo("hand", shown=False)
        rig.station.table.take_roll = disk_full
        state = rig.client.demo("throw", dice=[{"face": "3"}])
        assert state["table"]["plain_roll"] is state["table"]["picture_id"] is None
        assert state["notices"]["roll-lost"] == "That throw was not counted. The disk is full."
        assert rig.client.command(typed("3")).json()["notices"] == {}


def test_a_live_camera_goes_on_during_a_read_and_loses_no_throw(tmp_path):
    socket, may_read = Socket(), threading.Event()

    def slow_read(*arguments):
        may_read.wait(PATIENCE_S)
        return reader().read(*arguments)

    with rigged(tmp_path, socket, slow_read) as rig:
        throws = throws_heard(rig.station)
        play_out(socket.tray)
        socket.tray.throw([DemoDie("3")])
        socket.tray.throw([DemoDie("5")], clear=False)
        play_out(socket.tray)
        may_read.set()
        wait_for(lambda: len(throws) == 2)
        assert [[die.face for die in throw.thrown] for throw in throws] == [["3"], ["5"]]


def test_the_page_says_why_the_tray_cannot_come_to_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(Watcher, "trouble", Trouble.LIGHT)
    with rigged(tmp_path, Socket()) as rig:
        wait_for(lambda: rig.client.state()["notices"])
        assert "flickering" in rig.client.state()["notices"]["no-rest"]
        monkeypatch.setattr(Watcher, "trouble", None)
        wait_for(lambda: not rig.client.state()["notices"])


def test_listeners_hear_on_the_trays_thread_when_the_table_is_free_and_shown(tmp_path):
    with rigged(tmp_path) as rig, ThreadPoolExecutor(1) as elsewhere:
        station, heard = rig.station, []

        def hear(change):
            # This needs the table's lock.
            elsewhere.submit(station.table.use_vocabulary, station.table.vocabulary).result(5)
            shown = station.state.table.log[0] == change.added[-1]
            heard.append((threading.current_thread().name, shown))

        station.changes.add(hear)
        rig.client.command(typed("3"))
        assert heard == [("tray_0", True)]


def test_pages_hear_of_a_roll_before_its_picture_is_kept_and_still_get_it(tmp_path, monkeypatch):
    demo, asked = Demo(), threading.Event()
    with rigged(tmp_path, demo) as rig:
        keep, catch_up = rig.station.pictures.keep, rig.station.catch_up

        def keep_once_asked_for(*picture):
            assert asked.wait(PATIENCE_S)
            return keep(*picture)

        play_out(demo.tray)
        monkeypatch.setattr(rig.station.pictures, "keep", keep_once_asked_for)
        demo.tray.throw([DemoDie("3")])
        roll = rig.client.wait_for(lambda state: state["table"]["plain_roll"])["table"][
            "picture_id"
        ]
        assert rig.station.pictures.jpeg(roll) is None
        monkeypatch.setattr(rig.station, "catch_up", lambda: (asked.set(), catch_up()))
        assert rig.client.get(f"/ui/rolls/{roll}.jpg").content.startswith(b"\xff\xd8")
