"""An Underfoot check."""

from collections.abc import Hashable
from typing import Literal, Self

from rules import underfoot
from rules.dice import CHARM, Die
from rules.underfoot import Result
from table.checks.check import Check, Outcome, Standing
from table.commands import CheckCommand
from table.errors import RefusedError
from table.games.underfoot.forms import ChooseWay, Open, Size, Way
from table.gathering.throw import RecordedDie
from table.views.models import Action, DieView, Question, Role, Verdict
from table.views.wording import counted

ROLES: dict[Result, Role] = {Result.SUCCESS: "hit", Result.MISS: "miss", Result.CHARM: "charm"}

WAYS: dict[Way, tuple[str, Verdict]] = {
    "disaster": ("A disaster", Verdict(headline="Disaster", tone="failure")),
    "accepted": ("A hard price, accepted", Verdict(headline="Success at a price", tone="success")),
    "refused": ("A hard price, refused", Verdict(headline="Setback", tone="failure")),
}


def points_account(character: int) -> str:
    return f"points/{character}"


class UnderfootCheck(Check):
    game: Literal["underfoot"] = "underfoot"
    form: Open
    size: Size
    aids: tuple[str, ...] = ()
    """The names of its skill, ability and trick, for its title."""
    way: Way | None = None

    @property
    def character_id(self) -> int:
        return self.form.character

    def meaning(self, position: int, die: Die) -> Result:
        return underfoot.judge(die, self.charms.on(die.color), self.size, self.form.kind)

    def result_of(self, meanings: list[Result]) -> Hashable:
        return underfoot.resolve(meanings), len(meanings)

    def before_throw(self) -> Standing:
        missing = self.pool.least - len(self.dice)
        chance = underfoot.chance(self.size, self.form.kind, missing)
        return Standing("throw", chance=None if self._rolled().success else chance)

    def judge(self) -> Standing:
        rolled = self._rolled()
        details = [f"+{counted(rolled.charms, 'charm point')}"] if rolled.charms else []
        if rolled.success:
            verdict = Verdict(headline="Success", tone="success")
        elif not rolled.charmed_failure:
            verdict = Verdict(headline="Failure", tone="failure")
            details.append("A setback")
        elif self.way is None:
            verdict = Verdict(headline="Charmed failure", tone="mixed")
        else:
            verdict = WAYS[self.way][1]
            details.append("After a charmed failure")
        outcome = Outcome(
            success=verdict.tone == "success",
            verdict=verdict.but(details=tuple(details)),
            roles=tuple(ROLES[result] for result in self.meanings()),
        )
        unanswered = rolled.charmed_failure and self.way is None
        return Standing(
            "settled",
            outcome=outcome,
            effects={points_account(self.form.character): rolled.charms},
            questions=(self._ways_on(),) if unanswered else (),
        )

    def _rolled(self) -> underfoot.Outcome:
        return underfoot.resolve(self.meanings())

    def _ways_on(self) -> Question:
        return Question(
            kind="way_on",
            text=f"{self.character}'s charmed failure: the GM makes it a disaster, "
            "or offers success at a hard price.",
            answers=tuple(
                Action(label=label, command=ChooseWay(check=self.id, way=way))
                for way, (label, _) in WAYS.items()
            ),
            blocking=False,
        )

    def play(self, command: CheckCommand) -> Self:
        assert isinstance(command, ChooseWay)
        if self.outcome is None or not self._rolled().charmed_failure:
            raise RefusedError("Only a charmed failure has these ways on.")
        return self.but(way=command.way)

    def tidied(self) -> Self:
        return self if self._rolled().charmed_failure else self.but(way=None)

    def repeat(self) -> Open:
        return self.form.but(trick=None, bought=0)

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        value = underfoot.value(die.die, self.charms.on(die.color))
        if die.face == CHARM or str(value) == die.face:
            return shown
        return shown.but(conversion=f"{die.face} counts as {value or 'a charm'}")
