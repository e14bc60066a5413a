from urllib.parse import urlsplit

import pytest

from tests.rig import CODE, rigged
from tests.server.test_guard import routes_of
from tests.serving import LIARS_DICE, bid, typed


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path) as rig:
        yield rig


@pytest.fixture
def link(rig):
    return urlsplit(rig.client.get("/ui/remote").json()["overlay"]).path


def test_the_link_shows_the_roll_in_hand_and_no_more(rig, link):
    for command in (LIARS_DICE, bid(2, "4", in_play=2), typed("4", "3")):
        rig.client.command(command).raise_for_status()
    with rig.stranger.events(f"{link}/events") as events:
        _, state = next(events)
    assert set(state) == {"game", "scene", "looks"}
    assert (state["scene"]["headline"], state["scene"]["tone"]) == ("Liar!", "failure")
    assert [(die["source"], die["actions"]) for die in state["scene"]["dice"]] == 2 * [
        ("typed", [])
    ]


def test_the_link_opens_no_other_route_and_changes_nothing(rig, link):
    page = rig.stranger.get(link).raise_for_status()
    assert "set-cookie" not in page.headers
    assert CODE not in link + page.text
    before = rig.client.state()
    token = link.rpartition("/")[2]
    as_cookie = {"Cookie": f"charmtray-{rig.site.port}={token}"}
    for headers in ({}, as_cookie, {"Authorization": f"Bearer {token}"}):
        for method, path in routes_of(rig.app):
            response = rig.stranger.request(method, path, headers=headers, json={})
            to_pairing = response.headers.get("location") in ("/pair", "/pair?to=phone")
            refused = response.status_code == 401 or to_pairing
            assert refused or path.startswith(("/pair", "/static", "/foundry/"))
    assert rig.stranger.post("/pair", json={"code": token}).status_code == 401
    assert rig.stranger.post(link, json={}).status_code == 405
    assert rig.client.state() == before


def test_a_new_table_code_ends_the_link(rig, link):
    with rig.stranger.events(f"{link}/events") as events:
        next(events)
        rig.client.do("code.change").raise_for_status()
        assert [name for name, _ in events][-1] == "unpaired"
    for path in (link, f"{link}/events", "/overlay/é"):
        assert rig.stranger.get(path).status_code == 401
    assert rig.stranger.get(link).text.startswith("<!doctype html>")


def test_the_link_outlasts_a_restart(tmp_path):
    tokens = set()
    for _ in range(2):
        with rigged(tmp_path) as rig:
            tokens.add(rig.client.get("/ui/remote").json()["overlay"].rpartition("/")[2])
    assert len(tokens) == 1
