"""The commands that every game shares. Each game adds its own, from the bases here."""

from types import ModuleType
from typing import Literal

from pydantic import Field

from rules.charm import CharmOn
from rules.dice import OTHER, Shape
from table.limits import MAX_DICE, MAX_NUMBER, MAX_TRAY_DICE
from table.model import DieId, Extensible, Model, Name, Serial, Token

CorrectionKind = Literal["misread", "count_as"]
"""`misread`: the die really shows this. `count_as`: it was read right, and the GM overrules it."""

Placement = Literal[
    "first", "more", "again", "reroll", "instead", "afresh", "new", "ignore",
    "thrown", "kept", "count_lying", "leave_lying",
]  # fmt: skip
"""What a throw may be: a check's first; more dice for it; a cocked die again; a reroll; a throw
instead of the check's last, or of all its dice; a new roll; or nothing at all. The second line
only adds to the evidence: a die was rerolled or kept, or dice that were lying there count."""


class Command(Extensible):
    type: str


class SheetCommand(Command):
    """Changes a game's characters or other sheets."""


class CheckCommand(Command):
    """A player's decision within a check."""

    check: Serial


class OpenCheck(Command):
    """Opens a check, or puts it in the queue if others wait. Each game adds its terms."""

    amends: Serial | None = None
    """Corrects the terms of this check instead, before or after its throw."""
    roll: Token | None = None
    """A plain roll to use as the throw."""


class CharacterCheck(OpenCheck):
    """One that can wait in the queue."""

    character: Serial


class CallGroup(Command):
    """Puts a check for each of several characters in the queue. Their results stand together."""

    checks: tuple[CharacterCheck, ...]


class MoveCheck(Command):
    """Gives a check that has no dice yet another place among those, of which the first is 0."""

    type: Literal["move_check"] = "move_check"
    check: Serial
    to: Serial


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
    shape: Shape = Shape.D6


class TypeDice(Command):
    """Counts as a throw."""

    type: Literal["type_dice"] = "type_dice"
    dice: tuple[TypedDie, ...] = Field(min_length=1, max_length=MAX_DICE)


class ApplyRoll(Command):
    """Gives a plain roll to the open check."""

    type: Literal["apply_roll"] = "apply_roll"
    roll: Token
    check: Serial | None = None
    """One in the queue, which is opened for it."""


class JoinRoll(Command):
    """Says whether a plain roll was part of the throw before it."""

    type: Literal["join_roll"] = "join_roll"
    roll: Token
    joins: bool


class DismissRoll(Command):
    """Puts a plain roll away."""

    type: Literal["dismiss_roll"] = "dismiss_roll"
    roll: Token


class PlaceRoll(Command):
    """Chooses among the meanings that are offered for a waiting throw."""

    type: Literal["place_roll"] = "place_roll"
    roll: Token
    place: Placement
    way: Serial
    """Its position among them, since several may be rerolls."""


class SayThrown(Command):
    """Says whether unclear dice were thrown."""

    type: Literal["say_thrown"] = "say_thrown"
    dice: tuple[DieId, ...] = Field(min_length=1, max_length=MAX_TRAY_DICE)
    thrown: bool


class CorrectDie(Command):
    """Sets a die's face, color or shape, or takes it away. Giving what was read confirms it."""

    type: Literal["correct_die"] = "correct_die"
    die: DieId
    kind: CorrectionKind
    face: Name | None = None
    color: Name | None = None
    shape: Shape | None = None
    replaces: CharmOn | None = None
    """For a symbol that the tray does not know yet, the number whose place it takes."""
    remove: bool = False
    """With `misread` it is no die at all; with `count_as` it is left out."""


class PickDice(Command):
    """Of too many dice, the GM counts these."""

    type: Literal["pick_dice"] = "pick_dice"
    dice: tuple[DieId, ...] = Field(min_length=1, max_length=MAX_DICE)


class ThrowAgain(Command):
    """Takes back a cocked die, or with no `die` the whole last throw. No reroll is used."""

    type: Literal["throw_again"] = "throw_again"
    die: DieId | None = None


class TypeReroll(CheckCommand):
    type: Literal["type_reroll"] = "type_reroll"
    die: DieId
    face: Name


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


def commands_in(module: ModuleType) -> list[type[Command]]:
    """Those that can be sent, which leaves out their bases."""
    classes = (one for one in vars(module).values() if isinstance(one, type))
    commands = (one for one in classes if issubclass(one, Command))
    return [one for one in commands if not one.model_fields["type"].is_required()]
