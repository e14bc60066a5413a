"""The processor time that roll rules take: from a throw to its outcome, and for odds."""

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from rules.dice import UNREAD, Die, Reading, Roll
from rules.roll_rules import odds
from rules.roll_rules.limits import MAX_DICE
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from table.commands import ChooseGame
from table.games.roll_rules.forms import ChooseRule
from table.table import Table

THROWS = 10
HANDFUL = 20
HARD = ("sum() > 210", "alike() > 15", "best(30) > 150")


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def throws(rule_id: str, count: int) -> float:
    """The slowest, with the journal's write and the new view."""
    with tempfile.TemporaryDirectory() as folder, Table(Path(folder)) as table:
        table.submit(ChooseGame(game="roll-rules"))
        table.submit(ChooseRule(rule=rule_id, text=preset(rule_id).source))
        times = []
        for throw in range(THROWS):
            # Other colors each time, so that no throw can be a reroll of the last.
            color, check = ("red", "green")[throw % 2], table.view().check
            shapes = preset(rule_id).throws[0].shapes_of((check and check.dice_wanted) or count)
            dice = (Reading(one.faces[at % 6], color, shape=one) for at, one in enumerate(shapes))
            roll = Roll(id=str(throw), dice=tuple(dice))
            times.append(milliseconds(partial(table.take_roll, roll)))
        return max(times)


def try_odds(text: str, count: int) -> None:
    with suppress(odds.NoOddsError):
        terms = parse(text).terms({})
        dice = [Die(UNREAD, shape=shape) for shape in terms.rule.throws[0].shapes_of(count)]
        odds.odds(terms, dice, tally=odds.first_tally(terms.rule))


def main() -> None:
    for rule_id in PRESETS:
        rule = preset(rule_id)
        most = rule.terms({}).dice[-1]
        for count in sorted({min(HANDFUL, most), most}):
            spent = milliseconds(partial(try_odds, rule.source, count))
            outcome = throws(rule_id, count)
            print(
                f"{rule_id}, {count} dice: throw {outcome:.0f} ms, odds or giving up {spent:.0f} ms"
            )
    for when in HARD:
        text = f'name = "Hard"\n[outcomes]\nyes.when = "{when}"\nno = {{}}'
        spent = milliseconds(partial(try_odds, text, MAX_DICE))
        print(f"{when}, {MAX_DICE} dice: odds or giving up {spent:.0f} ms")


if __name__ == "__main__":
    main()
