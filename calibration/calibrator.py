"""Keeps the station reading with the right profile, and lets players change it."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from calibration.activity import NOTICES, Activity, ActivityName
from calibration.drift import Drift, DriftWatch
from calibration.errors import CalibrationError
from calibration.lessons.lesson import Lesson
from calibration.lessons.views import LessonView
from calibration.measuring import camera_settings
from calibration.my_dice import Looks, ProfileName, looks_of
from calibration.profile_file import ProfileFile
from calibration.station import StationLike
from calibration.teaching import Label, example_of, with_correction, without_examples
from calibration.tray_setup import TraySetup
from calibration.views import CalibrationState, TraySummary
from hardware.source import CameraError, Frame, FrameSource
from rules.dice import Vocabulary
from vision.profile import NEUTRAL, Bgr, Profile, ProfileError, Tray
from vision.reader import Reader
from vision.roll import PicturedRoll

log = logging.getLogger(__name__)

FILE_CHECK_S = 2.0


class _InUse(NamedTuple):
    """All that the station's readers are made from."""

    frames: Profile
    photos: Profile
    in_lesson: bool


class Calibrator:
    """Safe from any thread, and blocking. Slow work is done in order, on a thread of its own."""

    def __init__(
        self,
        station: StationLike,
        reader: Reader,
        data: Path,
        *,
        record_lesson: Callable[[Lesson], None],
        use_vocabulary: Callable[[Vocabulary], object],
        simulated: bool,
    ) -> None:
        self.station, self.reader = station, reader
        self.record_lesson = record_lesson
        """Hears of each lesson that is finished."""
        self._use_vocabulary = use_vocabulary
        self.own = ProfileFile(data / "profile.json")
        self.demo = ProfileFile(data / "demo-profile.json")
        self.files: dict[ProfileName, ProfileFile] = {"own": self.own, "demo": self.demo}
        self.current = self.demo if simulated else self.own
        """The one for the camera's frames. Photos are always of the table's own dice."""
        self.setup: TraySetup | None = None
        self.lesson: Lesson | None = None
        self._activity: Activity | None = None
        self._lock = threading.RLock()
        self._worker = ThreadPoolExecutor(1, "calibration")
        self._drift_watch: DriftWatch | None = None
        self._in_use: _InUse | None = None
        self._looks = Looks()
        self._revision = 0
        self._fault: str | None = None
        self._shape: tuple[int, ...] | None = None
        self._closing = threading.Event()
        self._file_watch = threading.Thread(target=self._watch_files, name="profiles", daemon=True)
        self.own.refresh()
        self.demo.refresh()
        self._apply()
        station.divert_rolls(self._divert)

    def __enter__(self) -> Self:
        self._file_watch.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._file_watch.join()
        self._worker.shutdown()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Whatever is changed inside takes effect, and is shown, at the end."""
        with self._lock:
            try:
                yield
            finally:
                self._apply()

    @contextmanager
    def tapped(self) -> Iterator[None]:
        """As `changing`, for what a player does. It keeps an activity from counting as idle."""
        with self.changing():
            if self._activity:
                self._activity.idle_since = None
            yield

    def later(self, work: Callable[[], object]) -> None:
        """Do this on the worker's thread, and then apply whatever it changed."""

        def run() -> None:
            try:
                work()
            except Exception:
                log.exception("Calibration failed; play goes on without that change.")
            with self._lock:
                self._apply()

        self._worker.submit(run)

    @property
    def running(self) -> ActivityName | None:
        activity = self._activity
        return activity.name if activity else None

    def run(self, name: ActivityName, screen: str | None = None) -> None:
        """Give the tray's throws to the set-up or the lesson, if there is one."""
        with self.tapped():
            if self.running != name and (self.setup if name == "setup" else self.lesson):
                if self.running:
                    self.pause(self.running)
                self._activity = Activity(name)
                if name == "setup":
                    self.later(self.restore_camera)
            if screen and self._activity and self._activity.name == name:
                self._activity.screens.add(screen)

    def leave(self, name: ActivityName, screen: str) -> None:
        with self.changing():
            if self._activity and self._activity.name == name:
                self._activity.screens.discard(screen)
                if not self._activity.screens:
                    self.pause(name)

    def pause(self, name: ActivityName) -> None:
        with self.changing():
            if self.running != name:
                return
            self._activity = None
            if name == "setup":
                # After any measuring that is under way, which would lock the camera again.
                self.later(self.restore_camera)
            elif self.lesson and self.lesson.is_blank:
                self.lesson = None
            # The table has not heard what became of the dice, and is told afresh.
            self._watch_only(self._tray_in_use)

    def restore_camera(self) -> None:
        """A set-up starts unlocked: settings from another light may show nothing under this one."""
        tray = None if self.running == "setup" else self.current.profile.tray
        if source := self.station.camera.source:
            try:
                source.restore(camera_settings(tray))
            except CameraError as error:
                self.station.notify("camera-settings", str(error))
            else:
                self.station.notify("camera-settings", None)

    def white_gains(self) -> Bgr:
        """Those that the camera's frames are being read with."""
        tray = self._tray_in_use
        return tray.white_gains if tray else NEUTRAL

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
        with self.tapped():
            self._shape = None
            self.current = self.demo if source.traits.simulated else self.own
            self.current.use_with(source.name, None)
            self.restore_camera()

    def see_frame(self, frame: Frame) -> None:
        if frame.image.shape != self._shape and (source := self.station.camera.source):
            with self.changing():
                self._shape = frame.image.shape
                self.current.use_with(source.name, self._shape)
                if self.setup and not self.setup.go_on_with(source, self._shape):
                    self.pause("setup")
                    self.setup = None
        if setup := self.setup:
            setup.see_frame(frame)
        if activity := self._activity:
            if activity.is_idle(frame.time):
                self.pause(activity.name)
        elif watch := self._drift_watch:
            before = watch.drift
            watch.feed(frame.image, frame.time)
            if watch.drift is not before:
                with self._lock:
                    self._apply()

    def learn_correction(
        self,
        file: ProfileFile,
        example_id: str,
        label: Label | None,
        crop: bytes | None,
        *,
        undone: bool,
    ) -> None:
        """Teach what now stands of a die. If nothing does, its example goes."""
        # An undo must not bring back an example that has been forgotten.
        known = any(example.id == example_id for example in file.profile.examples)
        teaches = known if undone else file.is_readable
        try:
            if label and crop and teaches:
                example = example_of(example_id, "correction", label, crop)
                file.change(lambda profile: with_correction(profile, example))
            elif file.is_readable:
                file.change(lambda profile: without_examples(profile, [example_id]))
        except (CalibrationError, ProfileError) as error:
            self.station.notify("profile-not-saved", str(error))
        else:
            self.station.notify("profile-not-saved", None)

    @property
    def _tray_in_use(self) -> Tray | None:
        return self._in_use.frames.tray if self._in_use else None

    def _watch_files(self) -> None:
        """`charmtray teach` may change a profile while the server runs."""
        while not self._closing.wait(FILE_CHECK_S):
            self.later(self._reload)

    def _reload(self) -> None:
        tray = self.current.profile.tray
        self.own.refresh()
        self.demo.refresh()
        if self.running != "setup" and tray != self.current.profile.tray:
            self.restore_camera()

    def _divert(self, pictured: PicturedRoll) -> bool:
        if self._activity is None:
            return False
        with self.changing():
            if self.lesson and self.running == "lesson":
                self.lesson.add_throw(self.current, pictured, self.white_gains())
        return True

    def _apply(self) -> None:
        profile, watch = self.current.profile, self._drift_watch
        if (watch and watch.tray) != profile.tray:
            watch = self._drift_watch = DriftWatch(profile.tray) if profile.tray else None
        drift = watch.drift if watch else None
        # Corners that no longer fit would leave dice out without a word.
        tray = None if drift is Drift.MOVED else profile.tray
        in_use = _InUse(
            frames=profile.model_copy(update={"tray": tray}),
            photos=self.own.profile.model_copy(update={"tray": None}),
            in_lesson=self.running == "lesson",
        )
        if in_use != self._in_use:
            self._use(in_use)

        fault = self.current.fault or self.own.fault
        if fault and fault != self._fault:
            log.warning(fault)
        self._fault = fault
        self.station.notify("profile", fault)
        self.station.notify("calibration", NOTICES[self.running] if self.running else drift)
        shown = CalibrationState(
            revision=self._revision,
            tray=TraySummary.of(profile.tray) if profile.tray else None,
            running=self.running,
            setup=self.setup.view() if self.setup else None,
            lesson=LessonView.of(self.lesson) if self.lesson else None,
            looks=self._looks,
        )
        self.station.show("calibration", shown)

    def _use(self, in_use: _InUse) -> None:
        earlier_tray, self._in_use = self._tray_in_use, in_use
        self._revision += 1
        self.station.read_with(
            frames=self.reader.fitted(in_use.frames, blanks=in_use.in_lesson).read,
            photos=self.reader.fitted(in_use.photos).read,
        )
        if earlier_tray != in_use.frames.tray:
            self._watch_only(in_use.frames.tray)
        sets = (each for profile in self.profiles_in_use().values() for each in profile.sets)
        taught = Profile(sets=tuple(sets))
        self._looks = looks_of(taught)
        self._use_vocabulary(taught.vocabulary)

    def _watch_only(self, tray: Tray | None) -> None:
        self.station.watch_only(tray.corners if tray else None)
