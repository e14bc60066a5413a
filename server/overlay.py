"""A page for OBS or a second screen. Its link shows the roll in hand, and grants nothing else."""

from collections.abc import Iterable, Sequence

from fastapi import Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from calibration.my_dice import Looks
from calibration.views import CalibrationState
from server import stream
from server.errors import RequestError
from server.site import STATIC, BaseSite, Site
from station.state import State
from table.views.models import CheckView, DieView, PlainRollView

PURPOSE = "overlay"
# OBS adds its Custom CSS as a <style>, and streamers' styles fetch fonts and pictures of their own.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline' https:; font-src 'self' https: data:; "
    "img-src 'self' https: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class OverlayScene(BaseModel):
    character: str | None = None
    title: str
    headline: str | None
    tone: str | None = None
    provisional: bool = False
    details: Sequence[str] = ()
    dice: list[DieView]


class OverlayState(BaseModel):
    game: str
    scene: OverlayScene | None
    looks: Looks
    """Of the faces and colors in the scene alone."""


def overlay_state(state: State) -> OverlayState:
    """No sheets, log or frames: whoever has the link, or sees the broadcast, gets all of this."""
    view = state.table
    scene = None
    if view.focus == "check" and view.check:
        scene = _check(view.check)
    elif view.focus == "plain_roll" and view.plain_roll:
        scene = _plain_roll(view.plain_roll)
    return OverlayState(game=view.game, scene=scene, looks=_looks(state, scene))


def _looks(state: State, scene: OverlayScene | None) -> Looks:
    calibration = state.parts.get("calibration")
    if scene is None or not isinstance(calibration, CalibrationState):
        return Looks()
    faces, colors = {die.face for die in scene.dice}, {die.color for die in scene.dice}
    return Looks(
        faces=[look for look in calibration.looks.faces if look.face in faces],
        colors=[look for look in calibration.looks.colors if look.color in colors],
    )


def _check(check: CheckView) -> OverlayScene:
    verdict, settled = check.verdict, check.stage == "settled"
    odds = [f"{check.chance.percent} chance"] if check.chance else []
    waiting = "Checking the dice" if check.stage == "ask" else check.prompt
    return OverlayScene(
        character=check.character,
        title=check.title,
        headline=verdict.headline if verdict else waiting,
        tone=verdict.tone if verdict and settled else None,
        provisional=verdict is not None and not settled,
        details=verdict.details if verdict else odds,
        dice=_dice(check.dice),
    )


def _plain_roll(roll: PlainRollView) -> OverlayScene:
    headline = f"{roll.headline}{'' if roll.sure else '?'}"
    return OverlayScene(title="Plain roll", headline=headline, dice=_dice(roll.dice))


def _dice(dice: Iterable[DieView]) -> list[DieView]:
    return [die.but(actions=()) for die in dice if die.role != "ignored"]


def require_link(site: Site, token: str) -> None:
    if not site.access.is_token(PURPOSE, token):
        message = "This overlay link no longer works: get the new one under Remote players."
        raise RequestError(401, "wrong", message)


def attach_page(site: BaseSite) -> None:
    @site.router.get("/overlay/{token}", include_in_schema=False)
    async def page(token: str) -> Response:
        # The page itself tells people that its link has ended.
        status = 200 if site.access.is_token(PURPOSE, token) else 401
        return FileResponse(STATIC / "overlay.html", status, {"Content-Security-Policy": POLICY})


def attach(site: Site) -> None:
    states = site.stream(overlay_state)
    attach_page(site)

    @site.router.get("/overlay/{token}/events", **stream.described(OverlayState))
    async def events(token: str) -> Response:
        require_link(site, token)
        return states.events()
