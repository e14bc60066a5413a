"""The scores of a game that a rule keeps, and the ledger's names for them."""

from typing import Self

from pydantic import Field

from table.model import Model

NOBODY = "The table"
"""Who scores while no players are named."""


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


class Stake(Model):
    """How the game stood for a player before their roll."""

    rule: str
    game: int
    score: int
    to_win: int | None
    """None if there is no goal, or another player has won."""


def account(rule: str, game: int, player: str) -> str:
    return f"score/{game}/{rule}/{player}"
