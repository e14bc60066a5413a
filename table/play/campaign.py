"""One campaign as it stands. Undo restores this value exactly."""

from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Self, Union

from pydantic import Field, model_validator

from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import Sheets
from table.games import GAMES
from table.gathering.throw import Throw
from table.gathering.tray_memory import TrayMemory
from table.model import Model, Name, Serial
from table.play.envelope import AnyCommand

if TYPE_CHECKING:
    AnySheets = Sheets
    AnyCheck = Check
else:
    _BY_GAME = Field(discriminator="game")
    AnySheets = Annotated[Union[*(type(game.sheets) for game in GAMES.values())], _BY_GAME]
    AnyCheck = Annotated[Union[*(game.check for game in GAMES.values())], _BY_GAME]


class Dispute(Model):
    """A correction that waits for the GM, because its consequences were already spent."""

    text: str
    command: AnyCommand


class Campaign(Model):
    name: Name
    game: str = next(iter(GAMES))
    session: Serial = 1
    last_id: Serial = 0
    charms: Charms = Charms()
    sheets: dict[str, AnySheets] = Field(default_factory=dict)
    checks: dict[int, AnyCheck] = Field(default_factory=dict)
    """The recent ones, of which at most one is open."""
    spent_rolls: tuple[str, ...] = ()
    """Recent throws that a check took, or that were put away."""
    corrected_rolls: dict[str, Throw] = Field(default_factory=dict)
    """Recent plain rolls, as players have corrected them."""
    throw_before_outcome: str | None = None
    """The latest throw at the time of the latest outcome."""
    dispute: Dispute | None = None

    @model_validator(mode="after")
    def _games_are_known(self) -> Self:
        if self.game not in GAMES or any(key != one.game for key, one in self.sheets.items()):
            raise ValueError("it names a game that this release lacks")
        return self

    def sheets_of(self, game: str) -> Sheets:
        return self.sheets.get(game, GAMES[game].sheets)

    @property
    def open_check(self) -> Check | None:
        return next((check for check in self.checks.values() if check.outcome is None), None)

    @property
    def game_checks(self) -> list[Check]:
        """Those of the game being played: the open one, then the newest first."""
        checks = (check for check in self.checks.values() if check.game == self.game)
        return sorted(checks, key=lambda check: (check.outcome is not None, -check.id))

    def plain_roll_before(self, tray: TrayMemory, roll_id: str) -> Throw | None:
        """The throw just before this one, unless a check took it."""
        before = {later.id: earlier.id for earlier, later in pairwise(tray.throws)}
        return self.plain_rolls(tray).get(before.get(roll_id, ""))

    def plain_rolls(self, tray: TrayMemory) -> dict[str, Throw]:
        """The recent throws that no check has taken."""
        return {
            roll.id: self.corrected_rolls.get(roll.id) or Throw.of(roll)
            for roll in tray.throws
            if roll.id not in self.spent_rolls
        }
