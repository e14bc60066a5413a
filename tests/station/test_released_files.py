"""A data folder that the second release wrote, with what it then showed. Never make them again."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from calibration.dice_file import import_set
from server.access import Access
from station.choice import CameraChoice
from station.webhook import target
from station.webhook.outbox import Message, Outbox, outbox_file
from tests.receiver import receiving
from tests.rig import CODE, rigged
from vision.profile import Profile, load_profile

RELEASED = Path(__file__).parents[1] / "fixtures/data-folders/v2"
SEEN = json.loads((RELEASED / "seen.json").read_text())
for picture in SEEN["pictures"].values():
    # The page now knows a picture's address by itself.
    del picture["url"]


@pytest.fixture
def data(tmp_path):
    zipfile.ZipFile(RELEASED / "data.zip").extractall(tmp_path)
    return tmp_path


def within(now, then):
    """`now`, without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: within(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [within(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_profiles_pictures_and_recordings_open_whole(data):
    with rigged(data, "demo") as rig:
        export = zipfile.ZipFile(io.BytesIO(rig.client.get("/ui/fixtures.zip").content))
        tray = rig.client.state()["parts"]["calibration"]["tray"]
        locked = [name for name, value in tray["settings"].items() if value is not None]
        now = {
            "dice": rig.client.get("/ui/dice").json(),
            "tray": {"die_px": round(tray["die_px"]), "locked": locked},
            "pictures": {id: rig.client.get(f"/ui/rolls/{id}").json() for id in SEEN["pictures"]},
            "labels": {
                name: [json.loads(line) for line in export.read(name).splitlines()]
                for name in SEEN["labels"]
            },
            "overlay token": rig.site.access.token("overlay"),
        }
        assert within(now, SEEN) == SEEN
        assert all(rig.client.get(f"/ui/rolls/{id}/0.jpg").is_success for id in SEEN["pictures"])
    assert not [*data.glob("*-old-*"), *data.glob("fixtures"), *data.glob("pictures/*.damaged")]


def test_a_dice_set_opens_whole(data):
    [imported] = import_set(Profile(), (RELEASED / "fate.dice.json").read_bytes()).sets
    taught = load_profile(data / "demo-profile.json").set_named("Zoë's dice")
    assert (imported.kinds, imported.colors) == (taught.kinds, taught.colors)
    assert [(each.face, each.crop) for each in imported.examples] == [
        (each.face, each.crop) for each in taught.examples
    ]


def test_the_code_the_camera_and_the_outbox_open_whole(data):
    access, choice = Access(data, "pixie-dust"), CameraChoice("auto", data)
    assert (access.code, access.refused_code) == (CODE, True)
    assert (choice.id, choice.mirrored, choice.remembered.has_seen_dice) == ("browser", True, True)
    waiting = Outbox(outbox_file(data, "webhook"), "receiver").messages[0]
    assert waiting == Message(payload={"content": "Zoë rolled 7"}, picture_id="abc")


def test_discord_stays_connected(tmp_path, monkeypatch):
    """A server on loopback stands in for it."""
    shutil.copy(RELEASED / "discord.json", tmp_path)
    with receiving() as receiver:
        monkeypatch.setattr(target, "DISCORD_ORIGIN", receiver.origin)
        with rigged(tmp_path, "none") as rig:
            shown = rig.client.state()["parts"]["discord"]
    assert shown["plain_rolls"] and shown["pictures"]
