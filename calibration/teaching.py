"""Changes what a profile was taught. Each function gives a new one, or a `CalibrationError`.

Lessons, corrections and labelled photos all go one way: `picture_of` cuts a die out and checks
it, `example_of` adds what was said of it, and `with_examples` teaches it.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NewType

from pydantic import ValidationError

from calibration.errors import CalibrationError, OutdatedError
from calibration.faces import check_picture, face_warnings
from rules.dice import COLORS, FACES, OTHER, Kind, Shape, Square, Trait
from vision.examples import cut_out
from vision.profile import (
    DEFAULT_SET,
    MAX_EXAMPLES,
    MAX_NAME_LENGTH,
    NEUTRAL,
    DiceSet,
    Example,
    Origin,
    Profile,
    Tray,
)
from vision.seen import Image

# Of each face in each color, in one set. More would only slow the reading.
MOST_ALIKE = 24
BAD_NAME = f"A name must be one line of 1 to {MAX_NAME_LENGTH} characters."

Crop = NewType("Crop", bytes)
"""A die's picture that is good enough to learn from."""


@dataclass(frozen=True)
class Label:
    """What a person said of one die. A face or color of None was not spoken of."""

    face: str | None = None
    color: str | None = None
    is_die: bool = True
    kind: str | None = None
    """As `Example.kind`."""
    shape: Shape = Shape.D6

    @property
    def teaches(self) -> bool:
        return bool(self.face or self.color or not self.is_die)


def picture_of(image: Image, place: Square, tray: Tray | None) -> Crop:
    """`tray` is the set-up that the image was read with."""
    crop = cut_out(image, place, tray.white_gains if tray else NEUTRAL)
    check_picture(crop, place.side)
    return Crop(crop)


def example_of(example_id: str, origin: Origin, label: Label, crop: Crop) -> Example:
    said: dict[str, Any] = vars(label) if label.is_die else {"is_die": False}
    try:
        return Example(id=example_id, origin=origin, crop=crop, **said)
    except ValidationError as error:
        raise CalibrationError(BAD_NAME) from error


def with_set(profile: Profile, dice: DiceSet, instead_of: str | None = None) -> Profile:
    """It replaces the set of that name, or else any of its own."""
    sets = {each.name: each for each in profile.sets} | {instead_of or dice.name: dice}
    if sum(len(each.examples) for each in sets.values()) > MAX_EXAMPLES:
        raise CalibrationError(
            f"A profile holds {MAX_EXAMPLES:,} pictures of dice: export a set and remove it."
        )
    try:
        # Nothing may be saved that would not open again.
        DiceSet.model_validate(dict(dice))
    except ValidationError as error:
        raise CalibrationError(BAD_NAME) from error
    return profile.model_copy(update={"sets": tuple(sets.values())})


def set_in(profile: Profile, name: str) -> DiceSet:
    if dice_set := profile.set_named(name):
        return dice_set
    raise OutdatedError("That set has been removed or renamed: look, and tap again.")


def _set(profile: Profile, name: str) -> DiceSet:
    """A new one, if the profile has none of this name."""
    return profile.set_named(name) or DiceSet.model_construct(name=name)


def with_changed_set(profile: Profile, set_name: str, **changes: object) -> Profile:
    return with_set(profile, _set(profile, set_name).model_copy(update=changes), set_name)


def with_examples(
    profile: Profile, examples: Iterable[Example], set_name: str | None = None
) -> Profile:
    """Each replaces any of the set's that has its id. A set that is put away stays so.

    With no set named, each joins its `home_of`, or else the `usual_set`.
    """
    if set_name is not None:
        return _added(profile, examples, set_name)
    homes = defaultdict(list)
    for example in examples:
        # A photo that is sent and corrected twice is no second opinion.
        twins = [other.id for other in profile.examples if other.crop == example.crop]
        homes[home_of(example, profile) or usual_set(profile)].append(example)
        profile = without_examples(profile, twins)
    for home, joining in homes.items():
        profile = _added(profile, joining, home)
    return profile


