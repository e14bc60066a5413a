"""What players can do to the sets of dice in a profile."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.draft import color_name
from calibration.lessons.edits import Typed
from calibration.lessons.lesson import Lesson
from calibration.my_dice import ProfileName
from calibration.teaching import (
    colors_of,
    set_in,
    with_changed_set,
    with_color,
    with_examples,
    without_examples,
    without_kind,
)
from rules.dice import CHARM, OTHER, Kind, Trait, one_line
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


class RenameColor(_Edit, frozen=True):
    """If the set has a color of the new name, the two become one."""

    type: Literal["rename_color"]
    color: Name
    name: Typed

    def applied_to(self, profile: Profile) -> Profile:
        if color_name(self.name) in (None, OTHER):
            raise CalibrationError("Give the color a name, or remove it.")
        return _recolored(profile, self.set_name, self.color, color_name(self.name))


class RemoveColor(_Edit, frozen=True):
    type: Literal["remove_color"]
    color: Name

    def applied_to(self, profile: Profile) -> Profile:
        return _recolored(profile, self.set_name, self.color, None)


def _recolored(profile: Profile, set_name: str, old: str, new: str | None) -> Profile:
    dice = set_in(profile, set_name)
    traits = colors_of(dice)
    if old not in traits:
        raise OutdatedError("That color has been removed or renamed: look, and tap again.")
    colors = {name: trait for name, trait in dice.colors.items() if name != old}
    # Another set's color, or a usual one, goes on standing for what it did.
    if new and new not in (profile.vocabulary.colors.keys() | traits.keys()) - {old}:
        colors[new] = traits[old]
    examples = tuple(
        each.model_copy(update={"color": new}) if each.color == old else each
        for each in dice.examples
        # A picture that told nothing but its color goes with that.
        if new or each.face or each.color != old
    )
    return with_changed_set(profile, set_name, colors=colors, examples=examples)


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
    PutAway
    | RenameSet
    | RemoveSet
    | RemoveKind
    | SetTrait
    | RenameColor
    | RemoveColor
    | ForgetExamples
    | MoveSymbol,
    Field(discriminator="type"),
]


def with_edit(profile: Profile, edit: SetEdit) -> Profile:
    set_in(profile, edit.set_name)
    return edit.applied_to(profile)


def spare_lesson(lesson: Lesson, edit: SetEdit) -> None:
    """Refuses to remove the die that a lesson is changing, since finishing would bring it back."""
    die = lesson.edits
    if die and die.set_name == edit.set_name:
        its_die = isinstance(edit, RemoveKind) and edit.name == die.name
        if its_die or isinstance(edit, RemoveSet):
            raise CalibrationError(f"“{die.name}” is being changed: finish or discard that first.")


def follow_in_lesson(lesson: Lesson, edit: SetEdit) -> None:
    """Makes the edit in an unfinished lesson too, so that finishing it does not undo the edit."""
    draft = lesson.draft
    if isinstance(edit, RenameSet) and lesson.edits and lesson.edits.set_name == edit.set_name:
        lesson.edits = replace(lesson.edits, set_name=one_line(edit.name))
    if one_line(draft.set_name) != edit.set_name:
        return
    if isinstance(edit, RenameSet):
        draft.set_name = edit.name
    for group in draft.colors:
        match edit:
            case RenameColor(color=group.color):
                group.name = edit.name
            case RemoveColor(color=group.color):
                group.name = ""
            case SetTrait(color=group.color):
                group.trait = edit.trait
