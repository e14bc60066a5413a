"""The commands that set the tray up, and the export of the throws that it recorded."""

from functools import partial

from fastapi import Response

from calibration.views import ActivityName
from server.downloads import download
from server.errors import NotFoundError
from server.site import Site
from station import recordings, setup_actions
from station.pictures import FULL
from table.model import Token


def attach(site: Site) -> None:
    station = site.station

    def visit(activity: ActivityName, screen: Token, open: bool) -> None:
        """`screen` names one browser tab."""
        (station.enter if open else station.leave)(activity, screen)

    add = site.commands.add
    add("activity.visit", visit, is_entry=True)
    add("activity.pause", station.pause)
    add("setup.begin", partial(setup_actions.begin, station))
    add("setup.drag", partial(setup_actions.move_corners, station), is_entry=True)
    add("setup.corners", partial(setup_actions.place_corners, station))
    add("setup.paper", partial(setup_actions.measure_paper, station))
    add("setup.dice", partial(setup_actions.measure_dice, station))
    add("setup.save", partial(setup_actions.save, station))
    add("setup.discard", partial(setup_actions.discard, station))
    add("setup.forget", partial(setup_actions.forget, station))

    @site.router.get("/ui/fixtures.zip", response_class=Response)
    def recorded_throws() -> Response:
        if not station.pictures.rolls(FULL):
            raise NotFoundError("No throw has been recorded yet: throw some dice.")
        return download(recordings.export(station), "charmtray-throws", ".zip", "application/zip")
