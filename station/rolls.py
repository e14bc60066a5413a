"""From what the camera or a photo showed to what the table takes."""

import hashlib
import secrets
from dataclasses import replace

from rules.dice import Motion, Roll, Source
from table.limits import MAX_TRAY_DICE
from vision.seen import Image

ID_CHARACTERS = 16


def new_id(retry_key: str | None = None) -> str:
    """Safe in a file's name and an address. The same key gives the same id."""
    seed = secrets.token_bytes() if retry_key is None else retry_key.encode(errors="replace")
    return hashlib.sha256(seed).hexdigest()[:ID_CHARACTERS]


def stamped(roll: Roll, roll_id: str, source: Source, image: Image) -> Roll:
    """The roll as the table takes it."""
    # No page shows a tray in which dice were only taken out or found lying.
    worth_a_picture = any(die.motion is not Motion.LYING for die in roll.dice)
    return replace(
        roll,
        dice=roll.dice[:MAX_TRAY_DICE],
        id=roll_id,
        source=source,
        picture_id=roll_id if worth_a_picture else None,
        picture_size=(image.shape[1], image.shape[0]),
    )
