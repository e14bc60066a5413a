"""A page for OBS or a second screen. Its link shows the roll in hand, and grants nothing else."""

from collections.abc import Iterable, Sequence

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from server import stream
from server.errors import RequestError
from server.pairing import invite
from server.site import STATIC, Site
from station.state import State
from table.reports.markdown import ORIGIN_WORDS
from table.views.models import CheckView, DieView, PlainRollView

PURPOSE = "overlay"


class OverlayDie(BaseModel):
    face: str
    color: str
    label: str
    role: str
    unsure: bool
    notes: list[str]


class OverlayScene(BaseModel):
    character: str | None
    title: str
    headline: str | None
    tone: str | None
    provisional: bool
    details: Sequence[str]
    dice: list[OverlayDie]


class OverlayState(BaseModel):
    game: str
    simulated: bool
    scene: OverlayScene | None


class OverlayLink(BaseModel):
    link: str


def overlay_state(state: State) -> OverlayState:
    """No sheets, log or pictures: whoever has the link, or sees the broadcast, gets all of this."""
    view = state.table
    scene = None
    if view.focus == "check" and view.check:
        scene = _check(view.check)
    elif view.focus == "plain_roll" and view.plain_roll:
        scene = _plain_roll(view.plain_roll)
    return OverlayState(game=view.game, simulated=state.camera.traits.simulated, scene=scene)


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
    return OverlayScene(
        character=None,
        title="Plain roll",
        headline=f"Total {roll.total}{'' if roll.sure else '?'}",
        tone=None,
        provisional=False,
        details=[],
        dice=_dice(roll.dice),
    )


def _dice(dice: Iterable[DieView]) -> list[OverlayDie]:
    return [
        OverlayDie(
            face=die.face,
            color=die.color,
            label=die.label,
            role=die.role,
            unsure=bool(die.doubts),
            notes=list(filter(None, [die.conversion, ORIGIN_WORDS.get(die.origin)])),
        )
        for die in dice
        if die.role != "ignored"
    ]


def routes(site: Site) -> APIRouter:
    router = APIRouter()
    states = site.stream(overlay_state)
    site.open_paths.append("/overlay")

    def check_link(token: str) -> None:
        if not site.access.is_token(PURPOSE, token):
            message = "This overlay link no longer works: get the new one under Remote players."
            raise RequestError(401, "wrong", message)

    @router.get("/ui/overlay")
    def link(request: Request) -> OverlayLink:
        address = invite(site, request).addresses[0]
        return OverlayLink(link=f"{address}/overlay/{site.access.token(PURPOSE)}")

    @router.get("/overlay/{token}", include_in_schema=False)
    async def page(token: str) -> Response:
        check_link(token)
        return FileResponse(STATIC / "overlay.html")

    @router.get("/overlay/{token}/events", **stream.described(OverlayState))
    async def events(token: str) -> Response:
        check_link(token)
        return states.events()

    return router
