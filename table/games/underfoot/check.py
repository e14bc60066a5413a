"""An Underfoot check."""

from collections.abc import Hashable
from typing import Literal, Self

from rules import underfoot
from rules.dice import Die
from rules.underfoot import Result
from table.checks.asks import Ask
from table.checks.check import Check, Outcome, Standing
from table.commands import CheckCommand
from table.errors import RefusedError
from table.facts import Role
from table.games.underfoot.forms import ChooseWay, Open, Size, Way

ROLES: dict[Result, Role] = {Result.SUCCESS: "hit", Result.MISS: "miss", Result.CHARM: "charm"}


def points_account(character: int) -> str:
    return f"points/{character}"


class UnderfootCheck(Check):
    game: Literal["underfoot"] = "underfoot"
    form: Open
    size: Size
    aids: tuple[str, ...] = ()
    """The names of its skill, ability and trick."""
    way: Way | None = None

    @property
    def character_id(self) -> int:
        return self.form.character

    def meaning(self, position: int, die: Die) -> Result:
        return underfoot.judge(die, self.charms.on(die.color), self.size, self.form.kind)

    def result_of(self, meanings: list[Result]) -> Hashable:
        return underfoot.resolve(meanings), len(meanings)

    @property
    def rolled(self) -> underfoot.Outcome:
        return underfoot.resolve(self.meanings())

    def judge(self) -> Standing:
        rolled, roles = self.rolled, tuple(ROLES[result] for result in self.meanings())
        return Standing(
            "settled",
            outcome=Outcome(success=rolled.success or self.way == "accepted", roles=roles),
            effects={points_account(self.form.character): rolled.charms},
            ask=Ask("way_on") if rolled.charmed_failure and self.way is None else None,
        )

    def play(self, command: CheckCommand) -> Self:
        if not (isinstance(command, ChooseWay) and self.outcome and self.rolled.charmed_failure):
            raise RefusedError("Only a charmed failure has these ways on.")
        return self.but(way=command.way)

    def tidied(self) -> Self:
        return self if self.rolled.charmed_failure else self.but(way=None)
