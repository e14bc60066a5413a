"""What players can do to the sets of dice in a profile."""

from typing import Literal

from pydantic import BaseModel

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.edits import Typed
from calibration.my_dice import ProfileName
from calibration.teaching import (
    with_color,
    with_examples,
    with_set,
    without_examples,
    without_kind,
    without_set,
)
from rules.dice import CHARM, Kind, Trait, one_line
from vision.profile import DiceSet, Name, Profile


def set_in(profile: Profile, name: str) -> DiceSet:
    if dice_set := profile.set_named(name):
        return dice_set
    raise OutdatedError("That set has been removed or renamed: look, and tap again.")


class _Edit(BaseModel, frozen=True, extra="forbid"):
    profile: ProfileName
    set_name: Name


class PutAway(_Edit, frozen=True):
    type: Literal["put_away"]
    put_away: bool

    def applied_to(self, profile: Profile) -> Profile:
        dice_set = set_in(profile, self.set_name)
        return with_set(profile, dice_set.model_copy(update={"put_away": self.put_away}))


class RenameSet(_Edit, frozen=True):
    type: Literal["rename"]
    name: Typed

    def applied_to(self, profile: Profile) -> Profile:
        old, name = set_in(profile, self.set_name), one_line(self.name)
        if not name or profile.set_named(name) not in (None, old):
            raise CalibrationError("Give the set a name that no other set has.")
        new = old.model_copy(update={"name": name})
        sets = tuple(new if each is old else each for each in profile.sets)
        return profile.model_copy(update={"sets": sets})


class RemoveSet(_Edit, frozen=True):
    type: Literal["remove_set"]

    def applied_to(self, profile: Profile) -> Profile:
        return without_set(profile, self.set_name)


class RemoveKind(_Edit, frozen=True):
    type: Literal["remove_die"]
    name: Name

    def applied_to(self, profile: Profile) -> Profile:
        return without_kind(profile, self.set_name, self.name)


class SetTrait(_Edit, frozen=True):
    type: Literal["trait"]
    color: Name
    trait: Trait | None

    def applied_to(self, profile: Profile) -> Profile:
        return with_color(profile, set_in(profile, self.set_name).name, self.color, self.trait)


class ForgetExamples(_Edit, frozen=True):
    type: Literal["forget"]
    ids: list[str]

    def applied_to(self, profile: Profile) -> Profile:
        return without_examples(profile, self.ids)


class MoveSymbol(_Edit, frozen=True):
    """Gives confirmed symbols the other number."""

    type: Literal["symbol"]
    ids: list[str]
    replaces: Literal[1, 6]

    def applied_to(self, profile: Profile) -> Profile:
        kind = Kind.with_symbol(self.replaces).name
        symbols = (each for each in set_in(profile, self.set_name).examples if each.face == CHARM)
        moved = [each.model_copy(update={"kind": kind}) for each in symbols if each.id in self.ids]
        return with_examples(profile, moved, self.set_name)


SetEdit = PutAway | RenameSet | RemoveSet | RemoveKind | SetTrait | ForgetExamples | MoveSymbol
