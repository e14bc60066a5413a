"""The demo tray's controls. Each returns at once; the roll arrives as any other does."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import Field

from hardware.demo import DemoDie, DemoTray
from hardware.demo.tray import MAX_DICE
from server.page_state import PageState
from server.site import Site
from station.demo import DemoControls
from table.model import Model, Token

# Brighter than this, the whole picture is white.
Gain = Annotated[float, Field(ge=0, le=4)]


class DieToThrow(Model):
    face: Token | None = None
    color: Token | None = None
    cocked: bool = False
    kind: Token = DemoDie.kind


class ThrowRequest(Model):
    dice: list[DieToThrow] = Field(max_length=MAX_DICE)
    clear: bool = True


class DieToMove(Model):
    id: int
    face: Token | None = None


class RethrowRequest(Model):
    dice: list[DieToMove] = Field(max_length=MAX_DICE)
    cocked: bool = False


class Light(Model):
    blue: Gain = 1
    green: Gain = 1
    red: Gain = 1


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui/demo")
    controls = DemoControls(site.station)

    def drive(action: Callable[[DemoTray], object]) -> Response:
        controls.drive(action)
        return site.page.latest()

    @router.post("/throw", response_model=PageState)
    def throw(throw: ThrowRequest) -> Response:
        dice = [
            DemoDie(die.face, die.color or DemoDie.color, die.cocked, die.kind)
            for die in throw.dice
        ]
        return drive(lambda tray: tray.throw(dice) if throw.clear else tray.add(dice))

    @router.post("/rethrow", response_model=PageState)
    def rethrow(rethrow: RethrowRequest) -> Response:
        faces = {die.id: die.face for die in rethrow.dice}
        return drive(lambda tray: tray.rethrow(faces, cocked=rethrow.cocked))

    @router.post("/knock", response_model=PageState)
    def knock(die: DieToMove) -> Response:
        return drive(lambda tray: tray.knock(die.id, die.face))

    @router.post("/remove", response_model=PageState)
    def remove(ids: Annotated[list[int], Body(embed=True, max_length=MAX_DICE)]) -> Response:
        return drive(lambda tray: tray.take(ids))

    @router.post("/clear", response_model=PageState)
    def clear() -> Response:
        return drive(DemoTray.clear)

    @router.post("/hand", response_model=PageState)
    def hand(shown: Annotated[bool, Body(embed=True)]) -> Response:
        return drive(lambda tray: tray.show_hand(shown))

    @router.post("/paper", response_model=PageState)
    def paper(laid: Annotated[bool, Body(embed=True)]) -> Response:
        return drive(lambda tray: tray.lay_paper(laid))

    @router.post("/light", response_model=PageState)
    def light(light: Light) -> Response:
        return drive(lambda tray: tray.set_light(light.blue, light.green, light.red))

    return router
