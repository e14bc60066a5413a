"""The processor time that roll rules take: from a throw to its outcome, and for odds."""

import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from rules.dice import NUMBERS, Reading, Roll
from rules.roll_rules import odds
from rules.roll_rules.limits import MAX_DICE
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from table.commands import ChooseGame, Command
from table.games.roll_rules.forms import ChooseRule
from table.play.envelope import Envelope
from table.table import Table

THROWS = 10
HARD = ("sum() > 210", "alike() > 15", "best(30) > 150")


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def throws(rule_id: str, count: int) -> float:
    """The slowest, with the journal's write and the new view."""
    with tempfile.TemporaryDirectory() as folder, Table(Path(folder)) as table:

        def send(command: Command) -> None:
            table.submit(
                Envelope(id=uuid.uuid4().hex, version=table.view().version, command=command)
            )

        send(ChooseGame(game="roll-rules"))
        send(ChooseRule(rule=rule_id, text=preset(rule_id).source))
        times = []
        for throw in range(THROWS):
            # Other colors each time, so that no throw can be a reroll of the last.
            dice = (Reading(NUMBERS[at % 6], ("red", "green")[throw % 2]) for at in range(count))
            roll = Roll(id=str(throw), dice=tuple(dice))
            times.append(milliseconds(partial(table.take_roll, roll)))
        return max(times)


def try_odds(text: str, count: int) -> None:
    with suppress(odds.NoOddsError):
        odds.first_throw(parse(text).terms({}), count)


def main() -> None:
    for rule_id in PRESETS:
        rule = preset(rule_id)
        count = rule.terms({}).dice[-1]
        spent = milliseconds(partial(try_odds, rule.source, count))
        print(
            f"{rule_id}, {count} dice: outcome {throws(rule_id, count):.0f} ms, odds {spent:.0f} ms"
        )
    for when in HARD:
        text = f'name = "Hard"\n[outcomes]\nyes.when = "{when}"\nno = {{}}'
        spent = milliseconds(partial(try_odds, text, MAX_DICE))
        print(f"{when}, {MAX_DICE} dice: odds or giving up {spent:.0f} ms")


if __name__ == "__main__":
    main()
