"""The running tray: frames become rolls, rolls go to the table, and listeners hear of it."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from hardware.source import Frame
from rules.dice import Reading, Roll, Source
from station import memory, rolls
from station.camera import Camera, CameraStatus
from station.listeners import Listeners
from station.pictures import Picture, Pictures, to_jpeg
from station.state import State
from station.watching import Watching
from table.errors import RefusedError, TableError
from table.table import Table
from table.views.models import View
from vision.photo import decode_photo
from vision.roll import PicturedRoll
from vision.seen import Image
from vision.watcher import ReadDice
from vision.watching.motion import Region

Value = TypeVar("Value")

ROLL_LOST = "roll-lost"
NO_REST = "no-rest"
PICTURES_LOST = "pictures-lost"
PICTURES_LEFT_OUT = "pictures-left-out"


class Station:
    """Safe from any thread, and blocking: never call it on an event loop.

    An optional part needs no change here. It listens to `rolls`, `camera.frames`, `camera.opened`
    or the table, calls `read_with` or `divert_rolls`, and speaks through `notify` and `show`.
    """

    def __init__(self, table: Table, camera: Camera, pictures: Pictures, read: ReadDice) -> None:
        self.table = table
        self.camera = camera
        self.pictures = pictures
        self.rolls: Listeners[PicturedRoll] = Listeners()
        """Hears of each roll once the table has it on disk."""

        self._read_frame = self._read_photo = read
        self._diversions: tuple[Callable[[PicturedRoll], bool], ...] = ()
        self._watching = Watching(
            lambda *where: self._read_frame(*where), self._take_from_tray, self._read_failed
        )
        self._one_photo = threading.Lock()
        self._live: tuple[Frame, bytes] | None = None
        # The table's listener takes this lock, so nothing that holds it may call the table.
        self._changing = threading.RLock()
        self._listeners: Listeners[State] = Listeners()
        view = table.view()
        self.state = State(view, camera.status, self._picture_in(view))

        table.listen(lambda _: self._table_changed())
        camera.opened.add(self._watching.camera_opened)
        camera.frames.add(self._watch)
        camera.changed.add(self._camera_changed)

    def __enter__(self) -> Self:
        self.camera.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.camera.stop()
        self._watching.stop()

    @property
    def is_reading(self) -> bool:
        """True even after it has stopped, if a frame or a read is slow or a driver has hung."""
        return self.camera.is_reading or self._watching.is_reading

    def listen(self, listener: Callable[[State], object]) -> None:
        """It hears the present state and each later one, in order. It must not call the table."""
        with self._changing:
            self._listeners.add(listener)
            listener(self.state)

    def notify(self, about: str, sentence: str | None) -> None:
        """Put a notice on every page until it is replaced, or taken down with None."""
        with self._changing:
            self._change(notices=_with(self.state.notices, about, sentence))

    def show(self, part: str, value: BaseModel | None) -> None:
        """Give every page a part's own state, or take it away with None."""
        with self._changing:
            self._change(parts=_with(self.state.parts, part, value))

    @property
    def moving(self) -> bool:
        return self.state.moving

    def read_with(self, frames: ReadDice, photos: ReadDice) -> None:
        """Photos have a reader of their own, since they are not of the tray that was set up."""
        self._read_frame, self._read_photo = frames, photos

    def divert_rolls(self, to: Callable[[PicturedRoll], bool]) -> None:
        """It sees the camera's rolls first. One for which it returns True is not played."""
        self._diversions += (to,)

    def watch_only(self, region: Region | None) -> None:
        """Ignore movement outside the region. Nothing that is now in the tray counts as thrown."""
        self._watching.watch_only(region)

    def take_photo(self, content: Callable[[], bytes], retry_key: str | None = None) -> State:
        """Count a photo as a throw, once for each key. Raises `PhotoError` and `TableError`."""
        with self.photo_turn():
            self._take_from_photo(decode_photo(content()), rolls.new_id(retry_key))
            return self.state

    def read_photo(self, content: Callable[[], bytes]) -> Sequence[Reading]:
        """The dice in a photo, which count for nothing. Raises `PhotoError`."""
        with self.photo_turn():
            return self._read_photo(decode_photo(content()))

    @contextmanager
    def photo_turn(self) -> Iterator[None]:
        """Photos wait their turn before they are even loaded, which bounds the memory."""
        with self._one_photo:
            memory.give_back()
            try:
                yield
            finally:
                memory.give_back()

    def pictures_added(self, notice: str | None) -> None:
        """Show the table's picture if it has just come, and a notice until play goes on."""
        view = self.table.view()
        picture = self._picture_in(view)
        with self._changing:
            if self.state.table is view:
                self._change(picture=picture)
            self.notify(PICTURES_LEFT_OUT, notice)

    def live_jpeg(self) -> bytes | None:
        """The newest frame, encoded once however many pages ask for it."""
        frame, live = self.camera.latest, self._live
        if frame is None:
            return None
        if live is None or live[0] is not frame:
            live = self._live = (frame, to_jpeg(frame.image))
        return live[1]

    def _camera_changed(self, status: CameraStatus) -> None:
        with self._changing:
            notices = _with(self.state.notices, NO_REST, None)
            self._change(camera=status, moving=False, notices=notices)

    def _watch(self, frame: Frame) -> None:
        self._watching.see(frame)
        watcher = self._watching.watcher
        trouble = watcher.trouble
        self.notify(NO_REST, trouble.value if trouble else None)
        self._change(moving=watcher.moving)

    def _read_failed(self) -> None:
        self.notify(ROLL_LOST, "The tray could not be read: throw again, or type the dice in.")

    def _take_from_tray(self, pictured: PicturedRoll, source: Source) -> None:
        if any(divert(pictured) for divert in self._diversions):
            return
        try:
            self._take(*pictured, rolls.new_id(), source)
        except TableError as error:
            if pictured.roll.is_throw:
                self.notify(ROLL_LOST, f"That throw was not counted. {error}")

    def _take_from_photo(self, image: Image, roll_id: str) -> None:
        dice = self._read_photo(image)
        if not dice:
            raise RefusedError("No dice were found in the photo: take it closer, from above.")
        # A photo has no before and after, so every die in it counts as thrown.
        self._take(Roll(dice=tuple(dice)), image, roll_id, Source.PHOTO)

    def _take(self, roll: Roll, image: Image, roll_id: str, source: Source) -> None:
        pictured = PicturedRoll(rolls.stamped(roll, roll_id, source, image), image)
        # The picture comes first, so that a page which hears of the roll can fetch it.
        if pictured.roll.picture_id and self.pictures.picture(roll_id) is None:
            kept = self.pictures.keep(Picture.of(pictured), to_jpeg(image))
            lost = "Pictures of rolls are not being kept: the disk is nearly full or read-only."
            self.notify(PICTURES_LOST, None if kept else lost)
        self.table.take_roll(pictured.roll)
        self.rolls.tell(pictured)

    def _table_changed(self) -> None:
        view = self.table.view()
        picture = self._picture_in(view)
        with self._changing:
            notices = _with(_with(self.state.notices, ROLL_LOST, None), PICTURES_LEFT_OUT, None)
            self._change(table=view, picture=picture, notices=notices)

    def _picture_in(self, view: View) -> Picture | None:
        return self.pictures.picture(view.picture_id) if view.picture_id else None

    def _change(self, **changes: Any) -> None:
        with self._changing:
            if any(getattr(self.state, name) != value for name, value in changes.items()):
                self.state = replace(self.state, number=self.state.number + 1, **changes)
                self._listeners.tell(self.state)


def _with(mapping: Mapping[str, Value], key: str, value: Value | None) -> dict[str, Value]:
    return {name: each for name, each in {**mapping, key: value}.items() if each is not None}
