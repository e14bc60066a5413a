"""Which camera is in use: what `--camera` says, until the players choose another on the page."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from hardware import usb
from hardware.phone import PhoneFeed
from hardware.selection import (
    DEMO,
    GIVEN,
    NONE,
    PHONE,
    STREAM,
    Device,
    connected_devices,
    find_device,
    stream_device,
)
from hardware.small_file import SmallFile
from hardware.source import CameraError

FILE_NAME = "camera.json"
# Looking for a Pi camera restarts libcamera, which is too slow to do all the time.
LOOK_AGAIN_S = 3.0


class Remembered(BaseModel):
    version: Literal[1] = 1
    camera: str | None = Field(
        default=None, pattern=rf"^(pi|usb(:[0-9]{{1,3}})?|{PHONE}|{DEMO}|{NONE}|{STREAM})$"
    )
    """What `auto` now means."""
    stream: str = Field(default="", repr=False)
    """The address that was last typed on the page. It may hold a password."""
    mirrored: set[str] = set()
    has_seen_dice: bool = False


class CameraChoice:
    """A camera that fails is waited for and never replaced by the demo tray.

    Choices are remembered in the `data` folder, which a `trial` leaves as it is.
    Raises `CameraError` as `find_device` does. One thread may change it, and any may read.
    """

    def __init__(
        self, choice: str | Device, data: Path, *, mirror: bool = False, trial: bool = False
    ) -> None:
        self.phone = PhoneFeed()
        self._file = SmallFile(data / FILE_NAME, Remembered.model_validate_json)
        kept = self._file.peek() if trial else self._file.load("choose the camera again")
        self.remembered = kept or Remembered()
        is_automatic = isinstance(choice, str) and choice.strip().lower() == "auto"
        if is_automatic and self.remembered.camera:
            # One that this machine cannot have any more leaves the choice automatic.
            with suppress(CameraError):
                choice, is_automatic = self._find(self.remembered.camera), False
        self._first = self._find(choice) if isinstance(choice, str) else choice
        """The one in use until another is chosen. Only `found_better` replaces it."""
        self._chosen: Device | None = None
        self.standing_in = is_automatic and self._first.id == DEMO
        """Whether this is the demo tray only because no camera was found."""
        self._mirrors_first = mirror
        self._looked_at = time.monotonic()

    @property
    def device(self) -> Device:
        return self._chosen or self._first

    @property
    def id(self) -> str:
        """As in `devices`."""
        return _listed_id(self.device)

    @property
    def mirrored(self) -> bool:
        ordered = self._mirrors_first and self.id == _listed_id(self._first)
        wanted = ordered or self._mirror_key in self.remembered.mirrored
        return wanted and self.device.id not in (DEMO, NONE)

    def devices(self) -> dict[str, Device]:
        """All that the players can choose, by id. The one in use is there even while unplugged."""
        others = (STREAM, PHONE, DEMO, NONE) if self.remembered.stream else (PHONE, DEMO, NONE)
        found = {each.id: each for each in (*connected_devices(), *map(self._find, others))}
        # A video is not offered once it has been left, since its rolls would count again.
        kept = [self._first] if self._first.id == GIVEN and self._first.traits.reopens else []
        lacking = {_listed_id(each): each for each in (*kept, self.device)}
        return {id: each for id, each in lacking.items() if id not in found} | found

    def offered(self, id: str) -> Device:
        """Raises `CameraError` for an id that is not among the `devices`."""
        devices = self.devices()
        if id not in devices:
            raise CameraError("That camera is not connected any more; choose another.")
        # The only webcam is found again whatever number it comes back under.
        is_only_webcam = [each for each in devices if each.startswith("usb")] == [id]
        return self._find("usb") if is_only_webcam else devices[id]

    def choose(self, device: Device) -> None:
        self._remember(camera=None if device.id == GIVEN else device.id)
        self._chosen, self.standing_in = device, False

    def choose_stream(self, address: str) -> None:
        """Raises `CameraError` for what is no stream's address, such as a file's path."""
        device = stream_device(STREAM, address)
        self._remember(stream=address)
        self.choose(device)

    def mirror(self, on: bool) -> None:
        others = self.remembered.mirrored - {self._mirror_key}
        self._remember(mirrored=others | {self._mirror_key} if on else others)
        if self.id == _listed_id(self._first):
            self._mirrors_first = False

    def note_dice_seen(self) -> None:
        with suppress(OSError):
            self._remember(has_seen_dice=True)

    def found_better(self) -> bool:
        """Whether a camera has been plugged in for the demo tray to make way for."""
        # Elsewhere than on Linux, looking for a camera switches it on.
        if not (self.standing_in and usb.ON_LINUX):
            return False
        if time.monotonic() - self._looked_at < LOOK_AGAIN_S:
            return False
        self._looked_at = time.monotonic()
        found = find_device("auto")
        if found.id == DEMO or not self.standing_in:
            return False
        self._first, self.standing_in = found, False
        return True

    @property
    def _mirror_key(self) -> str:
        return self.device.name if self.device.id in (GIVEN, STREAM) else self.id

    def _find(self, choice: str) -> Device:
        if choice == STREAM and self.remembered.stream:
            return stream_device(STREAM, self.remembered.stream)
        return find_device(choice, phone=self.phone)

    def _remember(self, **changes: object) -> None:
        """Raises `OSError`, and then nothing has changed."""
        if (changed := self.remembered.model_copy(update=changes)) != self.remembered:
            self._file.write(changed)
            self.remembered = changed


def _listed_id(device: Device) -> str:
    """`usb` is whichever webcam comes first."""
    number = usb.first_number() if device.id == "usb" else None
    return device.id if number is None else f"usb:{number}"
