"""The page's routes for setting the tray up, and for exporting the throws that it recorded."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import Field

from calibration import setup_actions
from calibration.activity import ActivityName
from calibration.calibrator import Calibrator
from server.downloads import download
from server.errors import RequestError
from server.page_state import PageState
from server.site import Site
from station.recordings import Recorder
from table.model import Model, Token
from vision.profile import Corners, Point

MainsHz = Literal[50, 60]


class Outline(Model):
    corners: Corners
    mains_hz: MainsHz = 50


class DraggedOutline(Model):
    """Its lines may still cross."""

    corners: list[Point] = Field(min_length=4, max_length=4)
    mains_hz: MainsHz


class Visit(Model):
    activity: ActivityName
    screen: Token
    """Names one browser tab."""


def routes(calibrator: Calibrator, recorder: Recorder, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui")

    def tap(action: Callable[[Calibrator], object]) -> Response:
        action(calibrator)
        return site.page.latest()

    @router.post("/activity/join", response_model=PageState)
    def join(visit: Visit) -> Response:
        return tap(lambda it: it.run(visit.activity, visit.screen))

    @router.post("/activity/leave", response_model=PageState)
    def leave(visit: Visit) -> Response:
        return tap(lambda it: it.leave(visit.activity, visit.screen))

    @router.post("/activity/pause", response_model=PageState)
    def pause(activity: Annotated[ActivityName, Body(embed=True)]) -> Response:
        return tap(lambda it: it.pause(activity))

    @router.post("/setup/begin", response_model=PageState)
    def begin_setup() -> Response:
        return tap(setup_actions.begin)

    @router.post("/setup/drag", response_model=PageState)
    def move_corners(outline: DraggedOutline) -> Response:
        return tap(lambda it: setup_actions.move_corners(it, outline.corners, outline.mains_hz))

    @router.post("/setup/corners", response_model=PageState)
    def place_corners(outline: Outline) -> Response:
        return tap(lambda it: setup_actions.place_corners(it, outline.corners, outline.mains_hz))

    @router.post("/setup/paper", response_model=PageState)
    def measure_paper(skip: Annotated[bool, Body(embed=True)] = False) -> Response:
        return tap(lambda it: setup_actions.measure_paper(it, skip=skip))

    @router.post("/setup/dice", response_model=PageState)
    def measure_dice() -> Response:
        return tap(setup_actions.measure_dice)

    @router.post("/setup/save", response_model=PageState)
    def save_setup() -> Response:
        return tap(setup_actions.save)

    @router.post("/setup/discard", response_model=PageState)
    def discard_setup() -> Response:
        return tap(setup_actions.discard)

    @router.post("/setup/forget", response_model=PageState)
    def forget_setup() -> Response:
        return tap(setup_actions.forget)

    @router.get("/fixtures.zip", response_class=Response)
    def export_fixtures() -> Response:
        if not recorder.count:
            raise RequestError(404, "not-found", "No throw has been recorded yet: throw some dice.")
        return download(recorder.export(), "charmtray-throws", ".zip", "application/zip")

    return router
