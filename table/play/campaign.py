"""One campaign as it stands. Undo restores this value exactly."""

from typing import TYPE_CHECKING, Annotated, Self, Union

from pydantic import Field, model_validator

from rules.dice import Vocabulary
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import Sheets
from table.checks.ledger import Trouble
from table.commands import OpenCheck
from table.games import GAMES
from table.gathering.throw import Throw
from table.gathering.tray_memory import TrayMemory
from table.journal.patch import Json
from table.journal.stored import StoredCampaign
from table.model import Model, Name, Serial
from table.play.known_commands import COMMAND_TYPES, AnyCommand, AnyOpen

if TYPE_CHECKING:
    AnySheets = Sheets
    AnyCheck = Check
else:
    _BY_GAME = Field(discriminator="game")
    AnySheets = Annotated[Union[*(type(game.sheets) for game in GAMES.values())], _BY_GAME]
    AnyCheck = Annotated[Union[*(game.check for game in GAMES.values())], _BY_GAME]

FIRST_GAME = next(iter(GAMES))


class Dispute(Model):
    """A command that is held back until somebody says to go ahead."""

    command: AnyCommand
    troubles: tuple[Trouble, ...] = ()
    """Why its consequences cannot be redone. Earlier releases did not keep that as facts."""


class Queued(Model):
    """A check that waits for its turn. It goes by the sheets as they are when that comes."""

    id: Serial
    form: AnyOpen
    group: Serial | None = None


class UnknownRecords(Model):
    """What games that are not installed have stored. It is kept for when they are back."""

    sheets: dict[str, Json] = Field(default_factory=dict)
    checks: dict[str, Json] = Field(default_factory=dict)
    queue: tuple[Json, ...] = ()
    dispute: Json | None = None


class Campaign(Model):
    name: Name
    game: str = FIRST_GAME
    session: Serial = 1
    last_id: Serial = 0
    charms: Charms = Charms()
    sheets: dict[str, AnySheets] = Field(default_factory=dict)
    checks: dict[int, AnyCheck] = Field(default_factory=dict)
    """The recent ones, of which at most one is open."""
    queue: tuple[Queued, ...] = ()
    """The checks that follow the open one, or the latest. The next throw opens the first."""
    waiting: tuple[Throw, ...] = ()
    """Throws whose meaning hangs on an answer about the first of them."""
    chosen: dict[str, AnySheets] = Field(default_factory=dict)
    """For throws that may yet open a check by themselves, the sheets from before an edit."""
    spent_rolls: tuple[str, ...] = ()
    """Recent throws that a check took, or that were put away."""
    corrected_rolls: dict[str, Throw] = Field(default_factory=dict)
    """Recent plain rolls, as players have corrected them."""
    throw_before_outcome: str | None = None
    """The latest throw at the time of the latest outcome."""
    dispute: Dispute | None = None

    vocabulary: Vocabulary = Field(default_factory=Vocabulary, exclude=True)
    """From the profile, and so not stored."""
    unknown: UnknownRecords = Field(default=UnknownRecords(), exclude=True)

    def replaced_by(self, stored: StoredCampaign) -> Self:
        """The stored campaign, with what this one has that is not stored.

        Raises `ValidationError` if what a known game stored makes no sense.
        """
        command = _type_of(stored.dispute or {}, "command")
        unknown = UnknownRecords(
            sheets={game: one for game, one in stored.sheets.items() if game not in GAMES},
            checks={key: one for key, one in stored.checks.items() if one.get("game") not in GAMES},
            queue=tuple(one for one in stored.queue if _type_of(one, "form") not in COMMAND_TYPES),
            dispute=None if command in COMMAND_TYPES else stored.dispute,
        )
        known = stored.but(
            game=stored.game if stored.game in GAMES else FIRST_GAME,
            sheets={game: one for game, one in stored.sheets.items() if game in GAMES},
            checks={key: one for key, one in stored.checks.items() if key not in unknown.checks},
            chosen={key: one for key, one in stored.chosen.items() if one.get("game") in GAMES},
            queue=tuple(one for one in stored.queue if one not in unknown.queue),
            dispute=None if unknown.dispute else stored.dispute,
        )
        campaign = self.model_validate(dict(known))
        # A game that is back may have left a check open, and play goes on there.
        game = campaign.open_check.game if campaign.open_check else campaign.game
        return campaign.but(game=game, vocabulary=self.vocabulary, unknown=unknown)

    def stored(self, last: tuple["Campaign", StoredCampaign] | None = None) -> StoredCampaign:
        """Checks and rolls that are as in the `last` state stored keep their JSON."""

        def as_json(field: str) -> dict[str, Json]:
            was, kept = (getattr(each, field) for each in last) if last else ({}, {})
            return {
                str(key): kept[str(key)] if was.get(key) is one else one.model_dump(mode="json")
                for key, one in getattr(self, field).items()
            }

        rest = self.model_dump(mode="json", exclude={"checks", "corrected_rolls"})
        known = StoredCampaign.model_validate(rest | {"checks": {}, "corrected_rolls": {}})
        return known.but(
            sheets=self.unknown.sheets | known.sheets,
            checks=self.unknown.checks | as_json("checks"),
            corrected_rolls=as_json("corrected_rolls"),
            queue=(*self.unknown.queue, *known.queue),
            dispute=known.dispute or self.unknown.dispute,
        )

    @model_validator(mode="after")
    def _sheets_are_their_games(self) -> Self:
        if any(game != one.game for game, one in self.sheets.items()):
            raise ValueError("one game's sheets are filed under another")
        return self

    def sheets_of(self, game: str) -> Sheets:
        return self.sheets.get(game, GAMES[game].sheets)

    def sheets_when(self, throw: Throw | None) -> Sheets:
        """Those that this throw goes by. With none, those that the next will."""
        return (throw and self.chosen.get(throw.id)) or self.sheets_of(self.game)

    @property
    def open_check(self) -> Check | None:
        return next((check for check in self.checks.values() if check.outcome is None), None)

    @property
    def game_checks(self) -> list[Check]:
        """Those of the game being played: the open one, then the newest first."""
        checks = (check for check in self.checks.values() if check.game == self.game)
        return sorted(checks, key=lambda check: (bool(check.outcome), -check.order, -check.id))

    @property
    def selected_check(self) -> OpenCheck | None:
        return self.sheets_of(self.game).selected_check()

    def is_asking_for(self, check: Check) -> bool:
        """Whether a throw waits that may be this check's."""
        return bool(self.waiting) and [check.id] == [one.id for one in self.game_checks[:1]]

    def plain_roll(self, tray: TrayMemory, roll_id: str) -> Throw | None:
        """A recent throw, unless a check has taken it or may yet."""
        roll = next((roll for roll in tray.throws if roll.id == roll_id), None)
        if roll is None or roll_id in (*self.spent_rolls, *(throw.id for throw in self.waiting)):
            return None
        return self.corrected_rolls.get(roll_id) or Throw.of(roll)

    def plain_rolls(self, tray: TrayMemory) -> list[Throw]:
        return list(filter(None, (self.plain_roll(tray, roll.id) for roll in tray.throws)))


def _type_of(record: Json, command: str) -> object:
    return record.get(command, {}).get("type")
