"""What is remembered of the tray and its dice from one rest to the next."""

import math
import secrets
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rules.dice import Doubt, Reading, Square
from vision.seen import Image
from vision.watching.alignment import USUAL_SIDE_SHARE, CameraMove
from vision.watching.floor import Floor
from vision.watching.reads import STILL_SIDES, TrayRead, close_up, looks_same
from vision.watching.thumbnail import Mask, Thumbnail

# With its center less than this many sides inside the picture, too little of a die shows.
IN_VIEW_SIDES = 0.15


@dataclass(frozen=True, eq=False)
class TrackedDie:
    id: str
    reading: Reading
    close_up: Image
    rest: Thumbnail
    """The tray when it was last read."""
    thrown_at: float
    out_of_view: bool = False
    """Whether the camera has been turned away from it."""

    @classmethod
    def of(
        cls, reading: Reading, now: TrayRead, die_id: str | None, thrown_at: float = -math.inf
    ) -> "TrackedDie":
        """The table remembers ids across restarts, so a new die's is random."""
        picture = close_up(now.image, reading.square)
        return cls(die_id or secrets.token_hex(8), reading, picture, now.thumbnail, thrown_at)

    @property
    def square(self) -> Square:
        return self.reading.square

    def lies_still(self, reading: Reading | None, image: Image) -> bool:
        """Whether it is as it was, given what the reader now sees in its place."""
        if reading:
            if reading.sure and self.reading.sure and reading.face != self.reading.face:
                return False
            if reading.square.distance_to(self.square) > STILL_SIDES * self.square.side:
                return False
        return looks_same(self.close_up, close_up(image, self.square))

    def after(self, move: CameraMove, before: TrayRead) -> "TrackedDie":
        """As the camera would see it now. `before` is the last rest, likewise moved."""
        square = move.square(self.square)
        height, width = before.image.shape[:2]
        left, top, right, bottom = square.box
        left, top = min(max(left, 0), width - 1), min(max(top, 0), height - 1)
        box = (left, top, min(max(right, left + 1), width), min(max(bottom, top + 1), height))
        out_of_view = square.sides_from_edge(before.image.shape) < IN_VIEW_SIDES
        pictured = self.rest.time == before.time and not out_of_view
        return replace(
            self,
            reading=replace(self.reading, square=square, box=box),
            close_up=close_up(before.image, square) if pictured else self.close_up,
            rest=move.thumbnail(self.rest, before.thumbnail),
            out_of_view=out_of_view,
        )


@dataclass(frozen=True)
class Memory:
    """The last rest that counted."""

    rest: TrayRead
    covered: Mask
    """What lay over the floor."""
    dice: Sequence[TrackedDie]
    taken: Mapping[TrackedDie, float | None]
    """When each one's place was seen bare. If never, it may lie under something unnoticed."""
    floor: Floor | None = None
    side: float | None = None
    """None until a die has shown how large dice are."""

    def typical_side(self, now: TrayRead) -> float:
        dice = [*now.dice, *(die.reading for die in self.dice)]
        sides = [die.square.side for die in dice if Doubt.DIE not in die.doubts]
        return statistics.median(sides or [self.side or USUAL_SIDE_SHARE * now.image.shape[1]])

    def after(self, move: CameraMove, now: TrayRead) -> "Memory":
        """As the camera would have seen it from where it is now."""
        image = move.picture(self.rest.image, now.image)
        rest = TrayRead(image, move.thumbnail(self.rest.thumbnail, now.thumbnail), [])
        places = [die.square for die in now.dice]
        return replace(
            self,
            rest=rest,
            dice=[die.after(move, rest) for die in self.dice],
            taken={die.after(move, rest): time for die, time in self.taken.items()},
            floor=self.floor and self.floor.after(move, now.thumbnail, places),
        )
