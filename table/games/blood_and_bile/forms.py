"""Blood & Bile's commands."""

from typing import Annotated, Literal

from pydantic import Field

from rules.blood_and_bile import BLOOD, DIFFICULTIES
from rules.charm import CharmOn
from rules.dice import Trait
from table.checks.items import Item
from table.commands import CallGroup, CharacterCheck, CheckCommand, SheetCommand
from table.limits import MAX_ASSETS, MAX_NUMBER, MAX_QUEUED
from table.model import Count, DieId, Name, Serial, Token

Colors = Annotated[tuple[Name, ...], Field(max_length=BLOOD)]
Difficulty = Annotated[int, Field(ge=DIFFICULTIES[0], le=DIFFICULTIES[-1])]


class SaveCharacter(SheetCommand):
    type: Literal["blood.character"] = "blood.character"
    id: Serial | None = None
    """None makes a new one."""
    name: Name
    dice: Colors
    assets: tuple[Item, ...] = Field(default=(), max_length=MAX_ASSETS)
    charm_on: CharmOn | None = None


class Feed(SheetCommand):
    """Restores these lost dice."""

    type: Literal["blood.feed"] = "blood.feed"
    character: Serial
    dice: Colors


class SetBlood(SheetCommand):
    """The GM says which dice a character has left."""

    type: Literal["blood.set_blood"] = "blood.set_blood"
    character: Serial
    dice: Colors


class MarkAsset(SheetCommand):
    type: Literal["blood.mark_asset"] = "blood.mark_asset"
    character: Serial
    asset: Token
    used: bool


class SaveChallenge(SheetCommand):
    type: Literal["blood.challenge"] = "blood.challenge"
    id: Serial | None = None
    name: Name
    total: int = Field(ge=1, le=MAX_NUMBER)
    progress: Count = 0


class SetScene(SheetCommand):
    """The terms that new checks are offered with. Those that are set up already keep theirs."""

    type: Literal["blood.scene"] = "blood.scene"
    difficulty: Difficulty = 4
    dangerous: bool = False
    challenge: Serial | None = None


class Open(CharacterCheck):
    type: Literal["blood.check"] = "blood.check"
    trait: Trait
    difficulty: Difficulty
    dangerous: bool = False
    challenge: Serial | None = None


class Group(CallGroup):
    type: Literal["blood.group"] = "blood.group"
    checks: tuple[Open, ...] = Field(min_length=1, max_length=MAX_QUEUED)


class Keep(CheckCommand):
    """Settles on the dice as they stand, with an asset's +1 on `die` if one is given."""

    type: Literal["blood.keep"] = "blood.keep"
    asset: Token | None = None
    die: DieId | None = None


class Reconsider(CheckCommand):
    """Reopens a kept check, as after a correction."""

    type: Literal["blood.reconsider"] = "blood.reconsider"


class ChooseLoss(CheckCommand):
    type: Literal["blood.lose"] = "blood.lose"
    dice: Colors
