"""Works the demo tray for the page, whenever it is the station's camera."""

from collections.abc import Callable

from pydantic import BaseModel

from hardware.demo import COLORS, FRAME_SIZE, KINDS, DemoError, DemoTray
from rules.dice import Shape
from station.station import Station


class DemoDieView(BaseModel, frozen=True):
    id: int
    face: str
    color: str
    shape: Shape
    x: float
    """A share of the picture's width, as `y` is of its height."""
    y: float


class DemoState(BaseModel, frozen=True):
    dice: list[DemoDieView]
    """What will lie in the tray once it has played all that it was asked to."""
    busy: bool
    kinds: dict[str, tuple[str, ...]]
    """The kinds of dice that it can throw, with their sides."""
    colors: tuple[str, ...]


class DemoControls:
    def __init__(self, station: Station) -> None:
        self._station = station
        station.frames.add(lambda _: self._show())
        station.camera.changed.add(lambda _: station.run(self._show))

    def drive(self, action: Callable[[DemoTray], object]) -> None:
        """Raises `DemoError`."""
        tray = self._station.camera.source
        if not isinstance(tray, DemoTray):
            raise DemoError("The demo tray is not in use: choose it under Camera, in the menu.")
        action(tray)
        self._station.run(self._show)

    def _show(self) -> None:
        tray = self._station.camera.source
        self._station.show("demo", _state_of(tray) if isinstance(tray, DemoTray) else None)


def _state_of(tray: DemoTray) -> DemoState:
    width, height = FRAME_SIZE
    dice = [
        DemoDieView(
            id=die.id,
            face=die.face,
            color=die.color,
            shape=Shape(die.shape),
            x=die.x / width,
            y=die.y / height,
        )
        for die in tray.dice
    ]
    return DemoState(dice=dice, busy=tray.busy, kinds=KINDS, colors=COLORS)
