"""The read-only token, and the pages on other sites that may use it."""

import io
import json
import zipfile

import pytest

from server.origins import READABLE_PATHS, origin_of
from table.errors import RefusedError
from tests.rig import CODE, rigged
from tests.server.test_guard import routes_of

FOUNDRY = "http://foundry.test:30000"
SHARED = "access-control-allow-origin"


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path) as rig:
        rig.site.saved_origins = [FOUNDRY]
        yield rig


@pytest.fixture
def token(rig):
    return rig.client.get("/ui/remote").json()["token"]


def ask(rig, secret, origin, method="GET", path="/api/v1/state"):
    headers = {"Authorization": f"Bearer {secret}"} | ({"Origin": origin} if origin else {})
    return rig.stranger.request(method, path, headers=headers, json={})


def test_an_allowed_page_reads_with_the_token_alone(rig, token):
    preflight = rig.stranger.options("/api/v1/state", headers={"Origin": FOUNDRY})
    assert (preflight.status_code, preflight.headers[SHARED]) == (204, FOUNDRY)
    for secret, status in ((token, 200), (CODE, 401), ("nonsense", 401)):
        response = ask(rig, secret, FOUNDRY)
        assert (response.status_code, response.headers[SHARED]) == (status, FOUNDRY)
        assert "access-control-allow-credentials" not in response.headers
    with rig.stranger.events(f"/api/v1/events?token={token}") as events:
        assert next(events)[0] == "state"


@pytest.mark.parametrize("origin", ["http://foundry.test", f"{FOUNDRY}0", "null"])
def test_other_pages_get_nothing(rig, token, origin):
    refused = ask(rig, token, origin)
    assert (refused.status_code, refused.json()["reason"]) == (403, "foreign-origin")
    for response in (refused, ask(rig, token, origin, "OPTIONS"), ask(rig, CODE, origin)):
        assert SHARED not in response.headers


@pytest.mark.parametrize("origin", [FOUNDRY, None])
def test_the_token_opens_no_other_route_and_changes_nothing(rig, token, origin):
    before = rig.client.state()
    for method, path in routes_of(rig.app):
        if path not in (*READABLE_PATHS, "/pair", "/static") and "/foundry/" not in path:
            response = ask(rig, token, origin, method, f"{path}?token={token}")
            assert response.status_code in (401, 403), path
            assert SHARED not in response.headers
    assert rig.client.state() == before


def test_a_new_table_code_ends_the_token(rig, token):
    rig.client.do("code.change").raise_for_status()
    assert ask(rig, token, None).status_code == 401


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        (" HTTPS://Game.Example:443/join?x\n", "https://game.example"),
        ("http://[::1]:30000/", "http://[::1]:30000"),
        ("http://würfel.example", "http://xn--wrfel-kva.example"),
    ],
)
def test_an_origin_may_be_pasted_from_the_address_bar(address, origin):
    assert origin_of(address) == origin


@pytest.mark.parametrize("address", ["*", "https://*.example", "null", "localhost:30000", ""])
def test_what_names_no_one_site_is_refused(address):
    with pytest.raises(RefusedError):
        origin_of(address)


def test_a_site_is_allowed_and_removed_on_the_page_and_that_is_remembered(tmp_path):
    other = "http://other.test"
    with rigged(tmp_path) as rig:
        token = rig.client.get("/ui/remote").json()["token"]
        assert "names no one site" in rig.client.do("origins.allow", address="*").json()["error"]
        rig.client.do("origins.allow", address=f" {FOUNDRY}/game")
        assert ask(rig, token, FOUNDRY).status_code == 200
    with rigged(tmp_path, origins=[other]) as rig:
        assert rig.client.get("/ui/remote").json()["origins"] == [other, FOUNDRY]
        rig.client.do("origins.remove", origin=FOUNDRY)
        assert [ask(rig, token, each).status_code for each in (FOUNDRY, other)] == [403, 200]


def test_foundry_can_install_the_module_from_the_tray(rig):
    address = f"http://127.0.0.1:{rig.site.port}/foundry/module.json"
    manifest = rig.stranger.get(address).json()
    archive = zipfile.ZipFile(io.BytesIO(rig.stranger.get(manifest["download"]).content))
    assert json.loads(archive.read("module.json")) == manifest and manifest["manifest"] == address
    assert {*manifest["esmodules"], *manifest["styles"], "dice.js"} <= set(archive.namelist())
