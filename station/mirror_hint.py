"""Notices a mirrored picture, in which the numerals 2 and 5 are surely taken for each other.

Pips read the same in a mirror, but most other numerals become unsure or pass for symbols.
"""

from collections import deque
from collections.abc import Callable, Sequence

from hardware.mirror import flipped
from hardware.source import Image
from rules.dice import NUMBERS, Doubt, Reading

REMEMBERED_DICE = 24
# So many more dice, and so many times as many, must be plain numbers when flipped.
# A doubtful die often reads better at a second try, which alone must not be enough.
FEWEST_GAINED = 4
FAR_BETTER = 1.5


class MirrorHint:
    def __init__(self, read: Callable[[Image], Sequence[Reading]]) -> None:
        self._read = read
        self._dice: deque[tuple[bool, bool]] = deque(maxlen=REMEMBERED_DICE)
        """Whether each of the latest dice was a plain number: as it was seen, and flipped."""

    @property
    def looks_mirrored(self) -> bool:
        as_seen, when_flipped = (sum(die[way] for die in self._dice) for way in (0, 1))
        return when_flipped - as_seen >= FEWEST_GAINED and when_flipped >= FAR_BETTER * as_seen

    def see(self, thrown: Sequence[Reading], image: Image) -> None:
        """Takes as long as a read, unless all the dice are plain numbers already."""
        if all(map(_is_plain_number, thrown)):
            self._dice.extend([(True, True)] * len(thrown))
            return
        width = image.shape[1]
        boxes = [die.box for die in self._read(flipped(image)) if _is_plain_number(die) and die.box]
        for die in thrown:
            x, y = width - die.square.x, die.square.y
            found = any(
                left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes
            )
            self._dice.append((_is_plain_number(die), found))


def _is_plain_number(die: Reading) -> bool:
    return die.face in NUMBERS and not {Doubt.FACE, Doubt.DIE} & set(die.doubts)
