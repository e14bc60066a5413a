"""What players can do to the sets of dice in a profile."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from calibration.errors import CalibrationError
from calibration.lessons.edits import Typed
from calibration.my_dice import ProfileName
from calibration.teaching import (
    set_in,
    with_changed_set,
    with_color,
    with_examples,
    without_examples,
    without_kind,
)
from rules.dice import CHARM, Kind, Trait, one_line
from vision.profile import Name, Profile


class _Edit(BaseModel, frozen=True, extra="forbid"):
    profile: ProfileName
    set_name: Name


class PutAway(_Edit, frozen=True):
    type: Literal["put_away"]
    put_away: bool

    def applied_to(self, profile: Profile) -> Profile:
        return with_changed_set(profile, self.set_name, put_away=self.put_away)


class RenameSet(_Edit, frozen=True):
    type: Literal["rename"]
    name: Typed

    def applied_to(self, profile: Profile) -> Profile:
        name = one_line(self.name)
        if not name or (name != self.set_name and profile.set_named(name)):
            raise CalibrationError("Give the set a name that no other set has.")
        return with_changed_set(profile, self.set_name, name=name)


class RemoveSet(_Edit, frozen=True):
    type: Literal["remove_set"]

    def applied_to(self, profile: Profile) -> Profile:
        others = tuple(each for each in profile.sets if each.name != self.set_name)
        return profile.model_copy(update={"sets": others})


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
        return with_color(profile, self.set_name, self.color, self.trait)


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


SetEdit = Annotated[
    PutAway | RenameSet | RemoveSet | RemoveKind | SetTrait | ForgetExamples | MoveSymbol,
    Field(discriminator="type"),
]


def with_edit(profile: Profile, edit: SetEdit) -> Profile:
    set_in(profile, edit.set_name)
    return edit.applied_to(profile)
