"""One set of dice as a file of its own, to take to another tray."""

import json
from typing import Literal

from calibration.errors import CalibrationError
from calibration.scene import new_id
from calibration.teaching import numbered, with_changed_set, with_set
from vision.profile import MAX_EXAMPLES, DiceSet, Profile, Record

VERSION = 1
# More than a set with the most pictures takes.
MAX_DICE_FILE_BYTES = 16 * 1024 * 1024
# Also more than that set has. A value costs far more to refuse than its few bytes suggest.
MAX_VALUES = 60_000
DAMAGED = "That file is damaged or is no dice file: export the dice again, from My dice."


class _DiceFile(Record):
    format: Literal["charmtray dice"]
    version: Literal[1]
    dice: DiceSet


def export_set(dice: DiceSet) -> bytes:
    in_use = dice.model_copy(update={"put_away": False})
    return _DiceFile(format="charmtray dice", version=1, dice=in_use).model_dump_json().encode()


def import_set(profile: Profile, content: bytes) -> Profile:
    """A set whose name is taken gets a number, unless it is the same set: that just comes back."""
    dice = _parse(content)
    for held in profile.sets:
        if _contents(held) == _contents(dice):
            return with_changed_set(profile, held.name, put_away=False)
    name = next(each for each in numbered(dice.name) if not profile.set_named(each))
    # Forgetting a picture goes by its id, and must not reach into another set.
    examples = tuple(e.model_copy(update={"id": new_id()}) for e in dice.examples)
    return with_set(profile, dice.model_copy(update={"name": name, "examples": examples}))


def _contents(dice: DiceSet) -> object:
    return dice.kinds, dice.colors, [dict(example) | {"id": None} for example in dice.examples]


def _parse(content: bytes) -> DiceSet:
    if len(content) > MAX_DICE_FILE_BYTES:
        raise CalibrationError(
            f"A dice file has at most {MAX_DICE_FILE_BYTES >> 20} MB: choose one from My dice."
        )
    if content.count(b",") > MAX_VALUES:
        raise CalibrationError(
            f"A dice file holds at most {MAX_EXAMPLES:,} pictures and {MAX_VALUES:,} values: "
            "choose one that My dice exported."
        )
    try:
        # Unlike pydantic, `json` takes whatever encoding an editor saved the file in.
        fields = json.loads(content)
        if fields["format"] == "charmtray dice" and fields["version"] > VERSION:
            raise CalibrationError("That dice file is from a newer Charmtray: update this one.")
        return _DiceFile.model_validate_json(json.dumps(fields)).dice
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        raise CalibrationError(DAMAGED) from error