def home_of(example: Example, profile: Profile) -> str | None:
    """The set that taught its face or else its color, so that it is put away with those dice."""
    sets = sorted(profile.sets, key=lambda dice: dice.put_away)
    homes = []
    if example.face not in (None, *FACES):
        homes += [dice for dice in sets if example.face in _faces_in(dice)]
    if example.color not in (None, *COLORS):
        homes += [dice for dice in sets if example.color in colors_of(dice)]
    return homes[0].name if homes else None


def _faces_in(dice: DiceSet) -> set[str]:
    return {*face_counts(dice.examples), *(face for kind in dice.kinds for face in kind.faces)}


def colors_of(dice: DiceSet) -> dict[str, Trait | None]:
    """With what each stands for."""
    seen = {each.color: COLORS.get(each.color) for each in dice.examples if each.color}
    return {name: trait for name, trait in (seen | dice.colors).items() if name != OTHER}


def usual_set(profile: Profile) -> str:
    """The set for what is taught with none named. It is never one that is put away."""
    put_away = {dice.name for dice in profile.sets if dice.put_away}
    return next(name for name in numbered(DEFAULT_SET) if name not in put_away)


def numbered(name: str) -> Iterator[str]:
    """The name, and then others like it."""
    yield name
    yield from (f"{name[: MAX_NAME_LENGTH - 5]} {number}" for number in itertools.count(2))


def _added(profile: Profile, examples: Iterable[Example], set_name: str) -> Profile:
    by_id = {example.id: example for example in (*_set(profile, set_name).examples, *examples)}
    alike = defaultdict(list)
    for example in by_id.values():
        alike[example.shape, example.face, example.color, example.kind, example.is_die].append(
            example
        )
    spare = {example.id for like in alike.values() for example in _spare(like)}
    kept = tuple(example for example in by_id.values() if example.id not in spare)
    return with_changed_set(profile, set_name, examples=kept)


def _spare(alike: Sequence[Example]) -> list[Example]:
    """The oldest stay, as they may be all that there is of other dice. So do corrections."""
    half = MOST_ALIKE // 2
    return sorted(alike[half:], key=lambda example: example.origin == "correction")[:-half]


def without_examples(profile: Profile, ids: Collection[str]) -> Profile:
    sets = tuple(
        dice.model_copy(update={"examples": tuple(e for e in dice.examples if e.id not in ids)})
        for dice in profile.sets
    )
    return profile.model_copy(update={"sets": sets})


def with_kind(profile: Profile, set_name: str, kind: Kind, examples: Iterable[Example]) -> Profile:
    """Adds a die to a set, with its pictures."""
    kinds = _set(profile, set_name).kinds
    if any(other.name == kind.name for other in kinds):
        raise CalibrationError(
            f"“{set_name}” already has a die called “{kind.name}”: choose another name."
        )
    own = [example.model_copy(update={"kind": kind.name}) for example in examples]
    if warnings := face_warnings(own):
        raise CalibrationError(warnings[0])
    return with_examples(with_changed_set(profile, set_name, kinds=(*kinds, kind)), own, set_name)


def without_kind(profile: Profile, set_name: str, kind_name: str) -> Profile:
    """Its pictures go with it."""
    dice = set_in(profile, set_name)
    kinds = tuple(kind for kind in dice.kinds if kind.name != kind_name)
    examples = tuple(example for example in dice.examples if example.kind != kind_name)
    return with_changed_set(profile, set_name, kinds=kinds, examples=examples)


def with_color(profile: Profile, set_name: str, name: str, trait: Trait | None) -> Profile:
    return with_changed_set(
        profile, set_name, colors={**_set(profile, set_name).colors, name: trait}
    )


def face_counts(examples: Sequence[Example]) -> dict[str, int]:
    """Of the faces that have any. Those of other shapes are named as in "d20:17"."""
    faces = (f"{it.shape}:{it.face}" if it.is_numeral else it.face for it in examples)
    return dict(Counter(filter(None, faces)))
