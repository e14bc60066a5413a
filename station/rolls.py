"""From what the camera or a photo showed to what the table takes."""

import hashlib
import secrets
from dataclasses import replace

from calibration.faces import grouped, same_face_as
from rules.dice import Doubt, Motion, Reading, Roll, Source
from table.errors import RefusedError
from table.limits import MAX_DICE, MAX_TRAY_DICE
from vision.examples import cut_out
from vision.seen import Image

ID_CHARACTERS = 16


def stamped(roll: Roll, source: Source, image: Image, retry_key: str | None = None) -> Roll:
    """The roll as the table takes it. The same key gives the same id."""
    seed = secrets.token_bytes() if retry_key is None else retry_key.encode(errors="replace")
    roll_id = hashlib.sha256(seed).hexdigest()[:ID_CHARACTERS]
    # No page shows a tray in which dice were only taken out or found lying.
    worth_a_picture = any(die.motion is not Motion.LYING for die in roll.dice)
    return replace(
        roll,
        dice=_with_designs(roll.dice, image),
        id=roll_id,
        source=source,
        picture_id=roll_id if worth_a_picture else None,
        picture_size=(image.shape[1], image.shape[0]),
    )


def check_count(roll: Roll) -> None:
    """Raises `RefusedError`. What may be no die is asked about, so it does not count here."""
    thrown = sum(die.motion is Motion.THROWN and Doubt.DIE not in die.doubts for die in roll.dice)
    if thrown > MAX_DICE:
        raise RefusedError(f"That is {thrown} dice, and a throw has at most {MAX_DICE}: use fewer.")
    if len(roll.dice) > MAX_TRAY_DICE:
        raise RefusedError(f"Over {MAX_TRAY_DICE} things there look like dice: take some away.")


def _with_designs(dice: tuple[Reading, ...], image: Image) -> tuple[Reading, ...]:
    """Marks the new symbols that look the same, so that players are asked about one."""
    arrived = (at for at, die in enumerate(dice) if die.motion is not Motion.LYING)
    new = [at for at in arrived if dice[at].may_be_new_symbol]
    if not 2 <= len(new) <= MAX_TRAY_DICE:
        return dice
    groups = grouped([cut_out(image, dice[at].square) for at in new], same_face_as)
    designs = {new[member]: design for design, group in enumerate(groups) for member in group}
    return tuple(replace(die, design=designs.get(at)) for at, die in enumerate(dice))
