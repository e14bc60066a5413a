"""Keeps the station reading with the right profile, and lets players change it."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from calibration.activity import Activity
from calibration.drift import Drift, DriftWatch
from calibration.errors import CalibrationError
from calibration.measuring import camera_settings
from calibration.profile_file import ProfileFile
from calibration.station import Station
from calibration.teaching import Label, example_of, with_correction
from calibration.tray_setup import TraySetup
from calibration.views import CalibrationState, TraySummary
from hardware.source import CameraError, Frame, FrameSource
from vision.profile import NEUTRAL, Bgr, Profile, ProfileError, Tray
from vision.reader import Reader
from vision.roll import PicturedRoll

log = logging.getLogger(__name__)

AnyActivity = TypeVar("AnyActivity", bound=Activity)

# An activity whose tablet has gone to sleep must not swallow the evening's throws.
IDLE_S = 300.0
FILE_CHECK_S = 2.0


class Calibrator:
    """Safe from any thread, and blocking. Slow work is done in order, on a thread of its own."""

    def __init__(
        self,
        station: Station,
        reader: Reader,
        data: Path,
        record_lesson: Callable[[str, PicturedRoll, Mapping[str | None, Label]], None],
        *,
        simulated: bool,
    ) -> None:
        self.station, self.reader = station, reader
        self.record_lesson = record_lesson
        """Hears of each throw that a lesson confirms, with what was said of its dice."""
        self.own = ProfileFile(data / "profile.json")
        self.demo = ProfileFile(data / "demo-profile.json")
        self.current = self.demo if simulated else self.own
        """The one for the camera's frames. Photos are always of the table's own dice."""
        self.activity: Activity | None = None
        self._lock = threading.RLock()
        self._worker = ThreadPoolExecutor(1, "calibration")
        self._drift_watch: DriftWatch | None = None
        self._applied: tuple[Profile, Profile, Tray | None] | None = None
        self._revision = 0
        self._news: str | None = None
        self._shape: tuple[int, ...] | None = None
        self._now = self._tapped_at = self._files_checked_at = 0.0
        self._apply()
        station.divert_rolls(self._divert)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.shutdown()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Whatever is changed inside takes effect, and is shown, at the end."""
        with self._lock:
            try:
                yield
            finally:
                self._apply()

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

    def begin(self, activity: Activity) -> None:
        with self.changing():
            self.end()
            self.activity, self._tapped_at = activity, self._now

    @contextmanager
    def within(self, kind: type[AnyActivity]) -> Iterator[AnyActivity]:
        with self.changing():
            if not isinstance(self.activity, kind):
                raise CalibrationError("That has ended: start it again from the menu.")
            self._tapped_at = self._now
            yield self.activity

    def end(self) -> None:
        with self.changing():
            activity, self.activity = self.activity, None
            if isinstance(activity, TraySetup):
                # After any measuring that is under way, which would lock the camera again.
                self.later(self.restore_camera)
            if activity:
                # The table has not heard what became of the dice, and is told afresh.
                self._watch_only(self._applied and self._applied[2])

    def restore_camera(self) -> None:
        source = self.station.camera.source
        if source and not isinstance(self.activity, TraySetup):
            try:
                source.restore(camera_settings(self.current.profile.tray))
            except CameraError as error:
                self.station.notify("camera-settings", str(error))
            else:
                self.station.notify("camera-settings", None)

    def white_gains(self) -> Bgr:
        """Those that the camera's frames are being read with."""
        tray = self._applied and self._applied[2]
        return tray.white_gains if tray else NEUTRAL

    def camera_opened(self, source: FrameSource) -> None:
        with self.changing():
            self.activity, self._shape = None, None
            self.current = self.demo if source.traits.simulated else self.own
            self.current.use_with(source.name, None)
            self.restore_camera()

    def see_frame(self, frame: Frame) -> None:
        self._now = frame.time
        if frame.image.shape != self._shape:
            with self.changing():
                self._shape = frame.image.shape
                if source := self.station.camera.source:
                    self.current.use_with(source.name, self._shape)
        if activity := self.activity:
            activity.see_frame(frame)
            if frame.time - self._tapped_at > IDLE_S:
                self.end()
        elif watch := self._drift_watch:
            before = watch.drift
            watch.feed(frame.image, frame.time)
            if watch.drift is not before:
                with self._lock:
                    self._apply()
        if abs(frame.time - self._files_checked_at) >= FILE_CHECK_S:
            self._files_checked_at = frame.time
            if self.current.stale or self.own.stale:
                self.later(self._reload)

    def _reload(self) -> None:
        self.own.refresh()
        self.demo.refresh()
        self.restore_camera()

    def _divert(self, pictured: PicturedRoll) -> bool:
        if self.activity is None:
            return False
        with self.changing():
            if self.activity:
                self.activity.see_roll(pictured)
        return True

    def learn_correction(
        self,
        file: ProfileFile,
        example_id: str,
        word: Label | None,
        crop: bytes | None,
        *,
        undone: bool,
    ) -> None:
        """Teach what now stands of a die. If nothing does, its example goes."""
        # An undo must not bring back an example that has been forgotten.
        known = any(example.id == example_id for example in file.profile.examples)
        teaches = known if undone else not file.fault
        try:
            if word and crop and teaches:
                example = example_of(example_id, "correction", word, crop)
                file.change(lambda profile: with_correction(profile, example))
            else:
                file.withdraw(example_id)
        except (CalibrationError, ProfileError) as error:
            self.station.notify("profile-not-saved", str(error))
        else:
            self.station.notify("profile-not-saved", None)

    def _apply(self) -> None:
        station, profile, own = self.station, self.current.profile, self.own.profile
        watch = self._drift_watch
        if (watch and watch.tray) != profile.tray:
            watch = self._drift_watch = DriftWatch(profile.tray) if profile.tray else None
        drift = watch.drift if watch else None
        # Corners that no longer fit would leave dice out without a word.
        tray = None if drift is Drift.MOVED else profile.tray
        earlier, self._applied = self._applied, (profile, own, tray)
        if earlier != self._applied:
            self._revision += 1
            station.read_with(
                frames=self.reader.fitted(profile.model_copy(update={"tray": tray})).read,
                photos=self.reader.fitted(own.model_copy(update={"tray": None})).read,
            )
            if (earlier and earlier[2]) != tray:
                self._watch_only(tray)

        news = self.current.fault or self.own.fault
        if news and news != self._news:
            log.warning(news)
        self._news = news
        station.notify("profile", news)
        station.notify("calibration", self.activity.notice if self.activity else drift)
        shown = CalibrationState(
            revision=self._revision,
            tray=TraySummary.of(profile.tray) if profile.tray else None,
            activity=self.activity.view() if self.activity else None,
        )
        station.show("calibration", shown)

    def _watch_only(self, tray: Tray | None) -> None:
        self.station.watch_only(tray.corners if tray else None)
