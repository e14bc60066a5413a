import pytest

from server import history
from tests.rig import rigged
from tests.serving import typed


@pytest.fixture
def client(tmp_path):
    with rigged(tmp_path) as rig:
        yield rig.client


def page(client, **query):
    query = {"rolls_only": True, **query}
    return client.get("/ui/history", params=query).raise_for_status().json()


def check(client, name, face):
    client.command({"type": "add_samples"})
    characters = client.state()["table"]["sheets"]["characters"]
    character = next(one["id"] for one in characters if one["name"] == name)
    client.command({"type": "underfoot.check", "character": character, "kind": "big"})
    client.command(typed(face)).raise_for_status()


def test_pages_neither_skip_nor_repeat_while_play_goes_on(client, monkeypatch):
    monkeypatch.setattr(history, "PAGE_ENTRIES", 2)
    for face in "1234":
        client.command(typed(face))
    first = page(client)
    client.command(typed("5"))
    second = page(client, before=first["older"])
    assert [line["dice"][0]["face"] for line in first["entries"] + second["entries"]] == [*"4321"]
    assert second["older"] is None


def test_it_holds_every_line_of_the_log_unless_only_rolls_are_asked_for(client):
    check(client, "Soot", "1")
    assert page(client, rolls_only=False)["entries"] == client.state()["table"]["log"]
    assert [line["kind"] for line in page(client)["entries"]] == ["outcome"]


def test_history_and_its_exports_follow_the_filter(client):
    check(client, "Soot", "1")
    client.command({"type": "new_session"})
    check(client, "Soot", "2")
    check(client, "Borin", "3")
    keys = {name: key for key, name in page(client)["characters"].items()}
    wanted = {"character": keys["Soot"], "session": 2}
    found = page(client, **wanted)
    assert [line["dice"][0]["face"] for line in found["entries"]] == ["2"]
    assert (sorted(keys), found["sessions"]) == (["Borin", "Soot"], [1, 2])
    for path, suffix in (("/ui/history.csv", "csv"), ("/ui/recap.md", "md")):
        export = client.get(path, params=wanted)
        assert [export.text.count(f"rolled a {face} for") for face in "123"] == [0, 1, 0]
        assert export.headers["content-disposition"].endswith(f"2%20-%20Soot.{suffix}")


def test_each_campaign_has_its_own_history(client):
    client.command(typed("1"))
    client.command({"type": "new_campaign", "name": "Sundays"})
    assert page(client)["entries"] == []


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../x", "Europe", "\0", "zone.tab"])
def test_an_unknown_time_zone_gives_the_servers(client, zone):
    client.command(typed("1"))
    assert client.get("/ui/history.csv", params={"zone": zone}).text == (
        client.get("/ui/history.csv").text
    )


@pytest.mark.parametrize("query", [{"session": "x"}, {"session": -1}, {"session": 2**70}])
@pytest.mark.parametrize("path", ["/ui/history", "/ui/history.csv", "/ui/recap.md"])
def test_a_bad_query_is_refused(client, path, query):
    response = client.get(path, params=query)
    assert (response.status_code, response.json()["reason"]) == (422, "invalid")
