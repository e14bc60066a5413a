"""The showdown of Liar's Dice."""

from collections.abc import Hashable
from typing import Literal

from rules import liars_dice
from rules.charm import is_charm
from rules.dice import Die
from rules.doubts import variants
from table.checks.check import Check, Outcome, Standing
from table.games.liars_dice.forms import Open
from table.gathering.cups import Cups
from table.gathering.throw import RecordedDie
from table.views.models import DieView, Role, Verdict


class Showdown(Check):
    game: Literal["liars-dice"] = "liars-dice"
    form: Open
    pool: Cups

    @property
    def bid(self) -> liars_dice.Bid:
        return liars_dice.Bid(self.form.count, self.form.face)

    def meaning(self, position: int, die: Die) -> bool:
        return liars_dice.counts(die, self.charms.on(die.color), self.bid)

    def result_of(self, meanings: list[bool]) -> Hashable:
        # A cup is cleared before the next is shown, so a doubt is asked while it may yet matter.
        needed = self.form.count - sum(meanings)
        unseen = self.form.in_play - len(meanings)
        return unseen, min(max(needed, 0), unseen + 1)

    def before_throw(self) -> Standing:
        seen = self.meanings() or [self.meaning(0, Die(face)) for face in self.form.hand]
        unseen = self.form.in_play - len(seen)
        chance = liars_dice.chance(self.bid, self.charms.for_table, unseen, sum(seen))
        return Standing("throw", chance=chance)

    def judge(self) -> Standing:
        result = liars_dice.resolve(self.meanings(), self.bid)
        verdict = Verdict(
            headline="The bid stands" if result.success else "Liar!",
            tone="success" if result.success else "failure",
            details=(
                f"{self._count_text()} against a bid of {self.form.count}",
                f"The {'bidder' if result.success else 'challenger'} was right",
            ),
        )
        roles = tuple(map(self._role, self.dice))
        return Standing(
            "settled", outcome=Outcome(success=result.success, verdict=verdict, roles=roles)
        )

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

    def repeat(self) -> Open:
        return self.form.but(hand=())

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        wild = is_charm(die.die, self.charms.on(die.color))
        return shown.but(conversion=f"{die.face} is wild" if wild else None)
