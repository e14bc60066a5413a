"""The tray's two profiles, and the readers that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from calibration.drift import Drift, DriftWatch
from calibration.my_dice import Looks, ProfileName, looks_of
from calibration.profile_file import ProfileFile
from calibration.scene import Scene
from calibration.trial.offer import Offer
from hardware.source import Frame, FrameSource
from rules.dice import Reading, Source
from vision.jpeg import encode_jpeg
from vision.profile import DiceSet, Profile
from vision.reader import Reader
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

    @cached_property
    def looks(self) -> Looks:
        return looks_of(self.for_frames)


class Calibrator:
    """Only one thread may change it. It starts nothing and calls nobody back."""

    def __init__(self, reader: Reader, data: Path, *, simulated: bool) -> None:
        self.own = ProfileFile(data / "profile.json")
        self.demo = ProfileFile(data / "demo-profile.json")
        self.files: dict[ProfileName, ProfileFile] = {"own": self.own, "demo": self.demo}
        self.current = self.demo if simulated else self.own
        """The one for the camera's frames. Photos are always of the table's own dice."""
        self.offer = Offer(data / "trial.json")
        self.readers = Readers(reader, Profile(), Profile(), in_lesson=False)
        self.revision = 0
        """Rises whenever `readers` changes."""
        self._drift_watch: DriftWatch | None = None

    @property
    def fault(self) -> str | None:
        return self.current.fault or self.own.fault

    @property
    def drift(self) -> Drift | None:
        return self._drift_watch.drift if self._drift_watch else None

    def file_for(self, source: Source) -> ProfileFile:
        return self.demo if source is Source.SIMULATED else self.own

    def profile_for(self, source: Source) -> Profile:
        """What a picture from there is now read with."""
        return self.readers.for_photos if source is Source.PHOTO else self.readers.for_frames

    def scene_of(self, source: Source, image: Image, dice: Sequence[Reading]) -> Scene:
        size, jpeg = (image.shape[1], image.shape[0]), encode_jpeg(image)
        return Scene(source, self.file_for(source), self.profile_for(source), jpeg, size, [*dice])

    def live_scene(self, frame: Image, dice: Sequence[Reading]) -> Scene:
        source = Source.SIMULATED if self.current is self.demo else Source.CAMERA
        return self.scene_of(source, frame, dice)

    def profiles_in_use(self) -> dict[ProfileName, Profile]:
        in_use = (self.own, self.current)
        return {name: file.profile for name, file in self.files.items() if file in in_use}

    def camera_opened(self, source: FrameSource) -> None:
        self.current = self.demo if source.traits.simulated else self.own
        self.current.use_with(source.name, None)

    def see_frame(self, source: FrameSource, frame: Frame, *, playing: bool) -> None:
        self.current.use_with(source.name, frame.image.shape)
        if playing and self._drift_watch:
            self._drift_watch.feed(frame.image, frame.time)

    def update(self, *, in_lesson: bool) -> bool:
        """Bring `readers` into line with the profiles. True if they changed."""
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
        if self.revision and readers == self.readers:
            return False
        self.readers = readers
        self.revision += 1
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
