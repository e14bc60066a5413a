"""What players can do to a set of dice. Each function gives a new profile."""

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.draft import color_name
from calibration.teaching import colors_of, set_in, with_changed_set, with_examples
from rules.dice import CHARM, OTHER, Kind, one_line
from vision.profile import Profile


def with_set_name(profile: Profile, set_name: str, typed: str) -> Profile:
    name = one_line(typed)
    if not name or (name != set_name and profile.set_named(name)):
        raise CalibrationError("Give the set a name that no other set has.")
    return with_changed_set(profile, set_name, name=name)


def without_set(profile: Profile, set_name: str) -> Profile:
    others = tuple(each for each in profile.sets if each.name != set_name)
    return profile.model_copy(update={"sets": others})


def with_color_name(profile: Profile, set_name: str, old: str, typed: str | None) -> Profile:
    """None removes the color. If the set has a color of the new name, the two become one."""
    new, dice = color_name(typed or ""), set_in(profile, set_name)
    if typed is not None and new in (None, OTHER):
        raise CalibrationError("Give the color a name, or remove it.")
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


def with_symbols_on(profile: Profile, set_name: str, number: int, ids: list[str]) -> Profile:
    """Gives these confirmed symbols that number."""
    kind = Kind.with_symbol(number).name
    symbols = (each for each in set_in(profile, set_name).examples if each.face == CHARM)
    moved = [each.model_copy(update={"kind": kind}) for each in symbols if each.id in ids]
    return with_examples(profile, moved, set_name)
