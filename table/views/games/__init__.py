"""The words of each game in `table.games`."""

from typing import Any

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
