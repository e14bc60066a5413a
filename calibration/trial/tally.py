"""Counts a trial's dice, and says in plain words what the counts do and do not show."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel

from calibration.trial.throws import TrialDie

# With fewer, even a tray that misreads one die in seven may well get them all right.
LEAST_TELLING_DICE = 20
# More than this is a question at every other throw of five dice.
MOST_ASKED_SHARE = 0.1
# Standard deviations, for a range that holds the true share 19 times in 20.
DEVIATIONS = 1.96


def counted(count: int, one: str = "die", many: str = "dice") -> str:
    return f"{count} {one if count == 1 else many}"


class Tally(BaseModel, frozen=True):
    right: int = 0
    asked: int = 0
    wrong: int = 0
    """Misread with no question, missed, or no die at all."""

    @classmethod
    def of(cls, dice: Iterable[TrialDie]) -> Self:
        return cls.model_validate(Counter(die.outcome for die in dice))

    @property
    def dice(self) -> int:
        return self.right + self.asked + self.wrong

    @property
    def shares(self) -> tuple[float, float]:
        """Of wrong and of asked dice. Any wrong one is worse than any number of questions."""
        return self.wrong / max(1, self.dice), self.asked / max(1, self.dice)

    @property
    def headline(self) -> str:
        if self.wrong:
            return f"The tray got {counted(self.wrong)} wrong"
        if self.asked > MOST_ASKED_SHARE * self.dice:
            return "Nothing was wrong, but the tray often had to ask"
        if self.dice < LEAST_TELLING_DICE:
            return "Nothing was wrong, but these are too few dice to tell"
        return "The tray read your dice well"

    @property
    def caveat(self) -> str:
        least, most = self.wrong_range()
        span = f"anything from {least} to {most}" if least else f"up to {most}"
        return (
            f"{counted(self.dice, 'die proves', 'dice prove')} little. Even with the same dice "
            f"and light, the tray may in the long run get {span} in 100 wrong."
        )

    def wrong_range(self) -> tuple[int, int]:
        """In 100 dice: Wilson's interval, rounded outward."""
        spread = DEVIATIONS**2
        middle = self.wrong + spread / 2
        reach = DEVIATIONS * math.sqrt(self.wrong * (1 - self.shares[0]) + spread / 4)
        least, most = (100 * end / (self.dice + spread) for end in (middle - reach, middle + reach))
        return max(0, math.floor(least)), min(100, math.ceil(most))


class Comparison(BaseModel, frozen=True):
    about: str
    """Which throws were compared."""
    before: Tally
    after: Tally
    finding: str

    @classmethod
    def of(cls, about: str, before: Tally, after: Tally) -> Self:
        if after.shares == before.shares:
            finding = "There is no difference."
        else:
            change = "better" if after.shares < before.shares else "worse"
            finding = f"It is {change} now, though a die or two can be chance."
        return cls(about=about, before=before, after=after, finding=finding)
