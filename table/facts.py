"""What happened, as the journal keeps it and as listeners hear it. Facts are never recomputed."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from rules.dice import Box, Die, Doubt, Kind, Shape, Source
from table.commands import CorrectionKind
from table.model import Model, Serial

Origin = Literal["read", "typed", "confirmed", "misread", "count_as"]
"""Where a die's value came from. `confirmed`: read with a doubt, and a player said it was right."""

Role = Literal["plain", "hit", "miss", "charm", "lost", "waiting", "ignored"]
"""What a die does in a check. `lost`: it is set aside. `waiting`: it is being asked about."""

EntryKind = Literal["outcome", "roll", "correction", "note"]
"""A settled check, a plain roll, a corrected die, and anything else that was done."""

Status = Literal["standing", "replaced", "cancelled", "undone"]


class DieFact(Model):
    id: str | None = None
    """The first release kept none."""
    face: str
    color: str
    kind: Kind | None = None
    """The one that it was counted by. None for a symbol whose number nobody has given."""
    doubts: tuple[Doubt, ...] = ()
    """Those that nobody has answered."""
    read_face: str
    """As first read or typed."""
    read_color: str
    origin: Origin
    source: Source
    rerolled_from: str | None = None
    step: str | None = None
    """Which throw it is of, such as "Wound", in a roll whose throws call for throws."""
    shape: Shape = Shape.D6
    read_shape: Shape = Shape.D6

    @property
    def die(self) -> Die:
        return Die(self.face, self.color, self.kind, self.shape)

    @property
    def as_read(self) -> Die:
        return Die(self.read_face, self.read_color, shape=self.read_shape)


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
    read_face: str
    read_color: str
    face: str | None
    """None where the player said nothing of the face."""
    color: str | None
    die_kind: Kind | None = None
    """The kind of die that it is, where that is known."""
    shape: Shape = Shape.D6
    """Its shape, after this correction."""
    removed: bool = False
    """With `misread`: it was no die."""
    other_throws: tuple[str, ...] = ()
    """The same die's id before its reroll, or after one that was ruled out."""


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
    """By the name of the time."""
    character_id: Serial | None = None
    check: Serial | None = None
    title: str | None = None
    """An outcome's check, such as "Big & Strong, Climbing"."""
    verdict: str | None = None
    """An outcome's headline, such as "Charmed failure"."""
    details: tuple[str, ...] = ()
    """What follows the headline, such as "+2 charm points"."""
    success: bool | None = None
    is_contest: bool = True
    """False where `success` is the same for any dice, as when a rule only adds them up."""
    minds_color: bool = False
    outcome: str | None = None
    """With `tallies`, what a roll rule calls an outcome, such as "critical"."""
    tallies: dict[str, bool | int] = Field(default_factory=dict)
    dice: tuple[DieFact, ...] = ()
    settled: bool = True
    """False for a plain roll with a die in doubt."""
    source: Source | None = None
    picture_id: str | None = None
    correction: Correction | None = None
    replaces: Serial | None = None
    """The outcome or plain roll that this entry corrects, cancels or reopens."""
    status: Status = "standing"
    warning: bool = False
    """Nobody asked for this, so the page points it out."""

    @property
    def character_key(self) -> str | None:
        """The same through every renaming. A player who has no sheet is known by name."""
        if self.character_id is not None:
            return sheet_key(self.character_id)
        return self.character and f"name {self.character}"


def sheet_key(character_id: int) -> str:
    return f"id {character_id}"


@dataclass(frozen=True)
class Change:
    """What one command or roll did. Listeners hear of it once it is on disk."""

    added: tuple[Entry, ...] = ()
    undone: tuple[Entry, ...] = ()
    restored: tuple[Entry, ...] = ()
    """Outcomes that stand again, because what replaced them was undone."""
    deleted_rolls: set[str] | None = None
    """If a campaign was deleted: the ids of the rolls that it spoke of."""
