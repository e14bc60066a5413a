"""What is remembered of a die from one rest to the next."""

from dataclasses import dataclass, replace

from rules.dice import Reading, Square
from vision.seen import Image
from vision.watching.alignment import CameraMove
from vision.watching.reads import TrayRead, close_up, looks_same
from vision.watching.thumbnail import Thumbnail

# How far, in sides, camera shake and the detector's own scatter can shift a die that lies still.
STILL_SIDES = 0.3
# With its center less than this many sides inside the picture, too little of a die shows.
IN_VIEW_SIDES = 0.15


@dataclass(frozen=True)
class TrackedDie:
    id: str
    reading: Reading
    close_up: Image
    rest: Thumbnail
    """The tray when it was last read."""
    thrown_at: float
    out_of_view: bool = False
    """Whether the camera has been turned away from it."""

    @property
    def square(self) -> Square:
        return self.reading.square

    def lies_still(self, reading: Reading | None, image: Image) -> bool:
        """Whether it is as it was, given what the reader now sees in its place."""
        if reading:
            if reading.face != self.reading.face and reading.sure and self.reading.sure:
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
