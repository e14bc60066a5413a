"""From what the camera or a photo showed to what the table takes."""

import hashlib
import secrets
from collections.abc import Sequence

from rules.dice import Color, Face
from table import roll as table
from table.limits import MAX_TRAY_DICE
from vision.roll import Roll, Status, TrackedDie
from vision.seen import Image, SeenDie

ID_CHARACTERS = 16


def new_id(retry_key: str | None = None) -> str:
    """Safe in a file's name and an address. The same key gives the same id."""
    seed = secrets.token_bytes() if retry_key is None else retry_key.encode(errors="replace")
    return hashlib.sha256(seed).hexdigest()[:ID_CHARACTERS]


def photo_roll(image: Image, dice: Sequence[SeenDie]) -> Roll:
    """A photo has no before and after, so every die in it counts as thrown."""
    thrown = tuple(TrackedDie(position, Status.THROWN, die) for position, die in enumerate(dice))
    return Roll(time=0.0, dice=thrown, taken_out=(), image=image)


def worth_a_picture(roll: Roll) -> bool:
    """No page shows a tray in which dice were only taken out or found lying."""
    return any(die.status is not Status.LYING for die in roll.dice)


def for_table(roll: Roll, roll_id: str, source: table.Source, watcher_id: str | None) -> table.Roll:
    """A watcher's own numbers start again with each run, so its id goes in front of them."""
    height, width = roll.image.shape[:2]
    return table.Roll(
        id=roll_id,
        source=source,
        dice=tuple(
            table.RolledDie(
                face=Face(die.seen.face),
                color=Color(die.seen.color),
                tray_id=watcher_id and f"{watcher_id}-{die.id}",
                motion=table.Motion(die.status),
                confidence=die.seen.confidence,
                doubts=die.seen.doubts,
                runner_up_face=Face(face) if (face := die.seen.runner_up_face) else None,
                runner_up_color=Color(color) if (color := die.seen.runner_up_color) else None,
                box=die.seen.box,
            )
            for die in roll.dice[:MAX_TRAY_DICE]
        ),
        taken_out=tuple(f"{watcher_id}-{die_id}" for die_id in roll.taken_out),
        picture_id=roll_id if worth_a_picture(roll) else None,
        picture_size=(width, height),
    )
