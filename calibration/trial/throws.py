"""A trial's throws: what the tray read in each, beside what a person says was there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from calibration.advice import advise
from calibration.corners import propose_corners
from calibration.errors import CalibrationError, OutdatedError
from calibration.scene import SAME_DIE_SIDES, Scene
from calibration.teaching import Crop, Label, picture_of
from rules.dice import Die, Doubt, Motion, Reading, Shape, one_line
from vision.examples import pixels_of
from vision.pairing import nearest_first
from vision.tray import outline

Outcome = Literal["right", "asked", "wrong"]
Status = Literal["die", "no die", "left out"]
"""A die is left out when nobody can say what it shows."""


@dataclass(frozen=True)
class TrialDie:
    read: Reading | None
    """None if the tray missed it."""
    truth: Die
    """Until a person says otherwise, what was read."""
    status: Status = "die"

    @property
    def counts(self) -> bool:
        """Not so a tap that was taken back."""
        return self.status == "die" or (self.status == "no die" and self.read is not None)

    @property
    def faults(self) -> set[Doubt]:
        """What was misread, each as the doubt that would have made the tray ask about it."""
        read, truth = self.read, self.truth
        if read is None or self.status == "no die":
            return {Doubt.DIE}
        wrong = {
            Doubt.FACE: (read.shape, read.face) != (truth.shape, truth.face),
            Doubt.COLOR: read.color != truth.color,
        }
        return {doubt for doubt, is_wrong in wrong.items() if is_wrong}

    @property
    def doubts(self) -> set[Doubt]:
        """Play asks for the face of a new symbol too, and of a cocked die."""
        if self.read is None:
            return set()
        asks_face = self.read.unconfirmed or Doubt.COCKED in self.read.doubts
        return {*self.read.doubts, *[Doubt.FACE] * asks_face}

    @property
    def outcome(self) -> Outcome:
        """A question about one thing does not excuse a mistake in another."""
        if self.status == "no die":
            return "asked" if self.doubts else "wrong"
        if self.read is None or self.faults - self.doubts:
            return "wrong"
        return "asked" if self.doubts or self.read.motion is Motion.UNCLEAR else "right"

    @property
    def label(self) -> Label:
        truth = self.truth
        kind = truth.kind.name if truth.kind else None
        return Label(truth.face or None, truth.color, self.status != "no die", kind, truth.shape)


@dataclass(eq=False)
class TrialThrow:
    scene: Scene
    noticed: bool = True
    """False if a person had to tell the tray that dice were thrown."""
    dice: dict[int, TrialDie] = field(init=False)
    """By position in the scene. Those that only lay there have been judged before."""
    advice: list[str] = field(default_factory=list)
    """What the set-up would say of its picture, if it has misses."""
    crops: dict[int, Crop] = field(default_factory=dict)
    """Of the dice that count and can be learned from."""
    used_for_teaching: bool = False

    def __post_init__(self) -> None:
        thrown = (each for each in enumerate(self.scene.dice) if each[1].motion is not Motion.LYING)
        self.dice = {at: TrialDie(die, die.die) for at, die in thrown}

    @property
    def counted(self) -> dict[int, TrialDie]:
        return {at: die for at, die in self.dice.items() if die.counts}

    @property
    def misses(self) -> dict[int, TrialDie]:
        return {at: die for at, die in self.counted.items() if die.outcome != "right"}

    @property
    def labels(self) -> dict[int, Label]:
        return {at: die.label for at, die in self.dice.items() if die.status != "left out"}

    def unfinished(self) -> str | None:
        """The next thing to do before it can be confirmed."""
        if any(die.status == "die" and not die.truth.face for die in self.dice.values()):
            return "Tap each die that has a question mark, and say what it shows."
        return None if self.counted else "Tap “A die was missed”, or skip this throw."

    def correct(self, at: int, shape: Shape, face: str, color: str, status: Status) -> None:
        """A d6 may show a face that was never taught, by any name."""
        if at not in self.dice:
            raise OutdatedError("That die is not in this throw: look, and tap again.")
        known = self.scene.read_with.vocabulary
        face, color = _named(face, known.faces), _named(color, [*known.colors])
        if not color or (face and shape is not Shape.D6 and face not in shape.faces):
            raise CalibrationError(f"No {shape} has that face and color: choose from the keys.")
        old = self.dice[at]
        kind = old.truth.kind if shape is Shape.D6 else None
        truth = known.turned(Die(face, color, kind, shape), face)
        self.dice[at] = replace(old, truth=truth, status=status)

    def add_missed(self, die: Reading) -> None:
        at = self.scene.position_of(die)
        if at in self.counted:
            raise CalibrationError("That die is in the list already: tap one that was missed.")
        self.dice[at] = TrialDie(None, Die("", die.color, shape=die.shape))

    def study(self) -> None:
        """Works out `advice` and `crops`, once people have had their say."""
        image, tray = pixels_of(self.scene.jpeg), self.scene.read_with.tray
        self.advice, self.crops = [], {}
        if self.misses:
            floor = outline(tray.corners if tray else propose_corners(image), image.shape)
            real = (at for at, die in self.dice.items() if die.status == "die")
            self.advice = advise(image, (), floor, [self.scene.dice[at].square for at in real])
        for at in self.counted:
            with suppress(CalibrationError):
                self.crops[at] = picture_of(image, self.scene.dice[at].square, tray)

    def judged(self, readings: Sequence[Reading]) -> Iterator[TrialDie]:
        """Its dice, had the picture been read so."""
        apart = {
            (at, other): sides
            for at, die in enumerate(self.scene.dice)
            for other, reading in enumerate(readings)
            if (sides := die.square.sides_apart(reading.square)) < SAME_DIE_SIDES
        }
        partners = nearest_first(apart)
        for at, die in self.dice.items():
            again = replace(die, read=readings[partners[at]] if at in partners else None)
            if again.counts:
                yield again
        for other, reading in enumerate(readings):
            if other not in partners.values():
                yield TrialDie(reading, reading.die, "no die")


def _named(typed: str, known: Sequence[str]) -> str:
    """Spelled as a lesson would."""
    return typed if typed in known else one_line(typed).lower()
