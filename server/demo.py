"""The demo tray's controls as commands. Each returns at once; its roll arrives like any other."""

from collections.abc import Callable
from functools import partial, wraps

from hardware.demo import DemoError, DemoTray
from server.site import Site
from station.station import Station

# Someone who taps faster than the tray can play must not fill the memory.
MOST_BACKLOG_S = 120.0

CONTROLS: dict[str, Callable[..., object]] = {
    "throw": DemoTray.throw,
    "rethrow": DemoTray.rethrow,
    "knock": DemoTray.knock,
    "remove": DemoTray.take,
    "clear": DemoTray.clear,
    "hand": DemoTray.show_hand,
    "paper": DemoTray.lay_paper,
    "light": DemoTray.set_light,
}


def attach(site: Site) -> None:
    station = site.station
    station.frames.add(lambda _: _show(station))
    station.camera.changed.add(lambda _: station.run(_show, station))
    for name, control in CONTROLS.items():
        site.commands.add(f"demo.{name}", _on_the_tray_in_use(station, control))


def _on_the_tray_in_use(station: Station, control: Callable[..., object]) -> Callable[..., None]:
    """It takes the control's own parameters, which are thus the command's fields."""

    @wraps(control)
    def use(station: Station, **fields: object) -> None:
        tray = station.camera.source
        if not isinstance(tray, DemoTray):
            raise DemoError("The demo tray is not in use: choose it under Camera, in the menu.")
        if tray.backlog_s > MOST_BACKLOG_S:
            raise DemoError("The demo tray is still playing earlier throws; wait for it.")
        control(tray, **fields)
        station.run(_show, station)

    # `wraps` lends it the control's signature, from which `partial` drops the `self`.
    return partial(use, station)


def _show(station: Station) -> None:
    tray = station.camera.source
    station.show("demo", tray.state if isinstance(tray, DemoTray) else None)
