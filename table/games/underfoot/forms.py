"""Underfoot's commands."""

from typing import Annotated, Literal

from pydantic import Field

from rules.charm import CharmOn
from rules.underfoot import SIZES, Approach
from table.checks.items import Item
from table.commands import CallGroup, CharacterCheck, CheckCommand, SheetCommand
from table.limits import MAX_DICE, MAX_QUEUED
from table.model import Count, Name, Serial, Token

MAX_LISTED = 20
"""Skills or tricks in a form: past any budget, so that the budget is what gets explained."""

Size = Annotated[int, Field(ge=SIZES[0], le=SIZES[-1])]
Way = Literal["disaster", "accepted", "refused"]


class Skill(Item):
    points: int = Field(ge=1, le=MAX_LISTED)


class SaveSpecies(SheetCommand):
    type: Literal["underfoot.species"] = "underfoot.species"
    id: Serial | None = None
    """None makes a new one."""
    name: Name
    size: Size
    ability: Name


class SaveCharacter(SheetCommand):
    type: Literal["underfoot.character"] = "underfoot.character"
    id: Serial | None = None
    name: Name
    species: Serial
    size_shift: Literal[-1, 0, 1] = 0
    """A Size smaller or larger than the species, for the ability's bonus die."""
    skills: tuple[Skill, ...] = Field(default=(), max_length=MAX_LISTED)
    tricks: tuple[Item, ...] = Field(default=(), max_length=MAX_LISTED)
    """One may be the species' ability. It has that name, and is renamed with it."""
    charm_on: CharmOn | None = None


class SetPoints(SheetCommand):
    type: Literal["underfoot.points"] = "underfoot.points"
    character: Serial
    points: Count


class UseTrick(SheetCommand):
    """A trick with no roll."""

    type: Literal["underfoot.trick"] = "underfoot.trick"
    character: Serial
    trick: Token


class Open(CharacterCheck):
    type: Literal["underfoot.check"] = "underfoot.check"
    kind: Approach
    skill: Token | None = None
    ability: bool = False
    """The GM says that the ability gives an advantage."""
    trick: Token | None = None
    bought: int = Field(default=0, ge=0, le=MAX_DICE)
    extra_dice: int = Field(default=0, ge=-MAX_DICE, le=MAX_DICE)
    """The GM's own adjustment."""


class Group(CallGroup):
    type: Literal["underfoot.group"] = "underfoot.group"
    checks: tuple[Open, ...] = Field(min_length=1, max_length=MAX_QUEUED)


class ChooseWay(CheckCommand):
    """How a charmed failure went on."""

    type: Literal["underfoot.way_on"] = "underfoot.way_on"
    way: Way
