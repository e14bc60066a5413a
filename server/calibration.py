"""The commands that set the tray up, and the export of the throws that it recorded."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Response
from pydantic import Field

from calibration import setup_actions
from calibration.activity import ActivityName
from calibration.calibrator import Calibrator
from server.downloads import download
from server.errors import NotFoundError
from server.site import Site
from station.recordings import Recorder
from table.model import Token
from vision.profile import Corners, Point

MainsHz = Literal[50, 60]
FOUR = Field(min_length=4, max_length=4)


def attach(calibrator: Calibrator, recorder: Recorder, site: Site) -> None:
    def visit(activity: ActivityName, screen: Token, open: bool) -> None:
        """`screen` names one browser tab."""
        (calibrator.run if open else calibrator.leave)(activity, screen)

    def drag(corners: Annotated[list[Point], FOUR], mains_hz: MainsHz) -> None:
        """The outline may still cross itself."""
        setup_actions.move_corners(calibrator, corners, mains_hz)

    def place(corners: Corners, mains_hz: MainsHz = 50) -> None:
        setup_actions.place_corners(calibrator, corners, mains_hz)

    add = site.commands.add
    add("activity.visit", visit, is_entry=True)
    add("activity.pause", calibrator.pause)
    add("setup.begin", partial(setup_actions.begin, calibrator))
    add("setup.drag", drag, is_entry=True)
    add("setup.corners", place)
    add("setup.paper", partial(setup_actions.measure_paper, calibrator))
    add("setup.dice", partial(setup_actions.measure_dice, calibrator))
    add("setup.save", partial(setup_actions.save, calibrator))
    add("setup.discard", partial(setup_actions.discard, calibrator))
    add("setup.forget", partial(setup_actions.forget, calibrator))

    @site.router.get("/ui/fixtures.zip", response_class=Response)
    def recorded_throws() -> Response:
        if not recorder.count:
            raise NotFoundError("No throw has been recorded yet: throw some dice.")
        return download(recorder.export(), "charmtray-throws", ".zip", "application/zip")
