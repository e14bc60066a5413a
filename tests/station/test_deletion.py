"""A deleted campaign takes its pictures with it, and nobody else's."""

import io
import zipfile

import numpy as np
import pytest

from station.picture_notes import Picture
from station.pictures import FULL, NOTE, PAGE
from tests.rig import rigged
from tests.station.test_released_files import RELEASED
from tests.table.evening import Evening, rolled
from vision.jpeg import encode_jpeg

PHOTO = encode_jpeg(np.zeros((30, 40, 3), np.uint8))


def one_die(_):
    return [rolled("4", box=(5, 5, 20, 20))]


def photo(rig):
    roll = rig.station.take_photo(lambda: PHOTO).table.picture_id
    rig.catch_up()
    return roll


def on_disk(data):
    return {path.name.replace(".", "-").split("-")[1] for path in data.glob("pictures/*")}


def do(rig, type, **fields):
    rig.client.do(type, **fields).raise_for_status()


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path, read=one_die) as rig:
        yield rig


def test_they_are_gone_from_the_disk_the_page_and_the_export(rig, tmp_path):
    kept = photo(rig)
    do(rig, "new_campaign", name="Tuesdays")
    *_, last = [photo(rig) for _ in range(3)]
    do(rig, "delete_campaign", campaign=2)
    assert on_disk(tmp_path) == {kept}
    assert rig.client.get(f"/ui/rolls/{last}.jpg").status_code == 404
    assert rig.client.state()["parts"]["recordings"] == 1
    names = zipfile.ZipFile(io.BytesIO(rig.client.get("/ui/fixtures.zip").content)).namelist()
    assert [name for name in names if name.endswith(".jpg")] == [f"fixtures/00001-{kept}.jpg"]


@pytest.mark.parametrize(("first", "second"), [(1, 2), (2, 1)])
def test_what_a_copy_shows_stays_until_both_are_deleted(rig, tmp_path, first, second):
    roll, pictures = photo(rig), rig.station.pictures
    exported = rig.client.get("/ui/campaigns/1/export").content
    rig.client.post("/ui/campaigns/import", content=exported).raise_for_status()
    do(rig, "delete_campaign", campaign=first)
    assert (pictures.rolls(PAGE), pictures.rolls(FULL)) == ([roll], [roll] if first == 2 else [])
    do(rig, "delete_campaign", campaign=second)
    assert on_disk(tmp_path) == set()


def test_a_deletion_that_was_cut_short_is_finished_at_the_next_start(tmp_path):
    with rigged(tmp_path, read=one_die) as rig:
        photo(rig)
    with Evening(tmp_path) as evening:
        evening.do("delete_campaign", campaign=1)
    with rigged(tmp_path) as rig:
        rig.catch_up()
    assert on_disk(tmp_path) == set()


def test_the_second_releases_pictures_go_with_their_campaign_and_a_lessons_stay(tmp_path):
    zipfile.ZipFile(RELEASED / "data.zip").extractall(tmp_path)
    with rigged(tmp_path) as rig:
        pictures = rig.station.pictures
        before = pictures.rolls(PAGE), pictures.rolls(FULL)
        do(rig, "new_campaign", name="Another")
        do(rig, "delete_campaign", campaign=2)
        assert (pictures.rolls(PAGE), pictures.rolls(FULL)) == before
        do(rig, "delete_campaign", campaign=1)
        assert pictures.rolls(NOTE) == pictures.rolls(FULL) == before[1][:1]


def test_an_old_recording_that_no_campaign_speaks_of_outlasts_a_deletion(rig):
    pictures = rig.station.pictures
    note = Picture(roll="old", source="camera", width=40, height=30, dice=[])
    pictures.keep(note, PHOTO, FULL)
    photo(rig)
    do(rig, "delete_campaign", campaign=1)
    assert pictures.rolls(FULL) == ["old"]
