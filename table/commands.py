"""The commands that every game shares. Each game adds its own, from the bases here."""

from typing import Literal

from pydantic import Field

from rules.charm import CharmOn
from rules.dice import OTHER
from table.limits import MAX_DICE, MAX_NUMBER, MAX_TRAY_DICE
from table.model import DieId, Extensible, Model, Name, Serial, Token

CorrectionKind = Literal["misread", "count_as"]
"""`misread`: the die really shows this. `count_as`: it was read right, and the GM overrules it."""

Placement = Literal[
    "same_throw", "again", "instead", "afresh", "next_player", "last_player", "ignore"
]
"""More of the check's throw, a cocked die thrown again, a throw in the stead of its last or of all
its dice, or none of its: the next player's throw, the last player's reroll, or nobody's."""


class Command(Extensible):
    type: str


class SheetCommand(Command):
    """Changes a game's characters or other sheets."""


class CheckCommand(Command):
    """A player's decision within a check."""

    check: Serial


class PoolCommand(CheckCommand):
    """A player's word on which dice belong to a check."""


class OpenCheck(Command):
    """Opens a check, which settles the one before. Each game adds its terms."""

    amends: Serial | None = None
    """Corrects the terms of this check instead, before or after its throw."""
    roll: Token | None = None
    """A plain roll to use as the throw."""


class ChooseGame(Command):
    type: Literal["choose_game"] = "choose_game"
    game: Token


class AddSamples(Command):
    type: Literal["add_samples"] = "add_samples"


class RemoveSheet(Command):
    """Removes a character, species or challenge of the game being played."""

    type: Literal["remove_sheet"] = "remove_sheet"
    id: Serial


class NewSession(Command):
    type: Literal["new_session"] = "new_session"
    number: int | None = Field(default=None, ge=1, le=MAX_NUMBER)
    """By default, the next."""


class SetCharmOn(Command):
    """For the table, or with `color` for dice of that color, where null lifts the override."""

    type: Literal["set_charm_on"] = "set_charm_on"
    charm_on: CharmOn | None
    color: Name | None = None


class TypedDie(Model):
    face: Name
    color: Name = OTHER


class TypeDice(Command):
    """Counts as a throw."""

    type: Literal["type_dice"] = "type_dice"
    dice: tuple[TypedDie, ...] = Field(min_length=1, max_length=MAX_DICE)


class ApplyRoll(Command):
    """Gives a plain roll to the open check, or with `joins` adds it to that check's throw."""

    type: Literal["apply_roll"] = "apply_roll"
    roll: Token
    joins: Serial | None = None


class DismissRoll(Command):
    """Puts a plain roll away."""

    type: Literal["dismiss_roll"] = "dismiss_roll"
    roll: Token


class PlaceRoll(Command):
    """Says what the roll that the open check is asking about was."""

    type: Literal["place_roll"] = "place_roll"
    roll: Token
    place: Placement


class SayThrown(Command):
    """Says whether unclear dice were thrown."""

    type: Literal["say_thrown"] = "say_thrown"
    dice: tuple[DieId, ...] = Field(min_length=1, max_length=MAX_TRAY_DICE)
    thrown: bool


class CorrectDie(Command):
    """Sets a die's face, color or both. Giving what was read confirms it."""

    type: Literal["correct_die"] = "correct_die"
    die: DieId
    kind: CorrectionKind
    face: Name | None = None
    color: Name | None = None


class ConfirmSymbol(Command):
    """Says what a symbol that the tray does not know yet is, on each die of its throw."""

    type: Literal["confirm_symbol"] = "confirm_symbol"
    die: DieId
    face: Name
    replaces: CharmOn | None = None
    """For the charm, the number whose place it takes."""


class RemoveDie(Command):
    """With `misread` it is no die at all; with `count_as` the GM leaves it out."""

    type: Literal["remove_die"] = "remove_die"
    die: DieId
    kind: CorrectionKind


class PickDice(Command):
    """Of too many dice, the GM counts these."""

    type: Literal["pick_dice"] = "pick_dice"
    dice: tuple[DieId, ...] = Field(min_length=1, max_length=MAX_DICE)


class ThrowAgain(Command):
    """Takes back a cocked die, or with no `die` the whole last throw. No reroll is used."""

    type: Literal["throw_again"] = "throw_again"
    die: DieId | None = None


class TypeReroll(PoolCommand):
    type: Literal["type_reroll"] = "type_reroll"
    die: DieId
    face: Name


class MatchRerolls(PoolCommand):
    """Says which of the check's dice the newly thrown ones are."""

    type: Literal["match_rerolls"] = "match_rerolls"
    pairs: tuple[tuple[DieId, DieId], ...] = Field(min_length=1, max_length=MAX_DICE)
    """The old die's id, then the new one's."""


class BankCup(PoolCommand):
    """Keeps the dice counted so far, so that the tray can be cleared."""

    type: Literal["bank_cup"] = "bank_cup"


class CountLying(PoolCommand):
    """Says whether the dice that a check found lying in the tray are part of it."""

    type: Literal["count_lying"] = "count_lying"
    count: bool


class DisownThrow(Command):
    """Takes a check's latest throw back out of it, as someone else's."""

    type: Literal["disown_throw"] = "disown_throw"
    check: Serial


class CancelCheck(Command):
    """Returns a check's costs and takes back its consequences."""

    type: Literal["cancel_check"] = "cancel_check"
    check: Serial


class JoinCheck(Command):
    """Says that a check's dice were a second handful of the check beside which they fell."""

    type: Literal["join_check"] = "join_check"
    check: Serial


class RuleOnDispute(Command):
    """The word on a command that was held back, because it would undo something else."""

    type: Literal["rule_on_dispute"] = "rule_on_dispute"
    go_ahead: bool


class Undo(Command):
    type: Literal["undo"] = "undo"


class NewCampaign(Command):
    type: Literal["new_campaign"] = "new_campaign"
    name: Name


class OpenCampaign(Command):
    type: Literal["open_campaign"] = "open_campaign"
    campaign: Serial


class DeleteCampaign(Command):
    """For good: undo does not bring it back."""

    type: Literal["delete_campaign"] = "delete_campaign"
    campaign: Serial


class RenameCampaign(Command):
    """Renames the open campaign."""

    type: Literal["rename_campaign"] = "rename_campaign"
    name: Name


SHARED_COMMANDS = (
    ChooseGame,
    AddSamples,
    RemoveSheet,
    NewSession,
    SetCharmOn,
    TypeDice,
    ApplyRoll,
    DismissRoll,
    PlaceRoll,
    SayThrown,
    CorrectDie,
    ConfirmSymbol,
    RemoveDie,
    PickDice,
    ThrowAgain,
    TypeReroll,
    MatchRerolls,
    BankCup,
    CountLying,
    DisownThrow,
    CancelCheck,
    JoinCheck,
    RuleOnDispute,
    Undo,
    NewCampaign,
    OpenCampaign,
    RenameCampaign,
    DeleteCampaign,
)
