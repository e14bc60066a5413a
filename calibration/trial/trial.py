"""A trial: throws wait to be confirmed, and those that were give the verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from calibration.activity import Activity
from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.draft import Typed
from calibration.lessons.lesson import Lesson
from calibration.scene import Scene
from calibration.teaching import example_of, with_examples, without_examples
from calibration.trial.cures import Cure, cures_for, has_new_face
from calibration.trial.tally import Comparison, Tally, counted
from calibration.trial.throws import Status, TrialThrow
from rules.dice import Reading, Shape
from vision.examples import pixels_of
from vision.profile import DiceSet, Name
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

    def compare(self, throws: Iterable[TrialThrow], reader: Reader) -> None:
        """Slow, so for another thread. It reads each picture twice, so that nothing differs but
        what has been taught since."""
        before, after, read = [], [], 0
        try:
            for throw in throws:
                then, image = throw.scene.read_with, pixels_of(throw.scene.jpeg)
                now = then.model_copy(update={"sets": self.compared_with})
                if now.examples != then.examples:
                    before += [*throw.judged(reader.fitted(then).read(image))]
                    after += [*throw.judged(reader.fitted(now).read(image))]
                    read += 1
            held_out = counted(read, "throw", "throws")
            about = f"Before and after teaching, on {held_out} not used for it"
            comparison = Comparison.of(about, Tally.of(before), Tally.of(after))
            self.teaching = comparison if read else None
        finally:
            self.comparing = False


@dataclass(eq=False)
class Trial(Activity):
    name = "trial"
    notice = "Dice are being checked, so throws do not count. See “Check my dice” in the menu."
    ended = "That check has ended: see “Check my dice” in the menu."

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
    def scenes(self) -> list[Scene]:
        return [throw.scene for throw in (*self.confirmed, *self.waiting)]

    def add(self, scene: Scene, *, noticed: bool = True) -> None:
        if self.verdict:
            raise CalibrationError("This check has its verdict: tap “Check again” for a new one.")
        if len(self.scenes) >= MOST_THROWS:
            raise CalibrationError(f"A check holds {MOST_THROWS} throws, and takes no more.")
        if any(other.file is not scene.file for other in self.scenes):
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

    def shown(self, picture: str) -> TrialThrow:
        """The throw that the page asks about, which is the one that has waited longest."""
        if self.verdict or not self.waiting or self.waiting[0].scene.id != picture:
            raise OutdatedError("That throw has been dealt with: look, and tap again.")
        return self.waiting[0]

    def correct(
        self, picture: str, at: int, shape: Shape, face: Name | Typed, color: Name, status: Status
    ) -> None:
        self.shown(picture).correct(at, shape, face, color, status)

    def add_tapped(self, scene: Scene, _: Image, die: Reading) -> None:
        self.shown(scene.id).add_missed(die)

    def skip(self, picture: str) -> None:
        self.waiting.remove(self.shown(picture))

    def confirm(self, picture: str) -> None:
        """Call the throw's `study` first, or it gives no advice and teaches nothing."""
        throw = self.shown(picture)
        if unfinished := throw.unfinished():
            raise CalibrationError(unfinished)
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
        self.verdict = Verdict(tally, cures_for(self.confirmed), taught)
        self.trouble = None

    def concluded(self) -> Verdict:
        if not self.verdict:
            raise OutdatedError("That check has no verdict now: look, and tap again.")
        return self.verdict

    def go_on(self) -> None:
        """Add more throws to those of the verdict."""
        self.verdict, self.trouble = None, None

    def teach(self) -> None:
        """Teach the dice of half the throws, as if each had been corrected in play."""
        self.concluded()
        throws = self._for_teaching()
        examples = [
            example_of(f"{throw.scene.id}-{at}", "correction", throw.dice[at].label, crop)
            for throw in throws
            for at, crop in throw.crops.items()
        ]
        if not examples:
            raise CalibrationError(
                "These dice are too small or too blurred to learn from: "
                "bring the camera closer, and check again."
            )
        self.scenes[0].file.change(lambda profile: with_examples(profile, examples))
        self.learned += [example.id for example in examples]
        for throw in throws:
            throw.used_for_teaching = True

    def forget(self) -> None:
        """Take back what `teach` did."""
        if self.learned:
            self.scenes[0].file.change(lambda profile: without_examples(profile, self.learned))
            self.learned = []

    def lend_new_faces(self, lesson: Lesson) -> None:
        """Those in half the throws, unless the lesson is of another die already."""
        if not lesson.is_blank:
            return
        for throw in self._for_teaching():
            for at, crop in throw.crops.items():
                if has_new_face(throw, throw.dice[at]):
                    lesson.add_named(throw.scene.file, crop, throw.dice[at].truth)
                    throw.used_for_teaching = True

    def _for_teaching(self) -> list[TrialThrow]:
        """Every other throw, by their misses, so that each half gets its share of those."""
        worst_first = sorted(self.confirmed, key=lambda throw: -len(throw.misses))
        return worst_first[::2] if len(worst_first) > 1 else []

    def held_out(self) -> list[TrialThrow]:
        return [throw for throw in self.confirmed if not throw.used_for_teaching]
