import http.client
import re

import pytest
from fastapi.routing import iter_route_contexts

from server import limits
from tests.rig import CODE, rigged
from tests.serving import PATIENCE_S, Client, typed
from vision.photo import MAX_PHOTO_BYTES

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path, "none") as rig:
        yield rig


def routes_of(app):
    """Each method and path, with 1 for every parameter."""
    return [
        (method, re.sub(r"{.*?}", "1", route.path))
        for route in iter_route_contexts(app.routes)
        for method in route.methods or ["GET"]
    ]


def test_every_route_but_pairing_and_static_files_needs_the_code(rig):
    routes = routes_of(rig.app)
    assert {("GET", "/api/v1/state"), ("GET", "/ui/rolls/1.jpg"), ("GET", "/")} <= set(routes)
    assert {("GET", "/ui/history"), ("GET", "/overlay/1/events")} <= set(routes)
    assert {("GET", "/phone"), ("POST", "/ui/camera/frame")} <= set(routes)
    for headers in ({}, {"Authorization": "Bearer WRONG"}, {"Authorization": f"Basic {CODE}"}):
        answered = set()
        for method, path in routes:
            response = rig.stranger.request(method, path, headers=headers, json={})
            to_pairing = response.headers.get("location") in ("/pair", "/pair?to=phone")
            if response.status_code != 401 and not to_pairing:
                answered.add(path)
        assert answered == {"/pair", "/static", "/foundry/module.json", "/foundry/charmtray.zip"}


def test_every_write_refuses_a_foreign_origin(rig):
    writes = [path for method, path in routes_of(rig.app) if method == "POST"]
    assert "/api/v1/photo" in writes
    before = rig.client.state()
    for origin in ("http://elsewhere.example", "null", "http://127.0.0.1:1", ""):
        for path in writes:
            assert rig.client.post(path, json={}, headers={"Origin": origin}).status_code == 403
    assert rig.client.state() == before


def test_the_pages_own_origin_may_write(rig):
    rig.client.headers["Origin"] = f"http://127.0.0.1:{rig.site.port}"
    assert rig.client.command(typed("3")).status_code == 200


@pytest.mark.parametrize("path", ["/pair", "/static/pair.html", "/api/v1/state"])
def test_a_foreign_host_is_refused_even_with_the_code(rig, path):
    response = rig.client.get(path, headers={"Host": f"rebound.example:{rig.site.port}"})
    assert (response.status_code, response.json()["reason"]) == (400, "foreign-host")


def test_every_answer_carries_the_content_security_policy(rig):
    for client in (rig.client, rig.stranger):
        for path in ("/", "/pair", "/static/index.html", "/ui/state", "/nothing"):
            policy = client.get(path).headers["content-security-policy"]
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy


def test_open_paths_lead_nowhere_else(rig):
    for path in ("/static/%2e%2e/access.py", "/static/%2e%2e/ui/state", "/static/%00", "/pairs"):
        assert rig.stranger.get(path).status_code in (401, 404)


def test_an_optional_parts_routes_are_closed_unless_beneath_an_open_path(tmp_path):
    with rigged(tmp_path) as rig:
        rig.app.get("/ui/part")(lambda: "private")
        rig.app.get("/foundry/part")(lambda: "open")
        assert rig.stranger.get("/ui/part").status_code == 401
        assert rig.client.get("/ui/part").json() == "private"
        assert rig.stranger.get("/foundry/part").json() == "open"


def test_a_command_must_be_json(rig):
    response = rig.client.post("/ui/commands", content="{}", headers={"Content-Type": "text/plain"})
    assert response.status_code == 415


@pytest.mark.parametrize(
    ("path", "limit"), [("/ui/commands", limits.COMMAND_BYTES), ("/api/v1/photo", MAX_PHOTO_BYTES)]
)
def test_a_large_body_is_refused_before_it_is_sent(rig, path, limit):
    connection = http.client.HTTPConnection("127.0.0.1", rig.site.port, timeout=PATIENCE_S)
    headers = {**JSON, "Authorization": f"Bearer {CODE}", "Content-Length": str(limit + 1)}
    connection.request("POST", path, headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_a_large_body_of_unstated_size_is_refused_too(rig):
    chunks = iter([b" " * limits.COMMAND_BYTES, b"{}"])
    assert rig.client.post("/ui/commands", content=chunks, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    "body", [b"", b"{", b"\xff\xfe\xfd", b"[" * 50_000, b'{"\\ud800": 1}', b'{"version": NaN}']
)
def test_a_malformed_command_gets_one_sentence(rig, body):
    response = rig.client.post("/ui/commands", content=body, headers=JSON)
    assert response.status_code in (400, 422)
    assert re.fullmatch(r"[A-Z].{10,200}\.", response.json()["error"])


def test_guesses_count_together_however_they_are_made(rig):
    for guess in range(limits.WRONG_GUESSES):
        disguise = {"X-Forwarded-For": f"10.0.0.{guess}"}
        wrong = rig.stranger.post("/pair", json={"code": f"GUESS{guess}"}, headers=disguise)
        assert wrong.status_code == 401
    assert rig.stranger.get(f"/pair?code={CODE}").headers["location"] == "/pair?error=wait"
    with Client(rig.site.port, "GUESS") as script:
        response = script.get("/api/v1/state")
    assert response.status_code == 429
    assert 0 < int(response.headers["retry-after"]) <= limits.GUESS_WINDOW_S
