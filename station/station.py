"""The running tray. One thread decides whose each throw is, and hands out finished snapshots."""

import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from calibration.calibrator import Calibrator
from calibration.lessons.lesson import Lesson
from calibration.measuring import camera_settings
from calibration.tray_setup import TraySetup
from hardware import damage
from hardware.source import CameraError, Frame, FrameSource
from rules.dice import Reading, Roll, Source
from station import memory, rolls
from station.activities import Activities
from station.camera import Camera, CameraStatus
from station.listeners import Listeners
from station.picture_notes import Picture
from station.pictures import FULL, Pictures, to_jpeg
from station.state import State, progress_of
from station.watching import Watching
from station.worker import Worker, on_tray
from table.errors import RefusedError, StorageError, TableError
from table.facts import Change
from table.table import Table
from vision.photo import decode_photo
from vision.profile import Tray
from vision.reader import Reader
from vision.roll import PicturedRoll
from vision.seen import Image

log = logging.getLogger(__name__)

Result = TypeVar("Result")

ROLL_LOST = "roll-lost"
PICTURES_LOST = "pictures-lost"
UNREAD = "The tray could not be read: throw again, or type the dice in."
TICK_S = 2.0


class Station:
    """Its public methods are safe from any thread, and block: never call one on an event loop.

    All that it holds is changed only on the tray's thread, which a part reaches by `run` or
    `post`. After each job there, `state` is made anew, and then the listeners are told.
    """

    def __init__(self, table: Table, camera: Camera, reader: Reader, data: Path) -> None:
        self.table, self.camera, self._data = table, camera, data
        self.pictures = Pictures(data / "pictures")
        self.calibrator = Calibrator(reader, data, simulated=camera.status.traits.simulated)
        self.state = State(boot=secrets.token_hex(8), table=table.view(), camera=camera.status)

        self.states: Listeners[State] = Listeners()
        self.changes: Listeners[Change] = Listeners()
        """Hears what the table has done, once `state` shows it."""
        self.rolls: Listeners[PicturedRoll] = Listeners()
        """Hears of each roll once the table has it on disk."""
        self.frames: Listeners[Frame] = Listeners()
        """Hears of the camera's frames, but for those that come while the tray is busy."""
        self.ticks: Listeners[None] = Listeners()
        """Hears every few seconds, so as to look at files that others may change."""

        self._moving = False
        self._parts: dict[str, object] = {}
        self._notices: dict[str, str | None] = {}
        self._passing: dict[str, object] = {}
        """The notices that go when play goes on, each with how far play had got."""
        self._untold: deque[Change] = deque()
        self._frame_waits = False
        self._locked_to: tuple[Tray | None, bool] = (None, False)
        self._live: tuple[Frame, bytes] | None = None
        self._watching = Watching(
            lambda *where: self.calibrator.readers.frames.read(*where),
            self._take_from_tray,
            partial(self.notify, ROLL_LOST, UNREAD, passing=True),
        )
        self.tray = Worker("tray", self._settle)
        self.run, self.post, self.catch_up = self.tray.run, self.tray.post, self.tray.catch_up
        self.chores = Worker("chores", self.tray.wake)
        """For slow work that play must not wait for. A job on the tray's thread may only post."""
        self._photos = Worker("photos", memory.give_back)
        # The table does not hear what becomes of the dice during one, and is then told afresh.
        self.activities = Activities(self.tray, self.calibrator, self._watching.start_afresh)

        table.on_change = self._table_changed
        camera.opened.add(self._camera_opened)
        camera.frames.add(self._watch)
        camera.changed.add(self._camera_changed)
        self.ticks.add(lambda _: self.chores.post(self._read_profiles))
        self.chores.post(self.pictures.check_newest)
        self._read_profiles()
        self.catch_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in (self._photos, self.chores, self.tray):
            worker.stop()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Enter this last and leave it first, so that no part misses a roll."""
        stopping = threading.Event()
        threading.Thread(target=self._tick, args=[stopping], name="ticks", daemon=True).start()
        self.camera.start()
        try:
            yield
        finally:
            stopping.set()
            self.camera.stop()
            self._watching.stop()
            self.catch_up()

    @on_tray
    def notify(self, about: str, sentence: str | None, *, passing: bool = False) -> None:
        """Put a notice on every page, or take it down with None. A `passing` one goes by itself
        when play goes on."""
        self._notices[about] = sentence
        if passing:
            self._passing[about] = progress_of(self.table.view())

    @on_tray
    def show(self, part: str, value: object) -> None:
        """Give every page a part's own state, or take it away with None."""
        self._parts[part] = value

    def take_photo(self, content: Callable[[], bytes], retry_key: str | None = None) -> State:
        """Count a photo as a throw, once for each key. Raises `PhotoError` and `TableError`."""

        def take(image: Image) -> State:
            dice = self.calibrator.readers.photos.read(image)
            if not dice:
                raise RefusedError("No dice were found in the photo: take it closer, from above.")
            # A photo has no before and after, so every die in it counts as thrown.
            roll = rolls.stamped(Roll(dice=tuple(dice)), Source.PHOTO, image, retry_key)
            self.run(self._play, PicturedRoll(roll, image), to_jpeg(image))
            return self.state

        return self.with_photo(content, take)

    def read_photo(self, content: Callable[[], bytes]) -> Sequence[Reading]:
        """The dice in a photo, which count for nothing. Raises `PhotoError`."""
        return self.with_photo(content, lambda image: self.calibrator.readers.photos.read(image))

    def with_photo(self, content: Callable[[], bytes], use: Callable[[Image], Result]) -> Result:
        """Photos wait their turn before they are even loaded, which bounds the memory."""
        memory.give_back()
        return self._photos.run(lambda: use(decode_photo(content())))

    def shown_pictures(self) -> Pictures:
        """The store, once it holds the picture of every roll that a page has heard of."""
        self.catch_up()
        return self.pictures

    def live_jpeg(self) -> bytes | None:
        """The newest frame, encoded once however many pages ask for it."""
        frame, live = self.camera.latest, self._live
        if frame is None:
            return None
        if live is None or live[0] is not frame:
            live = self._live = (frame, to_jpeg(frame.image))
        return live[1]

    # These run on other threads, and pass what they learn to the tray's.

    def _tick(self, stopping: threading.Event) -> None:
        while not stopping.wait(TICK_S):
            self.post(self.ticks.tell, None)

    def _read_profiles(self) -> None:
        """`charmtray teach` may change a profile while the server runs."""
        for file in self.calibrator.files.values():
            file.refresh()

    def _table_changed(self, change: Change) -> None:
        self._untold.append(change)
        self.tray.wake()

    def _camera_opened(self, source: FrameSource) -> None:
        self._watching.camera_opened(source)
        self._lock_camera(source, self.run(self._use_camera, source))

    def _lock_camera(self, source: FrameSource, tray: Tray | None) -> None:
        trouble = None
        try:
            if source is self.camera.source:
                source.restore(camera_settings(tray))
        except CameraError as error:
            trouble = str(error)
        self.notify("camera-settings", trouble)

    def _watch(self, frame: Frame) -> None:
        self._watching.see(frame)
        if not self._frame_waits:
            self._frame_waits = True
            self.post(self._see, self.camera.source, frame)

    def _take_from_tray(self, pictured: PicturedRoll, source: Source) -> None:
        roll = rolls.stamped(pictured.roll, source, pictured.image)
        self.run(self._hand_on, PicturedRoll(roll, pictured.image))

    # All that follows runs on the tray's thread.

    def _hand_on(self, pictured: PicturedRoll) -> None:
        self._moving = self._watching.watcher.moving
        if self.activities.running:
            self.activities.add_throw(pictured)
        else:
            try:
                self._play(pictured)
            except TableError as error:
                if pictured.roll.is_throw:
                    self.notify(ROLL_LOST, f"That throw was not counted. {error}", passing=True)

    def _play(self, pictured: PicturedRoll, jpeg: bytes | None = None) -> None:
        rolls.check_count(pictured.roll)
        view = self.table.take_roll(pictured.roll)
        # The pages are told first. One that asks for the picture meanwhile waits for this job.
        self._publish()
        if pictured.roll.picture_id:
            lost = "Pictures of rolls are not being kept: the disk is nearly full or read-only."
            note = Picture.of(pictured, view.campaign.id)
            kept = self.pictures.keep(note, jpeg or to_jpeg(pictured.image))
            self.notify(PICTURES_LOST, None if kept else lost)
        self.post(self.rolls.tell, pictured)

    def _use_camera(self, source: FrameSource) -> Tray | None:
        """Gives the set-up to lock it to, which the caller does before the first frame."""
        self.activities.keep_awake()
        self.calibrator.camera_opened(source)
        self._locked_to = self._wanted_lock()
        return self._locked_to[0]

    def _wanted_lock(self) -> tuple[Tray | None, bool]:
        """A set-up starts unlocked: settings from another light may show nothing under this one."""
        in_setup = isinstance(self.activities.running, TraySetup)
        return (None if in_setup else self.calibrator.current.profile.tray), in_setup

    @on_tray
    def _camera_changed(self, _: CameraStatus) -> None:
        self._moving = False
        self.notify("no-rest", None)

    def _see(self, source: FrameSource | None, frame: Frame) -> None:
        self._frame_waits = False
        if source is None or source is not self.camera.source:
            return
        moving, trouble = self._watching.watcher.moving, self._watching.watcher.trouble
        self._moving = moving
        self.notify("no-rest", trouble.value if trouble else None)
        self.activities.see_frame(source, frame, moving=moving)
        self.frames.tell(frame)

    def _settle(self) -> None:
        self._follow_calibration()
        self.show("recordings", self.pictures.count(FULL))
        for path, sentence in damage.take_reports(self._data).items():
            self.notify(f"damaged {path.name}", sentence, passing=True)
        self._publish()
        while self._untold:
            self.changes.tell(self._untold.popleft())
            self._publish()

    def _follow_calibration(self) -> None:
        calibrator, activity = self.calibrator, self.activities.running
        if calibrator.update(in_lesson=isinstance(activity, Lesson)):
            self._use_profiles()
        if self._locked_to != (wanted := self._wanted_lock()) and (source := self.camera.source):
            self._locked_to = wanted
            # After any measuring that is under way, which would lock the camera again.
            self.chores.post(self._lock_camera, source, wanted[0])
        if calibrator.fault not in (None, self._notices.get("profile")):
            log.warning(calibrator.fault)
        self.notify("profile", calibrator.fault)
        self.notify("calibration", activity.notice if activity else calibrator.drift)
        self.show("calibration", self.activities.view())

    def _use_profiles(self) -> None:
        readers, trouble = self.calibrator.readers, None
        self._watching.watch_only(readers.for_frames.tray)
        # So that the next throw need not wait for it.
        self.chores.post(lambda: readers.frames)
        try:
            self.table.use_vocabulary(readers.for_frames.vocabulary)
        except StorageError as error:
            trouble = f"The keypad lacks the latest taught faces until a restart. {error}"
        self.notify("vocabulary", trouble)

    def _publish(self) -> None:
        old, view = self.state, self.table.view()
        for about in [about for about, then in self._passing.items() if then != progress_of(view)]:
            del self._passing[about], self._notices[about]
        new = old.but(
            table=view,
            camera=self.camera.status,
            moving=self._moving,
            notices={about: text for about, text in self._notices.items() if text},
            parts={name: part for name, part in self._parts.items() if part is not None},
        )
        if view is not old.table or new != old:
            self.state = new.but(seq=old.seq + 1)
            self.states.tell(self.state)
