"""The list of settled rolls, and their events."""

import asyncio
import json
import uuid
from dataclasses import replace

import pytest

from rules.dice import FATE, Kind, Roll, Vocabulary
from rules.roll_rules.presets import preset
from server.settled_rolls import RollsPage
from server.stream import BACKLOG_STATES
from tests.manual import examples
from tests.serving import LIARS_DICE, bid, typed
from tests.table.evening import rolled


def throw(rig, *dice):
    dice = tuple(rolled(die) if isinstance(die, str) else die for die in dice)
    return rig.take_roll(Roll(id=uuid.uuid4().hex, dice=dice))


def listed(rig, **query):
    return rig.client.get("/api/v1/rolls", params=query).raise_for_status().json()


def faces(roll):
    return "".join(die["face"] for die in roll["dice"])


@pytest.fixture
def heard(rig):
    """The stream's events about rolls."""
    with rig.client.events("/api/v1/events") as events:
        next(events)
        yield (event for event in events if event[0] not in ("state", "heartbeat"))


def test_rolls_and_outcomes_are_paged_newest_first_without_those_in_doubt(rig):
    for die in ("1", "2", "5?face", "5?cocked", "5?die", "3?color"):
        throw(rig, die)
    for command in (LIARS_DICE, bid(1, "4", in_play=1), typed("4")):
        rig.client.command(command).raise_for_status()
    first = listed(rig, limit=2)
    assert [(roll["kind"], faces(roll)) for roll in first["rolls"]] == [
        ("outcome", "4"),
        ("roll", "3"),
    ]
    assert [roll["dice"][0]["sure"] for roll in first["rolls"]] == [True, False]
    second = listed(rig, limit=2, before=first["older"])
    assert ([*map(faces, second["rolls"])], second["older"]) == (["2", "1"], None)
    for query, status in (("limit=0", 422), ("before=x", 422), ("before=9-9", 409)):
        assert rig.client.get(f"/api/v1/rolls?{query}").status_code == status


def test_a_roll_is_announced_once_settled_and_again_as_it_changes(rig, heard):
    die = throw(rig, "5?face", "1").plain_roll.dice[0].id
    for face in "23":
        rig.client.command({"type": "correct_die", "die": die, "kind": "misread", "face": face})
    (_, settled), (_, corrected) = next(heard), next(heard)
    assert (faces(settled), settled["replaces"], settled["dice"][0]["id"]) == ("21", None, die)
    assert (faces(corrected), corrected["replaces"]) == ("31", settled["id"])
    assert listed(rig)["rolls"] == [corrected]

    rig.client.command({"type": "undo"})
    assert [next(heard), next(heard)] == [
        ("status", corrected | {"status": "undone"}),
        ("status", settled),
    ]
    assert listed(rig)["rolls"] == [settled]


def test_only_a_certain_number_of_a_numbered_die_is_a_d6(rig, heard):
    skulls = Kind.with_symbol(1, "skull")
    rig.station.table.use_vocabulary(Vocabulary((FATE, skulls)))
    throw(rig, replace(rolled("plus"), kind=FATE), replace(rolled("skull"), kind=skulls), "4?color")
    for command in (LIARS_DICE, bid(1, "4", in_play=2)):
        rig.client.command(command)
    throw(rig, "4", "2?face")
    dice = [die for _ in range(2) for die in next(heard)[1]["dice"]]
    assert [(die["face"], die["number"], die["d6"]) for die in dice] == [
        ("plus", 1, None),
        ("skull", 1, 1),
        ("4", 4, 4),
        ("4", 4, 4),
        ("2", 2, None),
    ]


@pytest.mark.parametrize("unconfirmed", [True, False])
def test_a_symbol_waits_until_somebody_says_what_it_replaces(rig, heard, unconfirmed):
    view = throw(rig, rolled("charm", unconfirmed=unconfirmed), "3")
    assert listed(rig)["rolls"] == []
    (question,) = (*view.questions, *view.plain_roll.questions)
    (answer,) = (one for one in question.answers if one.label.lower().endswith("the 1"))
    rig.client.command(answer.command.model_dump(mode="json")).raise_for_status()
    _, roll = next(heard)
    assert ([die["d6"] for die in roll["dice"]], roll["replaces"]) == ([1, 3], None)


def test_a_client_that_is_behind_loses_states_but_no_roll(rig):
    async def events_of_a_slow_client():
        stream = rig.site.page
        with stream.joined() as client:
            for number in range(3 * BACKLOG_STATES):
                rig.station.notify("test", str(number))
                stream.announce("roll", RollsPage(rolls=[], older=None))
            stream.end()
            await asyncio.sleep(0)
            return b"".join([event async for event in client.events()])

    sent = asyncio.run(events_of_a_slow_client())
    assert (sent.count(b"event: state"), sent.count(b"event: roll")) == (1, 3 * BACKLOG_STATES)
    assert sent.count(b"event: change") < BACKLOG_STATES


def test_a_roll_rule_gives_its_outcome_and_tallies(rig):
    rig.client.command({"type": "choose_game", "game": "roll-rules"})
    rig.client.command(
        {"type": "rules.choose", "rule": "highest", "text": preset("highest").source}
    )
    throw(rig, "6", "2")
    (roll,) = listed(rig)["rolls"]
    assert (roll["kind"], roll["outcome"], roll["tallies"]) == ("outcome", "success", {"result": 6})
    assert [die["d6"] for die in roll["dice"]] == [6, 2]


def test_the_list_is_the_one_in_the_manual(rig):
    rig.take_roll(Roll(id="9186e12a5ebddc35", dice=(rolled("red:4"),)))
    (shown,) = (json.loads(it) for it in examples("docs/interfaces.md", "json") if "older" in it)
    (roll,) = listed(rig)["rolls"]
    assert shown["rolls"] == [roll | {key: shown["rolls"][0][key] for key in ("id", "time")}]
