"""The demo tray's commands. Each returns at once; the roll arrives as any other does."""

from typing import Annotated

from pydantic import Field

from hardware.demo import DemoDie, DemoTray
from hardware.demo.tray import MAX_DICE
from rules.dice import Shape
from server.site import Site
from station.demo import DemoControls
from table.model import Model, Token

# Brighter than this, the whole picture is white.
Gain = Annotated[float, Field(ge=0, le=4)]
HANDFUL = Field(max_length=MAX_DICE)


class DieToThrow(Model):
    face: Token | None = None
    color: Token = DemoDie.color
    cocked: bool = False
    kind: Token = DemoDie.kind
    shape: Shape = Shape.D6


class DieToMove(Model):
    id: int
    face: Token | None = None


def attach(site: Site) -> None:
    drive = DemoControls(site.station).drive

    def throw(dice: Annotated[list[DieToThrow], HANDFUL], clear: bool = True) -> None:
        thrown = [DemoDie(**dict(die)) for die in dice]
        drive(lambda tray: tray.throw(thrown) if clear else tray.add(thrown))

    def rethrow(dice: Annotated[list[DieToMove], HANDFUL], cocked: bool = False) -> None:
        drive(lambda tray: tray.rethrow({die.id: die.face for die in dice}, cocked=cocked))

    def knock(id: int, face: Token | None = None) -> None:
        drive(lambda tray: tray.knock(id, face))

    def remove(ids: Annotated[list[int], HANDFUL]) -> None:
        drive(lambda tray: tray.take(ids))

    def clear() -> None:
        drive(DemoTray.clear)

    def hand(shown: bool) -> None:
        drive(lambda tray: tray.show_hand(shown))

    def paper(laid: bool) -> None:
        drive(lambda tray: tray.lay_paper(laid))

    def light(blue: Gain = 1, green: Gain = 1, red: Gain = 1) -> None:
        drive(lambda tray: tray.set_light(blue, green, red))

    site.commands.add_all("demo", throw, rethrow, knock, remove, clear, hand, paper, light)
