"""A trial: throws wait to be confirmed, and those that were give the verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from calibration.errors import CalibrationError, OutdatedError
from calibration.scene import Scene
from calibration.trial.cures import Cure, cures_for
from calibration.trial.tally import Comparison, Tally, counted
from calibration.trial.throws import TrialThrow
from vision.profile import DiceSet
from vision.reader import Reader
from vision.seen import Image

WANTED_THROWS = 10
# Each is held in memory with its picture.
MOST_THROWS = 40


@dataclass
class Verdict:
    tally: Tally
    cures: list[Cure]
    compared_with: tuple[DiceSet, ...]
    """What had been taught when `teaching` was worked out."""
    teaching: Comparison | None = None
    comparing: bool = False


@dataclass(eq=False)
class Trial:
    earlier: Tally | None = None
    """That of the trial that this one repeats, after a cure."""
    waiting: list[TrialThrow] = field(default_factory=list)
    confirmed: list[TrialThrow] = field(default_factory=list)
    verdict: Verdict | None = None
    learned: list[str] = field(default_factory=list)
    """The ids of the examples that were made from its throws."""
    trouble: str | None = None
    """Why the last throw was not taken."""

    @property
    def throws(self) -> list[TrialThrow]:
        return [*self.confirmed, *self.waiting]

    def add(self, scene: Scene, *, noticed: bool = True) -> None:
        if self.verdict:
            raise CalibrationError("This check has its verdict: tap “Check again” for a new one.")
        if len(self.throws) >= MOST_THROWS:
            raise CalibrationError(f"A check holds {MOST_THROWS} throws, and takes no more.")
        if any(throw.scene.file is not scene.file for throw in self.throws):
            raise CalibrationError(
                "One check cannot hold both the demo tray's dice and real ones: "
                "end this one, and start another."
            )
        self.waiting.append(TrialThrow(scene, noticed))
        self.trouble = None

    def add_throw(self, scene: Scene) -> None:
        """From the camera, where nobody waits for an answer."""
        try:
            self.add(scene)
        except CalibrationError as error:
            self.trouble = f"A throw was left out. {error}"

    def shown(self, scene_id: str) -> TrialThrow:
        """The throw that the page asks about, which is the one that has waited longest."""
        if self.verdict or not self.waiting or self.waiting[0].scene.id != scene_id:
            raise OutdatedError("That throw has been dealt with: look, and tap again.")
        return self.waiting[0]

    def confirm(self, scene_id: str, advice: list[str]) -> None:
        throw = self.shown(scene_id)
        if unfinished := throw.unfinished():
            raise CalibrationError(unfinished)
        throw.advice = advice
        self.confirmed.append(self.waiting.pop(0))
        if len(self.confirmed) == WANTED_THROWS and not self.waiting:
            self.conclude()

    def take_back(self) -> TrialThrow:
        """The throw that was confirmed last waits again."""
        if self.verdict or not self.confirmed:
            raise OutdatedError("There is no throw to go back to: look, and tap again.")
        self.waiting.insert(0, self.confirmed.pop())
        return self.waiting[0]

    def conclude(self) -> None:
        if not self.confirmed:
            raise CalibrationError("Confirm a throw first.")
        tally = Tally.of(die for throw in self.confirmed for die in throw.counted.values())
        taught = self.confirmed[0].scene.read_with.sets
        self.verdict = Verdict(tally, list(cures_for(self.confirmed)), taught)
        self.trouble = None

    def for_teaching(self) -> list[TrialThrow]:
        """Every other throw, by their misses, so that each half gets its share of those."""
        worst_first = sorted(self.confirmed, key=lambda throw: -len(throw.misses))
        return worst_first[::2] if len(worst_first) > 1 else []

    def held_out(self) -> list[TrialThrow]:
        return [throw for throw in self.confirmed if not throw.used_for_teaching]


def compare(
    pictured: Iterable[tuple[TrialThrow, Image]], reader: Reader, sets: Sequence[DiceSet]
) -> Comparison | None:
    """Reads each picture twice, so that nothing differs but what has been taught since."""
    before, after, throws = [], [], 0
    for throw, image in pictured:
        then = throw.scene.read_with
        now = then.model_copy(update={"sets": sets})
        if now.examples != then.examples:
            before += [*throw.judged(reader.fitted(then).read(image))]
            after += [*throw.judged(reader.fitted(now).read(image))]
            throws += 1
    about = f"Before and after teaching, on {counted(throws, 'throw', 'throws')} not used for it"
    return Comparison.of(about, Tally.of(before), Tally.of(after)) if throws else None
