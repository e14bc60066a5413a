"""Keeps the station reading with the right profile, and lets players change it."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from calibration.drift import Drift, DriftWatch
from calibration.setup import camera_settings
from calibration.teaching import example_of, with_correction
from hardware.source import CameraError, Frame, FrameSource
from station.fitting.flow import Flow
from station.fitting.recorder import Recorder, recording_of, words_in
from station.fitting.shelf import Shelf
from station.fitting.tray_setup import TraySetup, summary
from station.station import Station, TakenRoll
from table.errors import RefusedError
from table.facts import Change, Correction
from table.roll import Source
from vision.profile import NEUTRAL, Bgr, Profile, ProfileError, Tray
from vision.reader import Reader
from vision.roll import Roll

log = logging.getLogger(__name__)

AnyFlow = TypeVar("AnyFlow", bound=Flow)

# A flow whose tablet has gone to sleep must not swallow the evening's throws.
FLOW_IDLE_S = 300.0
FILE_CHECK_S = 2.0
RELEARNED = "The profile was taught to another model, so its pictures were learned again."


class Fitting:
    """Safe from any thread, and blocking. Slow work is done in order, on a thread of its own."""

    def __init__(self, station: Station, reader: Reader, data: Path) -> None:
        self.station, self.reader = station, reader
        self.own = Shelf(data / "profile.json", reader.recognizer.classifier)
        self.demo = Shelf(data / "demo-profile.json", reader.recognizer.classifier)
        self.shelf = self.demo if station.camera.status.kind == "demo" else self.own
        """The one for the camera's frames. Photos are always of the table's own dice."""
        self.recorder = Recorder(data / "fixtures", station.table)
        self.flow: Flow | None = None
        self._lock = threading.RLock()
        self._worker = ThreadPoolExecutor(1, "fitting")
        self._drift_watch: DriftWatch | None = None
        self._applied: tuple[Profile, Profile, Tray | None] | None = None
        self._revision = 0
        self._shape: tuple[int, ...] | None = None
        self._now = self._tapped_at = self._files_checked_at = 0.0
        self._apply()

        station.divert = self._divert
        station.camera.opened.add(self._camera_opened)
        station.camera.frames.add(self._see_frame)
        station.rolls.add(self._record)
        station.table.listen(self._table_changed)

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
                log.exception("Fitting the tray failed; play goes on without that change.")
            with self._lock:
                self._apply()

        self._worker.submit(run)

    def begin(self, flow: Flow) -> None:
        with self.changing():
            self.end()
            self.flow, self._tapped_at = flow, self._now

    @contextmanager
    def within(self, kind: type[AnyFlow]) -> Iterator[AnyFlow]:
        with self.changing():
            if not isinstance(self.flow, kind):
                raise RefusedError("That has ended: start it again from the menu.")
            self._tapped_at = self._now
            yield self.flow

    def end(self) -> None:
        with self.changing():
            flow, self.flow = self.flow, None
            if isinstance(flow, TraySetup):
                # After any measuring that is under way, which would lock the camera again.
                self.later(self.restore_camera)
            if flow:
                # The table has not heard what became of the dice, and is told afresh.
                self._watch_only(self._applied and self._applied[2])

    def restore_camera(self) -> None:
        source = self.station.camera.source
        if source and not isinstance(self.flow, TraySetup):
            try:
                source.restore(camera_settings(self.shelf.profile.tray))
            except CameraError as error:
                self.station.notify("camera-settings", str(error))
            else:
                self.station.notify("camera-settings", None)

    def white_gains(self) -> Bgr:
        """Those that the camera's frames are being read with."""
        tray = self._applied and self._applied[2]
        return tray.white_gains if tray else NEUTRAL

    def _camera_opened(self, source: FrameSource) -> None:
        with self.changing():
            self.flow, self._shape = None, None
            self.shelf = self.demo if source.kind == "demo" else self.own
            self.shelf.use_with(source.name, None)
            self.restore_camera()

    def _see_frame(self, frame: Frame) -> None:
        self._now = frame.time
        if frame.image.shape != self._shape:
            with self.changing():
                self._shape = frame.image.shape
                if source := self.station.camera.source:
                    self.shelf.use_with(source.name, self._shape)
        if flow := self.flow:
            flow.see_frame(frame)
            if frame.time - self._tapped_at > FLOW_IDLE_S:
                self.end()
        elif watch := self._drift_watch:
            before = watch.drift
            watch.feed(frame.image, frame.time)
            if watch.drift is not before:
                with self._lock:
                    self._apply()
        if abs(frame.time - self._files_checked_at) >= FILE_CHECK_S:
            self._files_checked_at = frame.time
            if self.shelf.stale or self.own.stale:
                self.later(self._reload)

    def _reload(self) -> None:
        self.own.refresh()
        self.demo.refresh()
        self.restore_camera()

    def _divert(self, roll: Roll) -> bool:
        if self.flow is None:
            return False
        with self.changing():
            if self.flow:
                self.flow.see_roll(roll)
        return True

    def _record(self, taken: TakenRoll) -> None:
        if taken.roll.is_throw:
            self.own.relearned = self.demo.relearned = False
            recording = recording_of(taken.id, taken.source, taken.roll)
            self.later(lambda: self.recorder.keep(*recording))

    def _table_changed(self, change: Change) -> None:
        for entry in (*change.added, *change.undone):
            said = entry.correction
            if said and said.kind == "misread" and said.source is not Source.TYPED:
                undone = entry in change.undone
                self.later(partial(self._learn_correction, entry.campaign, said, undone=undone))

    def _learn_correction(self, campaign: int, said: Correction, *, undone: bool) -> None:
        """Make the die's example agree with whatever corrections of it still stand."""
        shelf = self.demo if said.source is Source.SIMULATED else self.own
        key, example_id = (said.roll_id, said.index), f"{said.roll_id}-{said.index}"
        word = words_in(self.station.table, campaign, latest_only=True).get(key)
        # An undo must not bring back an example that has been forgotten.
        known = any(example.id == example_id for example in shelf.profile.examples)
        teaches = known if undone else not shelf.fault
        gains = NEUTRAL if said.source is Source.PHOTO else self.white_gains()
        crop = word and teaches and self.recorder.crop(key, gains)
        try:
            if word and crop:
                classifier = self.reader.recognizer.classifier
                example = example_of(example_id, "correction", word, crop, classifier)
                shelf.change(lambda profile: with_correction(profile, example))
            else:
                shelf.withdraw(example_id)
        except ProfileError as error:
            self.station.notify("profile-not-saved", str(error))
        else:
            self.station.notify("profile-not-saved", None)

    def _apply(self) -> None:
        station, profile, own = self.station, self.shelf.profile, self.own.profile
        watch = self._drift_watch
        if (watch and watch.tray) != profile.tray:
            watch = self._drift_watch = DriftWatch(profile.tray) if profile.tray else None
        drift = watch.drift if watch else None
        # Corners that no longer fit would leave dice out without a word.
        tray = None if drift is Drift.MOVED else profile.tray
        earlier, self._applied = self._applied, (profile, own, tray)
        if earlier != self._applied:
            self._revision += 1
            station.read_frame = self.reader.fitted(profile.model_copy(update={"tray": tray})).read
            station.read_photo = self.reader.fitted(own.model_copy(update={"tray": None})).read
            if (earlier and earlier[2]) != tray:
                self._watch_only(tray)

        relearned = RELEARNED if self.shelf.relearned else None
        news = self.shelf.fault or self.own.fault or relearned
        if news and news != station.state.notices.get("profile"):
            log.warning(news)
        station.notify("profile", news)
        station.notify("fitting", self.flow.notice if self.flow else drift)
        shown = {
            "revision": self._revision,
            "tray": profile.tray and summary(profile.tray),
            "recorded": self.recorder.count,
            "flow": self.flow and self.flow.to_json(),
        }
        station.show("fitting", shown)

    def _watch_only(self, tray: Tray | None) -> None:
        self.station.watch_only(tray.corners if tray else None)
