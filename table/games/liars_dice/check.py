"""The showdown of Liar's Dice."""

from collections.abc import Hashable
from typing import Literal

from rules import liars_dice
from rules.charm import is_charm
from rules.dice import Die
from rules.doubts import variants
from table.checks.check import Check, Outcome, Standing
from table.games.liars_dice.forms import Open, Player
from table.gathering.cups import Cups
from table.gathering.throw import RecordedDie
from table.views.models import DieView, Role, Verdict


def dice_account(player: int) -> str:
    return f"dice/{player}"


class Showdown(Check):
    game: Literal["liars-dice"] = "liars-dice"
    form: Open
    pool: Cups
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
        unseen = self.pool.most - len(meanings)
        return unseen, min(max(needed, 0), unseen + 1)

    def before_throw(self) -> Standing:
        seen = self.meanings() or [self.meaning(0, Die(face)) for face in self.form.hand]
        unseen = self.pool.most - len(seen)
        chance = liars_dice.chance(self.bid, self.charms.for_table, unseen, sum(seen))
        return Standing("throw", chance=chance)

    def judge(self) -> Standing:
        result = liars_dice.resolve(self.meanings(), self.bid)
        verdict = Verdict(
            headline="The bid stands" if result.success else "Liar!",
            tone="success" if result.success else "failure",
            details=(
                f"{self._count_text()} against a bid of {self.form.count}",
                *self._consequences(result.success),
            ),
        )
        roles = tuple(map(self._role, self.dice))
        loser = self._loser(result.success)
        return Standing(
            "settled",
            outcome=Outcome(success=result.success, verdict=verdict, roles=roles),
            effects={} if loser is None else {dice_account(loser): -1},
        )

    def _loser(self, bid_stands: bool) -> int | None:
        return self.form.challenger if bid_stands else self.form.bidder

    def _consequences(self, bid_stands: bool) -> list[str]:
        if (loser := self._loser(bid_stands)) is None:
            return [f"The {'bidder' if bid_stands else 'challenger'} was right"]
        seat = [player.id for player in self.players].index(loser)
        left = [max(0, player.dice - (player.id == loser)) for player in self.players]
        name = self.players[seat].name
        if left[seat]:
            return [f"{name} loses a die, and opens the next round"]
        opener = self.players[liars_dice.next_opener(left, seat)].name
        is_over = sum(map(bool, left)) == 1
        return [
            f"{name} is out",
            f"{opener} {'wins the game' if is_over else 'opens the next round'}",
        ]

    def _count_text(self) -> str:
        """Doubts that could not change who was right were not asked, so they widen the count."""
        ways = [
            {self.meaning(0, die) for die in variants(one.reading, one.doubts, self.vocabulary)}
            for one in self.dice
        ]
        least, most = sum(map(min, ways)), sum(map(max, ways))
        return f"Counted {least}" if least == most else f"Counted {least} to {most}"

    def _role(self, die: RecordedDie) -> Role:
        if is_charm(die.die, self.charms.on(die.color)):
            return "charm"
        return "hit" if self.meaning(0, die.die) else "miss"

    def for_dice_count(self, count: int) -> Open | None:
        fits = count <= liars_dice.MOST_DICE
        return self.form.but(in_play=count, amends=self.id) if fits else None

    def repeat(self) -> Open | None:
        # Among players, the next round has other dice and another bid.
        return None if self.players else self.form.but(hand=())

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        wild = is_charm(die.die, self.charms.on(die.color))
        return shown.but(conversion=f"{die.face} is wild" if wild else None)
