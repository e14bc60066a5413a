"""Saves a campaign in each state in which play waits for somebody, for later releases to open.

Run `python -m tests.table.save_waiting` when a new version of the format is about to be released.
Each function below plays up to one such state, and returns the tap that goes on from there.
"""

import gzip
import json
import tempfile
from pathlib import Path

from rules.dice import Motion, Reading, Roll
from table.journal.database import FILE_NAME
from table.journal.schema import VERSION
from tests.table.evening import SAVED, Evening

STATES = []


def state(play):
    STATES.append(play)
    return play


def first_throw(name, dice, tap):
    def play(evening):
        evening.underfoot(skill="Climbing")
        evening.throw(dice)
        return tap

    play.__name__ = name
    state(play)


first_throw("short", "4 5", "Cancel check")
first_throw("too_many", "1 4 4 5", "Leave out the 1")
first_throw("face", "4 5 4?face", "2")
first_throw("cocked", "4 5 2?cocked", "Accept")
first_throw("phantom", "4 5 4 1?die", "Not a die")
first_throw("charmed_failure", "4 5 charm", "A hard price, accepted")


@state
def symbol(evening):
    evening.underfoot()
    evening.table.take_roll(Roll(id="new", dice=(Reading("charm", unconfirmed=True),)))
    return "Symbol for the 6"


@state
def cocked_to_throw_again(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("4 5 2?cocked")
    evening.tap("Throw it again")
    evening.add("1", lifting=[1])
    return "The cocked die"


@state
def held_throws(evening):
    evening.underfoot(skill="Climbing")
    evening.add("4", motion=Motion.UNCLEAR)
    evening.add("5 5")
    return "Thrown"


@state
def photo(evening):
    evening.underfoot(skill="Climbing")
    evening.photo("4")
    evening.photo("4 5")
    return "As well"


@state
def plain_roll_in_parts(evening):
    evening.throw("4?face 5")
    evening.tap("3")
    evening.add("2")
    evening.tap("No")
    evening.add("1")
    return "Part of that throw"


@state
def dispute(evening):
    evening.underfoot()
    evening.type("charm")
    evening.do("underfoot.points", character=evening.character("Soot").id, points=0)
    evening.correct(0, "count_as", remove=True)
    return "Go ahead"


@state
def queued(evening):
    evening.blood()
    evening.blood("Varney")
    return "Cancel check"


@state
def colorless(evening):
    evening.blood()
    evening.throw("2 red:3")
    return "Brawn"


@state
def refused_reroll(evening):
    evening.blood(assets=True)
    evening.throw("red:2 blue:4")
    evening.add("blue:6", lifting=[1])
    evening.tap("Reroll: blue 4 to 6")
    return "Old money"


@state
def ruled_out_reroll(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("red:4", lifting=[0])
    evening.amend(trait="brawn")
    return "Keep"


@state
def which_reroll(evening):
    evening.blood()
    evening.throw("red:2 red:3 blue:1")
    evening.add("red:6", lifting=[0, 1])
    return "Reroll: red 3 to 6"


@state
def added(evening):
    evening.blood()
    evening.throw("red:2")
    evening.add("blue:5")
    return "Part of that throw"


@state
def loss(evening):
    evening.blood()
    evening.throw("blue:5 green:5")
    return "Lose the blue 5"


@state
def whose_throw(evening):
    evening.blood(trait="guile")
    evening.throw("green:2 blue:4 red:1")
    evening.type("red:1")
    evening.tap("The next player's throw")
    evening.blood("Varney", trait="brawn")
    evening.add("green:6", [0])
    return "A reroll for"


@state
def cleared_cup(evening):
    evening.liars(3, "4", 6)
    evening.type("4 1")
    evening.throw("4 2")
    evening.throw("3 4")
    return "Yes"


@state
def banked_cup(evening):
    evening.liars(2, "4", 4)
    evening.throw("4 1")
    evening.tap("Bank")
    evening.throw("4 2 3")
    return "There are 5"


@state
def lying_cup(evening):
    evening.throw("4 4")
    evening.liars(2, "4", 4)
    evening.add("1 2")
    return "Count them"


@state
def push_or_new_roll(evening):
    evening.by_rule("push")
    evening.throw("blue:2 red:3")
    evening.throw("blue:6 red:1")
    return "The push"


@state
def half_pointed_out(evening):
    evening.by_rule("sets")
    evening.throw("1 2 6 6 6")
    evening.throw("6 3")
    evening.tap("1")
    return "2"


@state
def no_reroll_left(evening):
    evening.by_rule("two-dice")
    evening.throw("4 5")
    evening.add("6", lifting=[0])
    return "Cancel check"


@state
def next_player_chosen(evening):
    evening.by_rule("sets")
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.throw("1 1 1 1 2")
    evening.do("rules.roller", player="Bo")
    evening.add("1", lifting=[4])
    return "A new roll"


@state
def second_handful(evening):
    evening.by_rule("target")
    evening.throw("4 4 1")
    evening.add("5 2")
    return "Add to the last roll"


def summary(evening):
    view, check = evening.view, evening.check
    sheets = view.sheets.model_dump()
    return {
        "game": view.game,
        "check": check and [check.character, check.title, check.stage, check.success],
        "dice": check and [[die.label, die.origin, die.role, *die.notes] for die in check.dice],
        "total": view.plain_roll and view.plain_roll.total,
        "asked": evening.asked,
        "characters": [
            [one["name"], one.get("points"), one.get("blood")]
            + [asset["used"] for asset in one.get("assets", ())]
            for one in sheets.get("characters", ())
        ],
        "log": "".join(entry.status[0] for entry in view.log),
    }


def played_on(evening, tap):
    """What is shown as stored, after the tap, and after each step of undo back to the start."""
    seen = [summary(evening)]
    evening.tap(tap)
    seen.append(summary(evening))
    while evening.view.undo:
        evening.do("undo")
        seen.append(summary(evening))
    return seen


def save(scratch, saved):
    saved.mkdir(exist_ok=True)
    taps = {}
    with Evening(scratch) as evening:
        for play in STATES:
            name = play.__name__.replace("_", "-")
            evening.lying = []
            evening.do("new_campaign", name=name)
            evening.do("set_charm_on", charm_on=6)
            taps[name] = play(evening)
            exported = evening.table.export_campaign(evening.view.campaign.id)
            (saved / f"{name}.charmtray").write_bytes(exported)
    (saved / f"{FILE_NAME}.gz").write_bytes(gzip.compress((scratch / FILE_NAME).read_bytes()))
    seen = {}
    with Evening(scratch) as evening:
        ids = {campaign.name: campaign.id for campaign in evening.view.campaigns}
        for name, tap in taps.items():
            evening.do("open_campaign", campaign=ids[name])
            seen[name] = {"tap": tap, "seen": played_on(evening, tap)}
    (saved / "seen.json.gz").write_bytes(gzip.compress(json.dumps(seen).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder), SAVED / f"v{VERSION}-waiting")
