"""Connecting Discord from the page. A server on loopback stands in for it."""

from functools import partial

import pytest

from rules.dice import Roll, Source
from station.picture_notes import Picture
from station.webhook import target
from station.webhook.target import Target
from table.errors import RefusedError
from tests.receiver import receiving
from tests.rig import rigged
from tests.serving import typed
from tests.table.evening import rolled

ADDRESS = "https://discord.com/api/webhooks/12/SECRET-a_b"


@pytest.fixture(autouse=True)
def receiver(monkeypatch):
    with receiving() as receiver:
        monkeypatch.setattr(target, "DISCORD_ORIGIN", receiver.origin)
        yield receiver


def tap(rig, action, **body):
    return rig.client.do(f"discord.{action}", **body)


def delivered(rig):
    def holds(state):
        return state["parts"]["discord"]["waiting"] == 0

    return rig.client.wait_for(holds)


def test_a_pasted_address_is_used_kept_and_never_shown(tmp_path, receiver):
    with rigged(tmp_path) as rig:
        assert tap(rig, "test").status_code == 422
        connected = tap(rig, "connect", address=f" {ADDRESS}?thread_id=7\n").raise_for_status()
        tap(rig, "test")
        assert "test from Charmtray" in receiver.take(1)[0]["content"]
        assert "SECRET" not in connected.text + str(delivered(rig))
    with rigged(tmp_path) as rig:
        rig.client.command(typed("4", "3"))
        assert (
            receiver.take(1)[0]["content"] == "🎲 Someone rolled 4 and 3, for a total of 7. (typed)"
        )
        assert "discord" not in tap(rig, "disconnect").json()["parts"]
    assert set(receiver.paths) == {"/api/v10/webhooks/12/SECRET-a_b?thread_id=7&wait=true"}
    assert not list(tmp_path.glob("discord*"))


def test_plain_rolls_and_pictures_go_only_when_chosen(tmp_path, receiver):
    with rigged(tmp_path) as rig:
        choose = partial(tap, rig, "choose")

        def throw(face):
            picture = Picture(roll=face, source=Source.CAMERA, width=8, height=8, dice=[])
            rig.station.pictures.keep(picture, f"picture of {face}".encode())
            roll = Roll(id=face, source=Source.CAMERA, dice=(rolled(face),), picture_id=face)
            rig.take_roll(roll)

        tap(rig, "connect", address=ADDRESS)
        throw("1")
        choose(choice="plain_rolls", on=False)
        throw("2")
        choose(choice="pictures", on=True)
        choose(choice="plain_rolls", on=True)
        throw("3")
        posts = receiver.take(2)
    assert [(post["content"][-2], post.get("file")) for post in posts] == [
        ("1", None),
        ("3", b"picture of 3"),
    ]


def test_a_deleted_webhook_is_told_of_until_another_is_pasted(tmp_path, receiver):
    receiver.answers.append((404,))
    with rigged(tmp_path) as rig:
        tap(rig, "connect", address=ADDRESS)
        tap(rig, "test")
        rig.client.wait_for(lambda state: "make a new one" in str(state["notices"]))
        tap(rig, "test")
        assert tap(rig, "connect", address=f"{ADDRESS}2").json()["notices"] == {}
        tap(rig, "test")
        assert delivered(rig)["parts"]["discord"]["posted"] == 1
    assert len(receiver.paths) == 2


@pytest.mark.parametrize(
    "address",
    [
        ADDRESS.replace("https", "http"),
        ADDRESS.replace(".com", ".com.example"),
        ADDRESS.replace(".com", ".com@example.test"),
        ADDRESS.replace(".com", ".com:8443"),
        f"{ADDRESS}/../../users",
        "https://discord.com/channels/1/2",
        "",
    ],
)
def test_only_a_discord_webhook_is_taken(address):
    """Addresses are only parsed here: nothing is sent."""
    with pytest.raises(RefusedError, match="Copy Webhook URL"):
        Target.at_discord(address)
