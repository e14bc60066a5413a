"""A die of another shape leaves the tray as what it is, and never as a d6."""

import uuid

import pytest

from rules.dice import Roll
from rules.roll_rules.presets import preset
from server.overlay import overlay_state
from station.news import News
from station.webhook.payloads import as_json, for_discord
from tests.table.evening import rolled

DICE = [("d6", "4"), ("d8", "3")]


def shown(dice):
    return [(die["shape"], die["face"]) for die in dice]


@pytest.mark.parametrize("rule", [None, "total"])
def test_programs_hear_of_a_d8_once_it_has_a_number_and_never_as_a_d6(rig, rule):
    def public(path):
        return rig.client.get(f"/api/v1/{path}").json()

    if rule:
        rig.client.do("choose_game", game="roll-rules")
        rig.client.do("rules.choose", rule=rule, text=preset(rule).source).raise_for_status()
    roll = Roll(id=uuid.uuid4().hex, dice=(rolled("4"), rolled("d8/?face")))
    rig.take_roll(roll)
    rig.catch_up()
    assert shown(public("state")["roll"]["dice"]) == [("d6", "4"), ("d8", "")]
    assert public("rolls")["rolls"] == []
    assert "Total" not in overlay_state(rig.station.state).scene.headline

    rig.client.do("correct_die", die=f"{roll.id}:1", kind="misread", face="3").raise_for_status()
    [settled] = public("rolls")["rolls"]
    assert shown(settled["dice"]) == DICE
    assert [(die["number"], die["d6"]) for die in settled["dice"]] == [(4, 4), (3, None)]
    assert shown(overlay_state(rig.station.state).scene.model_dump()["dice"]) == DICE
    if rule:
        assert shown(public("state")["check"]["dice"]) == DICE

    entry = next(each for each in rig.station.state.table.log if each.settled and each.dice)
    news = News("settled", entry)
    assert shown(as_json(news, "Fridays")[entry.kind]["dice"]) == DICE
    assert "3 (d8)" in for_discord(news)["content"]
