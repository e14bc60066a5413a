"""Rule files, from the page and from the data folder."""

from functools import partial

import pytest

from rules.roll_rules.presets import PRESETS, preset
from tests.rig import rigged
from tests.serving import typed

RULE = """\
name = "../Evens"
[tallies]
evens = "count(value % 2 == 0)"
[outcomes]
even = { when = "evens > 0", success = true, say = "{evens} even" }
odd = {}
"""


@pytest.fixture
def tray(tmp_path, monkeypatch):
    """Its keeper looks at the files only when told to."""
    monkeypatch.setattr("station.station.TICK_S", 600)
    with rigged(tmp_path) as rig:
        rig.client.command({"type": "choose_game", "game": "roll-rules"})
        yield rig.client, partial(rig.station.run, rig.station.ticks.tell, None)


def own(client):
    return [rule for rule in client.get("/ui/rules").json()["rules"] if rule["own"]]


def roll(client, face):
    return client.command(typed(face)).json()["table"]["check"]["verdict"]["headline"]


def test_a_rule_is_saved_played_edited_and_deleted(tray, tmp_path):
    client, _ = tray
    assert [rule["id"] for rule in client.get("/ui/rules").json()["rules"]] == list(PRESETS)
    for _ in range(2):
        client.do("rule_file.save", text=RULE).raise_for_status()
    assert [path.name for path in (tmp_path / "rules").iterdir()] == ["evens.toml"]
    assert roll(client, "4") == "1 even"

    edit = {"rule": "evens.toml", "replacing": RULE, "text": RULE.replace(" even", " pair")}
    client.do("rule_file.save", **edit).raise_for_status()
    assert roll(client, "4") == "1 pair"
    late = client.do("rule_file.save", **edit | {"text": RULE + "#"})
    assert late.status_code == 409 and "save yours as a copy" in late.json()["error"]
    bad = client.do("rule_file.save", **edit | {"text": RULE.replace("> 0", "= 0")})
    assert bad.status_code == 422 and bad.json()["error"].startswith("Line 5: ")
    assert [rule["text"] for rule in own(client)] == [edit["text"]]

    table = client.do("rule_file.delete", rule="evens.toml").json()["table"]
    assert (own(client), table["sheets"]["rule"]) == ([], "total")
    assert [line["verdict"] for line in table["log"] if line["verdict"]] == ["1 pair", "1 even"]


def test_a_file_is_followed_and_its_last_good_version_plays_on(tray, tmp_path):
    client, look = tray
    file = tmp_path / "rules" / "Mine.TOML"
    file.parent.mkdir()
    file.write_text(RULE)
    (file.parent / "._Mine.TOML").write_bytes(b"\xff")
    (rule,) = own(client)
    client.command({"type": "rules.choose", "rule": rule["id"], "text": rule["playable"]})

    file.write_text(RULE.replace("count", "cont"))
    look()
    assert client.state()["notices"]["rule"].startswith("Mine.TOML: Line 3: there is no function")
    assert own(client)[0]["playable"] == RULE and roll(client, "2") == "1 even"

    file.write_text(RULE.replace(" even", " lucky"))
    look()
    assert client.state()["notices"] == {} and roll(client, "2") == "1 lucky"
    file.unlink()
    look()
    assert roll(client, "2") == "1 lucky"


def test_undo_never_leaves_one_text_in_play_and_another_in_the_list(tray):
    client, _ = tray
    client.do("rule_file.save", text=RULE).raise_for_status()
    roll(client, "2")
    roll(client, "4")
    edited = RULE.replace(" even", " pair")
    client.do("rule_file.save", rule="evens.toml", replacing=RULE, text=edited).raise_for_status()
    for rolls_left in (1, 0):
        table = client.command({"type": "undo"}).json()["table"]
        standing = [one for one in table["log"] if one["verdict"] and one["status"] == "standing"]
        assert len(standing) == rolls_left
        assert table["sheets"]["text"] == own(client)[0]["text"] == edited
    assert client.command({"type": "undo"}).json()["table"]["sheets"]["rule"] == "total"


