"""What the commands and routes of the set-up, a lesson and a trial have in common."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Concatenate

from fastapi import Response

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.lesson import Lesson
from calibration.scene import Scene
from calibration.trial.trial import Trial
from hardware.source import FrameSource
from server.downloads import picture
from server.site import Site
from station.activities import Kind
from station.pictures import to_jpeg
from station.recordings import LONGEST_SIDE_PX
from station.station import Station
from table.model import Token
from vision.profile import Share
from vision.seen import Image

Step = Callable[Concatenate[Kind, ...], None]


def add_steps(site: Site, kind: type[Kind], *steps: Step[Kind], is_entry: bool = False) -> None:
    """Makes each step a command, named as in "trial.skip". It runs on the tray's thread, and is
    given the activity that is in hand and then the command's fields."""

    def command(step: Step[Kind]) -> Callable[..., None]:
        @wraps(step)
        def act(station: Station, **fields: object) -> None:
            station.run(lambda: step(station.activities.tapped(kind), **fields))

        # `wraps` lends it the step's signature, from which `partial` drops the activity.
        return partial(act, site.station)

    for step in steps:
        site.commands.add(f"{kind.name}.{step.__name__}", command(step), is_entry=is_entry)


def live_frame(station: Station) -> tuple[FrameSource, Image]:
    source, frame = station.camera.source, station.camera.latest
    if source is None or frame is None:
        raise CalibrationError("The camera has no picture: get it working first.")
    return source, frame.image


def attach(site: Site) -> None:
    station, activities = site.station, site.station.activities

    def shown() -> dict[str, tuple[Lesson | Trial, Scene]]:
        both = activities.find(Lesson), activities.find(Trial)
        return {scene.id: (each, scene) for each in both if each for scene in each.scenes}

    def tap(picture: Token, x: Share, y: Share) -> None:
        """Add the die that was missed, at these shares of the picture."""
        if not (found := shown().get(picture)):
            raise OutdatedError("That picture has been replaced: look, and tap again.")
        activity, scene = found

        def add(image: Image) -> None:
            die = scene.die_near(station.calibrator.readers.plain, image, x, y)
            station.run(lambda: activities.tapped(type(activity)).add_tapped(scene, image, die))

        station.with_photo(lambda: scene.jpeg, add)

    @site.router.get("/ui/scenes/{id}.jpg", response_class=Response)
    def scene_jpeg(id: str) -> Response:
        if not (found := shown().get(id)):
            return picture(None)
        _, scene = found
        # A lesson holds a photo at its full size.
        is_huge = max(scene.size) > LONGEST_SIDE_PX
        return picture(station.with_photo(lambda: scene.jpeg, to_jpeg) if is_huge else scene.jpeg)

    site.commands.add("activity.visit", activities.visit, is_entry=True)
    site.commands.add("activity.pause", activities.pause)
    site.commands.add("activity.end", activities.end)
    site.commands.add("activity.tap", tap)
