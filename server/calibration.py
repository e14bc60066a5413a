"""The commands that set the tray up, and the export of the throws that it recorded."""

from fastapi import Response

from calibration.tray_setup import LooseCorners, MainsHz, SetupStep, TraySetup
from server.activities import add_steps, live_frame
from server.downloads import download
from server.errors import NotFoundError
from server.site import Site
from station import recordings
from station.pictures import FULL
from vision.profile import Corners, Tray


def attach(site: Site) -> None:
    station, activities, calibrator = site.station, site.station.activities, site.station.calibrator

    def begin() -> None:
        activities.begin(TraySetup(*live_frame(station), calibrator.readers.plain))

    def go_on_at(setup: TraySetup, *steps: SetupStep) -> None:
        setup.expect(*steps)
        activities.begin(setup)

    def drag(setup: TraySetup, corners: LooseCorners, mains_hz: MainsHz) -> None:
        go_on_at(setup, "corners")
        setup.corners, setup.mains_hz = corners, mains_hz

    def corners(setup: TraySetup, corners: Corners, mains_hz: MainsHz = 50) -> None:
        drag(setup, corners, mains_hz)
        setup.bare, setup.step = live_frame(station)[1], "paper"

    def paper(setup: TraySetup, skip: bool) -> None:
        go_on_at(setup, "paper")
        if skip:
            setup.step = "dice"
        else:
            station.chores.post(setup.start(setup.measure_paper))

    def dice(setup: TraySetup) -> None:
        go_on_at(setup, "dice", "review")
        station.chores.post(setup.start(setup.measure_dice))

    def save(setup: TraySetup) -> None:
        go_on_at(setup, "review")
        if setup.measurement:
            end_with(setup.measurement.tray)

    def end_with(tray: Tray | None) -> None:
        calibrator.current.change(lambda profile: profile.model_copy(update={"tray": tray}))
        activities.end("setup")

    site.commands.add("setup.begin", begin)
    site.commands.add("setup.forget", lambda: end_with(None))
    add_steps(site, TraySetup, drag, is_entry=True)
    add_steps(site, TraySetup, corners, paper, dice, save)

    @site.router.get("/ui/fixtures.zip", response_class=Response)
    def recorded_throws() -> Response:
        if not station.pictures.count(FULL):
            raise NotFoundError("No throw has been recorded yet: throw some dice.")
        return download(recordings.export(station), "charmtray-throws", ".zip", "application/zip")
