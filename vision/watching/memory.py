"""What is remembered of the tray and its dice from one rest to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.dice import Reading, Square
from vision.seen import Image
from vision.watching.alignment import NO_MOVE, CameraMove, Landmarks, moves_between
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

    def read_again(self, reading: Reading, now: TrayRead) -> "TrackedDie":
        picture = close_up(now.image, reading.square)
        return replace(self, reading=reading, close_up=picture, rest=now.thumbnail)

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
class TakenDie:
    die: TrackedDie
    time: float
    seen_bare: bool
    """If not, it may be lying there still, under something that we failed to notice."""


@dataclass(frozen=True)
class Memory:
    """The last rest that counted."""

    rest: TrayRead
    covered: Mask
    """What lay over the floor."""
    dice: Sequence[TrackedDie] = ()
    taken: Sequence[TakenDie] = ()
    floor: Floor | None = None

    def seen_from(
        self, now: TrayRead, since: Sequence[Thumbnail], side: float
    ) -> tuple["Memory", list[Thumbnail], list[CameraMove]]:
        """This and the frames since, as the camera would have seen them from where it is now.

        Also gives how it had moved by each frame.
        """
        guesses = moves_between([die.reading for die in self.dice], now.dice)
        moves = Landmarks(self.rest.thumbnail, side).follow(since, guesses)
        move = moves[-1]
        frames = [
            frame if so_far == move else so_far.undone().then(move).thumbnail(frame, now.thumbnail)
            for frame, so_far in zip(since, moves, strict=True)
        ]
        if move == NO_MOVE:
            return self, frames, moves
        image = move.picture(self.rest.image, now.image)
        rest = TrayRead(image, move.thumbnail(self.rest.thumbnail, now.thumbnail), [])
        places = [die.square for die in now.dice]
        moved = replace(
            self,
            rest=rest,
            dice=[die.after(move, rest) for die in self.dice],
            taken=[replace(each, die=each.die.after(move, rest)) for each in self.taken],
            floor=self.floor and self.floor.after(move, now.thumbnail, places),
        )
        return moved, frames, moves