def test_a_trial_and_odds_change_nothing(tray):
    client, _ = tray
    before = client.state()["table"]
    trial = client.post("/ui/rules/try", json={"text": RULE, "sides": [1, 2, 3], "count": 3}).json()
    assert [(die["face"], die["role"]) for die in trial["dice"][:2]] == [
        ("2", "hit"),
        ("3", "miss"),
    ]
    assert trial["verdict"]["headline"] == "2 even"
    assert client.post("/ui/rules/try", json={"text": "name = x"}).json()["line"] == 1
    odds = client.post("/ui/rules/odds", json={"text": RULE, "dice": [{}, {}]}).json()["outcomes"]
    assert [(one["label"], one["chance"]["fraction"]) for one in odds] == [
        ("Even", "3/4"),
        ("Odd", "1/4"),
    ]
    assert client.state()["table"] == before


def test_the_odds_give_the_spread_of_the_first_tally_or_of_one_face(tray):
    client, _ = tray

    def spread(rule, dice, **more):
        request = {"text": preset(rule).source, "dice": dice, **more}
        found = client.post("/ui/rules/odds", json=request).json()["spread"]
        return (
            found["label"],
            found["mean"],
            {one["value"]: one["at_least"] for one in found["bars"]},
        )

    label, mean, at_least = spread("total", [{}, {"shape": "d4"}], inputs={"modifier": 1})
    assert (label, mean, at_least[3], at_least[7], at_least[11]) == (
        "Total",
        7,
        "100%",
        "58%",
        "4%",
    )
    assert spread("target", [{}, {}]) == ("Hits", 1, {0: "100%", 1: "75%", 2: "25%"})
    label, mean, at_least = spread("symbols", [{"kind": "symbol on the 6"}] * 6, face="charm")
    assert (label, mean, at_least[1]) == ("Showing charm", 1, "67%")


def test_the_list_warns_of_a_rule_that_counts_what_no_die_shows(tray):
    client, _ = tray
    client.do("rule_file.save", text=RULE.replace("value % 2 == 0", "face == 'axe'"))
    (warned,) = (rule for rule in client.get("/ui/rules").json()["rules"] if rule["problem"])
    assert warned["id"] == "evens.toml" and "the face axe" in warned["problem"]


def test_a_tally_of_colors_has_no_chart_until_they_are_known(tray):
    client, _ = tray
    text = preset("total").source.replace("sum()", "sum(color == 'red')")
    found = client.post("/ui/rules/odds", json={"text": text, "dice": [{}]}).json()
    assert found["spread"] is None and "colors" in found["note"]
    found = client.post("/ui/rules/odds", json={"text": text, "dice": [{"color": "red"}]}).json()
    assert found["spread"]["mean"] == 3.5


def hits(client, text, dice):
    """The chance of a hit by the odds, and how many of the preview's six sides hit."""
    odds = client.post("/ui/rules/odds", json={"text": text, "dice": dice}).json()
    sample = {"text": text, "sides": [0, 1, 2, 3, 4, 5], "count": 6}
    roles = [die["role"] for die in client.post("/ui/rules/try", json=sample).json()["dice"]]
    return odds["outcomes"][0]["chance"]["fraction"], roles.count("hit")


@pytest.mark.parametrize(
    "text",
    [
        "faces = ['charm', 2, 3, 4, 5, 6]\n" + RULE.replace("value % 2 == 0", "value < 3"),
        RULE.replace("value % 2 == 0", "face == 'charm' or value == 6"),
    ],
)
def test_odds_and_the_preview_count_a_charm_as_the_table_does(tray, text):
    client, _ = tray
    assert hits(client, text, [{}]) == ("1/6", 1)
    client.command({"type": "set_charm_on", "charm_on": 1})
    assert hits(client, text, [{}]) == ("1/3", 2)
    client.command({"type": "set_charm_on", "charm_on": 6, "color": "red"})
    assert hits(client, text, [{"color": "red"}])[0] == "1/6"


def test_odds_for_an_input_of_the_wrong_type_leave_play_alone(tray):
    client, _ = tray
    text = preset("total").source + "# Nothing has been worked out for this text yet.\n"
    client.do("rules.choose", rule="total", text=text)
    client.post("/ui/rules/odds", json={"text": text, "inputs": {"modifier": True}, "dice": [{}]})
    client.do("rules.set", name="modifier", value=1)
    assert roll(client, "2") == "Total 3"
