"""What the journal and an exported campaign hold, apart from the objects that play uses.

The journal knows no game. What a game keeps is JSON to it, so the records of a game that is not
installed pass through whole. The lines of the log are `table.facts.Entry`.
"""

from typing import Any, Literal

from pydantic import Field

from rules.dice import Shape
from table.journal.patch import Json, Patch
from table.model import Model, Name, Serial, Token


class StoredCampaign(Model):
    name: Name
    game: str
    session: Serial
    last_id: Serial
    charms: Json
    sheets: dict[str, Json]
    """By game."""
    checks: dict[str, Json]
    """By id. Each names its `game`."""
    queue: tuple[Json, ...] = ()
    """Each has a `form`, which is a game's command."""
    waiting: tuple[Json, ...]
    chosen: dict[str, Json] = Field(default_factory=dict)
    """Sheets, by waiting throw."""
    spent_rolls: tuple[str, ...]
    corrected_rolls: dict[str, Json]
    throw_before_outcome: str | None
    dispute: Json | None

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class UndoStep(Model):
    """How to take back one thing that was done."""

    label: str
    patch: Patch
    entries: tuple[Serial, ...]


class CameraThrow(Model):
    roll: Token
    position: Serial
    face: Name | Literal[""]
    """Empty if it was not read."""
    color: Name
    clean: bool
    """Surely a die, lying flat, and with a face that is more than a guess."""
    shape: Shape = Shape.D6
