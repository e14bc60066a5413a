"""One set of dice as a file of its own, to take to another tray."""

import itertools
import json
import secrets
from typing import Literal

from calibration.errors import CalibrationError
from calibration.teaching import with_changed_set, with_set
from vision.profile import MAX_NAME_LENGTH, DiceSet, Profile, Record

VERSION = 1
# More than a set with the most pictures takes.
MAX_DICE_FILE_BYTES = 16 * 1024 * 1024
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
    numbered = (f"{dice.name[: MAX_NAME_LENGTH - 5]} {number}" for number in itertools.count(2))
    name = next(n for n in itertools.chain([dice.name], numbered) if not profile.set_named(n))
    # Forgetting a picture goes by its id, and must not reach into another set.
    examples = tuple(e.model_copy(update={"id": secrets.token_hex(8)}) for e in dice.examples)
    return with_set(profile, dice.model_copy(update={"name": name, "examples": examples}))


def _contents(dice: DiceSet) -> object:
    return dice.kinds, dice.colors, [dict(example) | {"id": None} for example in dice.examples]


def _parse(content: bytes) -> DiceSet:
    if len(content) > MAX_DICE_FILE_BYTES:
        raise CalibrationError(
            f"A dice file has at most {MAX_DICE_FILE_BYTES >> 20} MB: choose one from My dice."
        )
    try:
        # Unlike pydantic, `json` takes whatever encoding an editor saved the file in.
        fields = json.loads(content)
        if fields["format"] == "charmtray dice" and fields["version"] > VERSION:
            raise CalibrationError("That dice file is from a newer Charmtray: update this one.")
        return _DiceFile.model_validate_json(json.dumps(fields)).dice
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        raise CalibrationError(DAMAGED) from error
