"""The Pi's Wi-Fi and power on the page, its warnings, and the card to stick on the tray."""

from fastapi import Depends
from pydantic import BaseModel
from segno.helpers import make_wifi_data

from hardware.machine import board
from hardware.machine.radio import HOTSPOT_ADDRESS
from hardware.machine.wifi import WifiKeeper
from server.addresses import own_name, pairing_link
from server.pairing import QrLink
from server.site import Site

SHUTTING_DOWN = "The Pi is shutting down. Unplug it once its green light has stopped blinking."
RESTARTING = "The Pi is restarting. This page comes back by itself."


class Hotspot(QrLink):
    name: str
    password: str
    address: str
    """Of the page, for a device that cannot look up the Pi's name."""


class Card(BaseModel):
    """Holds nothing that changes from house to house."""

    hotspot: Hotspot | None
    table: QrLink
    address: str
    code: str


def attach(wifi: WifiKeeper | None, site: Site) -> None:
    """Only an installed Pi has a `wifi`. Elsewhere the page may change nothing of the machine."""
    warnings = board.Warnings()
    site.station.ticks.add(lambda _: site.station.notify("board", " ".join(warnings.look())))
    _attach_card(wifi, site)
    if wifi:
        _attach_wifi(wifi, site)
        _attach_power(site)


def _attach_card(wifi: WifiKeeper | None, site: Site) -> None:
    site.serve_page("/card", "card.html")

    @site.router.get("/ui/card")
    def card() -> Card:
        address, code, hotspot = f"http://{own_name()}.local:{site.port}", site.access.code, None
        if wifi and (login := wifi.hotspot):
            hotspot = Hotspot(
                link=make_wifi_data(login.name, login.password, "WPA"),
                name=login.name,
                password=login.password,
                address=f"http://{HOTSPOT_ADDRESS}:{site.port}",
            )
        table = QrLink(link=pairing_link(address, code))
        return Card(hotspot=hotspot, table=table, address=address, code=code)


def _attach_wifi(wifi: WifiKeeper, site: Site) -> None:
    told: str | None = None

    def show(_: None = None) -> None:
        nonlocal told
        state = wifi.state
        site.station.show("wifi", state)
        if state.failure != told:
            told = state.failure
            site.station.notify("wifi", told, passing=True)

    site.commands.add_all("wifi", wifi.add, wifi.join, wifi.forget)
    site.commands.add("wifi.hotspot", wifi.start_hotspot)
    # This holds for the routes that are added from here on, and so for the page's own.
    site.router.dependencies.append(Depends(wifi.note_visit))
    site.station.ticks.add(show)
    show()


def _attach_power(site: Site) -> None:
    def off() -> None:
        board.power("PowerOff")
        site.station.notify("power", SHUTTING_DOWN)

    def restart() -> None:
        board.power("Reboot")
        site.station.notify("power", RESTARTING)

    site.commands.add_all("power", off, restart)
