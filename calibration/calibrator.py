"""The tray's two profiles, the activities in hand, and the readers that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from calibration.drift import Drift, DriftWatch
from calibration.lessons.lesson import Lesson
from calibration.lessons.stored import StoredLesson
from calibration.lessons.views import LessonView
from calibration.my_dice import Looks, ProfileName, looks_of
from calibration.profile_file import ProfileFile
from calibration.scene import Scene
from calibration.tray_setup import TraySetup
from calibration.trial.offer import Offer
from calibration.trial.trial import Trial
from calibration.trial.views import TrialView
from calibration.views import ActivityName, CalibrationState, TraySummary
from hardware.small_file import SmallFile
from hardware.source import Frame, FrameSource
from rules.dice import UNTAUGHT, Reading, Source
from vision.jpeg import encode_jpeg
from vision.profile import DiceSet, Profile
from vision.reader import Reader
from vision.roll import PicturedRoll
from vision.seen import Image


@dataclass(frozen=True)
class Readers:
    """Fitting a reader to many pictures is slow, so it is left to whoever first needs it."""

    plain: Reader
    for_frames: Profile
    for_photos: Profile
    in_lesson: bool

    @cached_property
    def frames(self) -> Reader:
        return self.plain.fitted(self.for_frames, blanks=self.in_lesson)

    @cached_property
    def photos(self) -> Reader:
        return self.plain.fitted(self.for_photos)


class Calibrator:
    """Only one thread may change it. It starts nothing and calls nobody back."""

    def __init__(self, reader: Reader, data: Path, *, simulated: bool) -> None:
        self.own = ProfileFile(data / "profile.json")
        self.demo = ProfileFile(data / "demo-profile.json")
        self.files: dict[ProfileName, ProfileFile] = {"own": self.own, "demo": self.demo}
        self.current = self.demo if simulated else self.own
        """The one for the camera's frames. Photos are always of the table's own dice."""
        self.setup: TraySetup | None = None
        self.lesson_file = SmallFile(data / "lesson.json", StoredLesson.model_validate_json)
        self.lesson: Lesson | None = None
        if stored := self.lesson_file.load("the unfinished lesson is lost"):
            self.lesson = Lesson(self.files[stored.profile], stored.draft, stored.edits)
        self.trial: Trial | None = None
        self.offer = Offer(data / "trial.json")
        self.readers = Readers(reader, Profile(), Profile(), in_lesson=False)
        self.vocabulary = UNTAUGHT
        self._looks = Looks()
        self._revision = 0
        self._drift_watch: DriftWatch | None = None
        self._shape: tuple[int, ...] | None = None

    @property
    def fault(self) -> str | None:
        return self.current.fault or self.own.fault

    @property
    def drift(self) -> Drift | None:
        return self._drift_watch.drift if self._drift_watch else None

    def has(self, activity: ActivityName) -> bool:
        return bool({"setup": self.setup, "lesson": self.lesson, "trial": self.trial}[activity])

    def file_for(self, source: Source) -> ProfileFile:
        return self.demo if source is Source.SIMULATED else self.own

    def profile_for(self, source: Source) -> Profile:
        """What a picture from there is now read with."""
        return self.readers.for_photos if source is Source.PHOTO else self.readers.for_frames

    def scene_of(self, source: Source, image: Image, dice: Sequence[Reading]) -> Scene:
        size, jpeg = (image.shape[1], image.shape[0]), encode_jpeg(image)
        return Scene(source, self.file_for(source), self.profile_for(source), jpeg, size, [*dice])

    def add_throw(self, activity: ActivityName, pictured: PicturedRoll) -> None:
        roll, image = pictured
        if activity == "lesson" and self.lesson:
            self.lesson.add_throw(self.scene_of(roll.source, image, roll.dice), image)
        elif activity == "trial" and self.trial and roll.is_throw:
            self.trial.add_throw(self.scene_of(roll.source, image, roll.dice))

    def profiles_in_use(self) -> dict[ProfileName, Profile]:
        in_use = (self.own, self.current)
        return {name: file.profile for name, file in self.files.items() if file in in_use}

    def crop(self, picture_id: str) -> bytes | None:
        """A taught picture, or one of the lesson's."""
        sets = (each for file in self.files.values() for each in file.profile.sets)
        crops = {example.id: example.crop for each in sets for example in each.examples}
        if lesson := self.lesson:
            crops |= {picture.id: picture.crop for picture in lesson.draft.pictures}
        return crops.get(picture_id)

    def camera_opened(self, source: FrameSource) -> None:
        self._shape = None
        self.current = self.demo if source.traits.simulated else self.own
        self.current.use_with(source.name, None)

    def see_frame(self, source: FrameSource, frame: Frame, *, moving: bool, playing: bool) -> None:
        if frame.image.shape != self._shape:
            self._shape = frame.image.shape
            self.current.use_with(source.name, self._shape)
            if self.setup and not self.setup.go_on_with(source, self._shape):
                self.setup = None
        if self.setup:
            self.setup.see_frame(frame.image, moving=moving)
        if playing and self._drift_watch:
            self._drift_watch.feed(frame.image, frame.time)

    def update(self, *, in_lesson: bool) -> bool:
        """Bring `readers` and `vocabulary` into line with the profiles. True if they changed."""
        profile, watch = self.current.profile, self._drift_watch
        if (watch and watch.tray) != profile.tray:
            self._drift_watch = DriftWatch(profile.tray) if profile.tray else None
        # Corners that no longer fit would leave dice out without a word.
        tray = None if self.drift is Drift.MOVED else profile.tray
        readers = Readers(
            self.readers.plain,
            for_frames=Profile.model_construct(tray=tray, sets=self._sets_for_frames()),
            for_photos=self.own.profile.model_copy(update={"tray": None}),
            in_lesson=in_lesson,
        )
        if self._revision and readers == self.readers:
            return False
        taught = readers.for_frames
        self.readers, self.vocabulary, self._looks = readers, taught.vocabulary, looks_of(taught)
        self._revision += 1
        return True

    def _sets_for_frames(self) -> tuple[DiceSet, ...]:
        """The demo tray is read with the table's own sets too, so that an import shows there."""
        own = self.own.profile.sets
        if self.current is self.own:
            return own
        # A correction on the demo tray may be of one of their dice.
        kinds = tuple(kind for dice in self.own.profile.sets_in_use for kind in dice.kinds)
        demo = self.demo.profile.sets
        return (*own, *(dice.model_copy(update={"kinds": (*dice.kinds, *kinds)}) for dice in demo))

    def view(self, running: ActivityName | None) -> CalibrationState:
        tray = self.current.profile.tray
        return CalibrationState(
            revision=self._revision,
            tray=TraySummary.of(tray) if tray else None,
            running=running,
            setup=self.setup.view() if self.setup else None,
            lesson=LessonView.of(self.lesson) if self.lesson else None,
            trial=TrialView.of(self.trial) if self.trial else None,
            offers_trial=self.offer.is_open and self.current is self.own,
            looks=self._looks,
        )
