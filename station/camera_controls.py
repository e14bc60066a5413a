"""The Camera screen's part of the station: choosing a camera, mirroring it, and the phone."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from hardware.phone import FrameLabel
from hardware.selection import PHONE
from rules.dice import Source
from station.station import Station
from station.worker import on_tray
from vision.roll import PicturedRoll

NOTICE = "camera"
SLOW = (
    "The phone sends few pictures, so throws may be missed. "
    "Add light, switch its battery saver off, or move it nearer the router."
)
LOW_BATTERY = "The phone's battery is low: plug it in."


class NotChosenError(Exception):
    """The phone is not the camera that is in use."""


class PhoneReport(BaseModel, frozen=True, extra="forbid"):
    """What a phone says of itself while it is the camera."""

    slow: bool
    low_battery: bool
    kept_awake: bool
    locked: tuple[Literal["focus", "exposure", "white balance"], ...] = Field(max_length=3)


class CameraChoiceState(BaseModel, frozen=True):
    chosen: str
    """The id of one of the `options`."""
    mirrored: bool | None
    """None for all but a live camera."""
    untried: bool
    """A real camera is in use, and none has ever seen a die."""
    phone: PhoneReport | None


class CameraControls:
    """Safe from any thread, and blocking."""

    def __init__(self, station: Station) -> None:
        self._station, self._choice, self.tray = station, station.camera.choice, station.tray
        self._report: PhoneReport | None = None
        self._opening_saw_dice = False
        self._choice.phone.on_fresh_start = self._phone_started_afresh
        station.camera.changed.add(lambda _: self._note_report(self._report))
        station.rolls.add(self._see_roll)
        self._note_report(None)

    def options(self) -> dict[str, str]:
        """The name of each camera that can be chosen, by its id."""
        return {id: device.name for id, device in self._choice.devices().items()}

    def choose(self, id: str) -> None:
        """Raises `CameraError`."""
        if id != self._choice.id:
            # Looking for cameras is slow, and a driver may hang, so the tray does not wait for it.
            self._change(partial(self._choice.choose, self._choice.offered(id)))

    def use_stream(self, address: Annotated[str, Field(max_length=500)]) -> None:
        """Raises `CameraError` if it is no address. Whether a camera is there shows later."""
        self._change(partial(self._choice.choose_stream, address))

    def mirror(self, on: bool) -> None:
        # Mirroring opens the source anew, which would play a video's rolls again.
        if self._choice.device.traits.live and on != self._choice.mirrored:
            self._change(partial(self._choice.mirror, on))

    def take_frame(self, label: FrameLabel, jpeg: bytes) -> None:
        """Raises `NotChosenError`, and as `PhoneFeed.offer` does."""
        self._require_phone()
        self._choice.phone.offer(label, jpeg)

    def take_report(self, report: PhoneReport) -> bool:
        """Whether the phone should lock its camera: over a bare tray, focus would be a guess."""
        self._require_phone()
        self._note_report(report)
        return self._opening_saw_dice

    def _require_phone(self) -> None:
        if self._choice.id != PHONE:
            raise NotChosenError("Another camera is in use now.")

    def _phone_started_afresh(self) -> None:
        self._opening_saw_dice = False
        if self._choice.id == PHONE:
            self._station.camera.reopen()

    @on_tray
    def _change(self, change: Callable[[], None]) -> None:
        change()
        self._station.camera.reopen()
        self._show()

    @on_tray
    def _note_report(self, report: PhoneReport | None) -> None:
        self._report = report if self._station.camera.status.state == "ok" else None
        self._show()

    def _see_roll(self, pictured: PicturedRoll) -> None:
        roll = pictured.roll
        if roll.source is Source.CAMERA and any(die.sure for die in roll.dice):
            self._opening_saw_dice = True
            self._choice.note_dice_seen()
            self._show()

    def _show(self) -> None:
        choice, report = self._choice, self._report
        state = CameraChoiceState(
            chosen=choice.id,
            mirrored=choice.mirrored if choice.device.traits.live else None,
            untried=choice.device.traits.live and not choice.remembered.has_seen_dice,
            phone=report,
        )
        self._station.show("camera", state)
        trouble = report and (LOW_BATTERY if report.low_battery else report.slow and SLOW)
        status = self._station.camera.status
        self._station.notify(NOTICE, trouble or (status.message if status.state == "ok" else None))
