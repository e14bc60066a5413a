"""The words of each game in `table.games`."""

from typing import Any

from table.checks.check import Check
from table.grammar import titled
from table.play.campaign import Campaign
from table.views.game import GameWords
from table.views.games.blood_and_bile import BloodWords
from table.views.games.liars_dice import LiarsWords
from table.views.games.roll_rules import RuleWords
from table.views.games.underfoot import UnderfootWords

WORDS: dict[str, GameWords[Any, Any]] = {
    "underfoot": UnderfootWords(),
    "blood-and-bile": BloodWords(),
    "liars-dice": LiarsWords(),
    "roll-rules": RuleWords(),
}


def title_of(check: Check) -> str:
    return WORDS[check.game].title(check)


def describe(check: Check) -> str:
    return titled(check.character, title_of(check))


def troubles_in(state: Campaign) -> str:
    """Why the GM is asked about the command that is held back."""
    reasons = [
        WORDS[game].trouble(sheets, trouble)
        for trouble in (state.dispute.troubles if state.dispute else ())
        for game, sheets in state.sheets.items()
        if trouble.account in sheets.accounts()
    ]
    return " ".join(reasons) or "What that would take back has since been spent."
