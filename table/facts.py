"""What happened, as the journal keeps it and as listeners hear it. Facts are never recomputed."""

from dataclasses import dataclass
from typing import Literal

from rules.dice import Color, Face
from table.commands import CorrectionKind
from table.model import Model, Serial
from table.roll import Box, Source

Origin = Literal["read", "typed", "confirmed", "misread", "count_as"]
"""Where a die's value came from. `confirmed`: read with a doubt, and a player said it was right."""

EntryKind = Literal["outcome", "roll", "correction", "note"]
"""A settled check, a plain roll, a corrected die, and anything else that was done."""


class DieFact(Model):
    face: Face
    color: Color
    read_face: Face
    """As first read or typed."""
    read_color: Color
    origin: Origin
    source: Source
    rerolled_from: Face | None = None


class Correction(Model):
    """A player's word on one die. A `misread` that changes nothing confirms the reading."""

    kind: CorrectionKind
    roll_id: str
    index: Serial
    """The die's position in `Roll.dice`."""
    tray_id: str | None
    picture_id: str | None
    box: Box | None
    source: Source
    read_face: Face
    read_color: Color
    face: Face | None
    """None where the player said nothing of the face."""
    color: Color | None
    removed: bool = False
    """With `misread`: it was no die."""


class Entry(Model):
    """One line of a campaign's log."""

    id: Serial = 0
    """Rises in the order things happened, whatever the clock did."""
    campaign: Serial = 0
    time: float = 0.0
    """Seconds since 1970 by the wall clock. For show only."""
    kind: EntryKind
    session: Serial
    game: str
    text: str
    """The whole of it in a sentence or two. It holds players' own words."""
    character: str | None = None
    check: Serial | None = None
    title: str | None = None
    """An outcome's check, such as "Big & Strong, Climbing"."""
    verdict: str | None = None
    """An outcome's headline, such as "Charmed failure"."""
    success: bool | None = None
    dice: tuple[DieFact, ...] = ()
    source: Source | None = None
    picture_id: str | None = None
    correction: Correction | None = None
    replaces: Serial | None = None
    """The outcome that this entry corrects, cancels or reopens."""
    status: Literal["standing", "replaced", "undone"] = "standing"


@dataclass(frozen=True)
class Change:
    """What one command or roll did. Listeners hear of it once it is on disk, in order."""

    added: tuple[Entry, ...] = ()
    undone: tuple[Entry, ...] = ()
    restored: tuple[Entry, ...] = ()
    """Outcomes that stand again, because what replaced them was undone."""
