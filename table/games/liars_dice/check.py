"""The showdown of Liar's Dice."""

from collections.abc import Hashable
from typing import Literal, Self

from rules import liars_dice
from rules.charm import is_charm
from rules.dice import Die
from table.checks.check import Check, Outcome, Standing
from table.commands import CheckCommand
from table.errors import RefusedError
from table.facts import Role
from table.games.liars_dice.forms import Open, Player


def dice_account(player: int) -> str:
    return f"dice/{player}"


class Showdown(Check):
    game: Literal["liars-dice"] = "liars-dice"
    form: Open
    players: tuple[Player, ...] = ()
    """As they stood before this round. Empty for a showdown with no players."""

    @property
    def bid(self) -> liars_dice.Bid:
        return liars_dice.Bid(self.form.count, self.form.face)

    def meaning(self, position: int, die: Die) -> bool:
        return liars_dice.counts(die, self.charms.on(die.color), self.bid)

    def result_of(self, meanings: list[bool]) -> Hashable:
        # A cup is cleared before the next is shown, so a doubt is asked while it may yet matter.
        needed = self.form.count - sum(meanings)
        unseen = self.policy.most - len(meanings)
        return unseen, min(max(needed, 0), unseen + 1)

    def judge(self) -> Standing:
        success = self.bid.stands(sum(self.meanings()))
        loser = self.loser(success)
        return Standing(
            "settled",
            outcome=Outcome(success=success, roles=tuple(self._role(die.die) for die in self.dice)),
            effects={} if loser is None else {dice_account(loser): -1},
        )

    def loser(self, bid_stands: bool) -> int | None:
        return self.form.challenger if bid_stands else self.form.bidder

    def is_wild(self, die: Die) -> bool:
        return is_charm(die, self.charms.on(die.color))

    def _role(self, die: Die) -> Role:
        return "charm" if self.is_wild(die) else "hit" if self.meaning(0, die) else "miss"

    def play(self, command: CheckCommand) -> Self:
        if self.outcome or not self.pool.unbanked:
            raise RefusedError("There is no cup to bank: slide its dice into the tray first.")
        return self.but(pool=self.pool.banking(self.pool.unbanked))
