import errno
import os

import segno

from server import limits
from server.access import saved_code
from tests.rig import CODE, rigged
from tests.serving import Client


def test_the_link_pairs_a_browser_without_leaving_it_the_code(rig):
    assert rig.stranger.get("/").headers["location"] == "/pair"
    response = rig.stranger.get(rig.client.get("/ui/invite").json()["link"])
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert "HttpOnly" in response.headers["set-cookie"]
    assert "TEST" not in response.headers["set-cookie"]
    assert rig.stranger.get("/").headers["content-type"].startswith("text/html")
    assert rig.stranger.get("/api/v1/state").status_code == 200


def test_a_wrong_link_leads_to_the_form(rig):
    assert rig.stranger.get("/pair?code=OLD").headers["location"] == "/pair?error=wrong"
    assert rig.stranger.get("/pair?error=wrong").status_code == 200
    assert not rig.stranger.cookies


def test_a_typed_code_pairs_and_later_guesses_do_not_shut_that_browser_out(rig):
    assert rig.stranger.post("/pair", json={"code": " test code "}).status_code == 204
    for guess in range(limits.WRONG_GUESSES + 1):
        last = rig.stranger.post("/pair", json={"code": str(guess)})
    assert last.status_code == 429
    assert rig.stranger.get("/ui/state").status_code == 200


def test_a_paired_device_shows_the_qr_code_of_the_link(rig):
    invite = rig.client.get("/ui/invite").json()
    link = invite["link"]
    assert link == f"http://127.0.0.1:{rig.site.port}/pair?code={CODE}"
    assert invite["qr_code"] == segno.make_qr(link).svg_data_uri(
        scale=8, light="white", omitsize=True
    )


def test_changing_the_code_unpairs_all_but_the_caller(rig, tmp_path):
    with Client(rig.site.port, None) as other:
        for browser in (rig.stranger, other):
            browser.post("/pair", json={"code": CODE})
        with other.events() as page, rig.client.events("/api/v1/events") as script:
            next(page), next(script)
            rig.stranger.do("code.change").raise_for_status()
            assert list(page)[-1][0] == list(script)[-1][0] == "unpaired"
        assert other.get("/ui/state").status_code == 401
    assert rig.client.get("/ui/state").status_code == 401
    assert rig.stranger.get("/ui/state").status_code == 200
    assert saved_code(tmp_path) == rig.stranger.get("/ui/invite").json()["code"] != CODE


def test_a_code_that_cannot_be_saved_is_not_changed(rig, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        assert rig.client.do("code.change").status_code == 507
    assert rig.client.get("/ui/invite").json()["code"] == saved_code(tmp_path) == CODE


def test_a_new_code_says_what_became_of_the_camera_phone(tmp_path):
    with rigged(tmp_path, "browser") as rig:
        [notice] = rig.client.do("code.change").json()["notices"].values()
        assert "signed the camera phone out" in notice
        assert rig.stranger.get("/phone").headers["location"] == "/pair?to=phone"
        old_link = rig.stranger.get(f"/pair?code={CODE}&to=phone")
        assert old_link.headers["location"] == "/pair?error=wrong&to=phone"
