"""The scores of a game that a rule keeps, and the ledger's names for them."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field

from table.model import Model

NOBODY = "The table"
"""Who scores while no players are named."""


class Stake(Model):
    """How the game stood for a player before their roll."""

    rule: str
    game: int
    score: int
    to_win: int | None
    """None if there is no goal, or another player has won."""


class Scoreboard(Model):
    game: int = 1
    """Rises with each new game, so that correcting an old roll leaves the new scores alone."""
    scores: dict[str, int] = Field(default_factory=dict)
    winner: str | None = None

    def crowned(self, players: tuple[str, ...], goal: int | None) -> Self:
        """The first to reach the goal stays the winner, though others pass them."""
        there = [name for name in players if goal and self.scores.get(name, 0) >= goal]
        best = max(there, key=self.scores.__getitem__, default=None)
        return self if self.winner in there else self.but(winner=best)

    def stake(self, rule: str, player: str, goal: int | None, paid: int = 0) -> Stake:
        """For a roll that has so far `paid` this much into the score."""
        score = self.scores.get(player, 0) - paid
        to_win = goal - score if goal and self.winner in (None, player) else None
        return Stake(rule=rule, game=self.game, score=score, to_win=to_win)

    def seating(self, players: tuple[str, ...], renamed: Mapping[str, str]) -> Self:
        """A player keeps their score under a new name, and one who leaves takes theirs along."""
        scores = {renamed.get(name, name): score for name, score in self.scores.items()}
        return self.but(
            scores={name: score for name, score in scores.items() if name in players},
            winner=renamed.get(self.winner or "", self.winner),
        )


def account(rule: str, game: int, player: str) -> str:
    return f"score/{game}/{rule}/{player}"
