"""Exporting a campaign with its pictures, and importing it."""

import gzip
import io
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

from rules.dice import Roll, Source
from station import campaign_file, pictures
from station.picture_notes import Picture
from station.pictures import to_jpeg
from table.errors import RefusedError
from table.journal import schema
from tests.rig import rigged
from tests.serving import LIARS_DICE, bid, typed
from tests.table.evening import rolled
from vision.jpeg import decode_jpeg, encode_jpeg

SAVED = Path(__file__).parents[1] / "fixtures" / "journals"
NEWER = b'{"format": "charmtray-campaign", "version": 99}'


def throw(rig, roll_id, face="4"):
    """A photographed die, whose picture is noise of its own."""
    image = np.random.default_rng(list(roll_id.encode())).integers(256, size=(24, 32, 3))
    picture = Picture(roll=roll_id, source=Source.PHOTO, width=32, height=24, dice=[])
    rig.station.pictures.keep(picture, to_jpeg(image.astype(np.uint8)))
    dice = (rolled(face),)
    rig.take_roll(
        Roll(id=roll_id, source=Source.PHOTO, dice=dice, picture_id=roll_id, picture_size=(32, 24))
    )


def export(rig):
    return rig.client.get(f"/ui/campaigns/{rig.client.state()['table']['campaign']['id']}/export")


def bring_in(rig, content):
    return rig.client.post("/ui/campaigns/import", content=content)


def repacked(content, rename=str, edit=lambda name, member: member):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
        if "map.jpg" not in old.namelist():
            new.writestr("map.jpg", b"")
        for name in sorted(old.namelist(), reverse=True):
            new.writestr(rename(name), edit(name, old.read(name)), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


@pytest.fixture
def other(tmp_path):
    with rigged(tmp_path / "elsewhere") as other:
        yield other


@pytest.mark.parametrize(
    "save",
    [
        bytes,
        lambda file: repacked(file, "Fridays/{}".format),
        lambda file: repacked(file, lambda name: f"Fridays/{name}".replace("/", "\\")),
        lambda file: repacked(
            file,
            lambda name: name.removesuffix(".gz"),
            lambda name, member: gzip.decompress(member) if name.endswith(".gz") else member,
        ),
    ],
)
def test_a_campaign_moves_whole_to_another_tray(rig, other, save):
    throw(rig, "not_ours")
    name = 'Zo\u00eb\'s "night"/2'
    rig.client.command({"type": "new_campaign", "name": name})
    throw(rig, "plain")
    for command in (LIARS_DICE, bid(2, "4", 3), typed("charm")):
        rig.client.command(command).raise_for_status()
    throw(rig, "counted")
    here, file = rig.client.state(), export(rig)
    assert file.headers["content-disposition"].endswith("''Zo%C3%ABs%20night2.charmtray")

    there = bring_in(other, save(file.content)).json()
    assert there["table"]["campaign"]["name"] == name
    assert there["table"]["check"] == here["table"]["check"]
    assert there["table"]["picture_id"] == "counted"
    note = rig.station.pictures.picture("counted")
    assert other.station.pictures.picture("counted") == note.model_copy(update={"campaign": 2})
    assert there["notices"] == {}
    assert other.station.pictures.rolls() == ["plain", "counted"]
    assert export(other).content == file.content


def test_imported_pictures_push_out_none_of_the_trays_own(rig, other, monkeypatch):
    for roll_id in ("first", "second", "third"):
        throw(rig, roll_id)
    throw(other, "theirs")
    size = pictures.CAP_BYTES[pictures.PAGE] - other.station.pictures.room_bytes()
    monkeypatch.setitem(pictures.CAP_BYTES, pictures.PAGE, int(size * 3.5))

    [notice] = bring_in(other, export(rig).content).json()["notices"].values()
    assert "no room for 1 picture" in notice
    assert other.station.pictures.rolls() == ["theirs", "second", "third"]
    assert other.client.command(typed("3")).json()["notices"] == {}


def test_an_import_beside_its_original_shares_its_pictures(rig):
    throw(rig, "first")
    state = bring_in(rig, export(rig).content).json()
    assert (state["table"]["picture_id"], state["notices"]) == ("first", {})
    assert rig.station.pictures.rolls() == ["first"]


def with_member(ending, content):
    return lambda file: repacked(file, edit=lambda name, old: content if ending in name else old)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "is empty"),
        (lambda _: b"\x89PNG\r\n", "not a Charmtray campaign"),
        (lambda file: repacked(file, "{}.txt".format), "not a Charmtray campaign"),
        (lambda file: file[:-20], "cut short"),
        (lambda file: file.replace(b"JFIF", b"JFIX"), "damaged"),
        (lambda file: repacked(file, lambda name: name.replace("first", "other")), "damaged"),
        (with_member("first.json", b"{}"), "damaged"),
        (with_member(".jpg", b""), "damaged"),
        (with_member(".jpg", encode_jpeg(np.zeros((8, 2000), np.uint8))), "damaged"),
        (lambda file: repacked(file, "{}.charmtray".format), "unzip"),
        (lambda file: with_member(".gz", NEWER)(with_member("first.json", b"{}")(file)), "newer"),
        (with_member(".gz", b"\x1f\x8b"), "cut short"),
        (with_member(".jpg", bytes(campaign_file.MAX_PICTURE_BYTES + 1)), "too much"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(rig, other, spoil, cause):
    throw(rig, "first")
    before = other.client.state()
    response = bring_in(other, spoil(export(rig).content))
    assert (response.status_code, response.json()["reason"]) == (422, "refused")
    assert cause in response.json()["error"]
    assert (other.client.state(), other.station.pictures.rolls()) == (before, [])


def test_a_flipped_bit_is_refused_or_does_no_harm(rig, tmp_path):
    throw(rig, "first")
    file = export(rig).content
    # The archive's directory, at its end, is the part that no checksum covers.
    places = [*random.Random(0).sample(range(len(file)), 40), *range(len(file) - 220, len(file))]
    refused = 0
    with rigged(tmp_path / "elsewhere") as other:
        station = other.station
        for place in places:
            spoilt = bytearray(file)
            spoilt[place] ^= 1 << place % 8
            station.pictures = pictures.Pictures(tmp_path / f"pictures-{place}")
            try:
                campaign_file.import_campaign(station, io.BytesIO(spoilt))
            except RefusedError as error:
                assert "That " in str(error)
                refused += 1
            else:
                assert station.pictures.jpeg("first") == rig.station.pictures.jpeg("first"), place
    assert 0 < refused < len(places)


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_a_saved_export_of_each_version_opens_with_its_pictures(rig, version):
    state = bring_in(rig, (SAVED / f"v{version}-with-pictures.charmtray").read_bytes()).json()
    assert [die["face"] for die in state["table"]["check"]["dice"]] == ["4", "4", "2"]
    path = f"/ui/rolls/{state['table']['picture_id']}"
    assert [die["face"] for die in rig.client.get(path).json()["dice"]].count("4") == 2
    assert decode_jpeg(rig.client.get(f"{path}.jpg").content) is not None


def test_an_unknown_campaign_cannot_be_exported(rig):
    assert rig.client.get("/ui/campaigns/999/export").status_code == 404
