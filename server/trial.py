"""Check my dice."""

from collections.abc import Callable
from functools import partial
from typing import IO

from fastapi import Response

from server.downloads import picture
from server.site import Site
from server.uploads import take_files
from station import trial_actions
from vision.photo import MAX_PHOTO_BYTES

COMMANDS: dict[str, Callable[..., None]] = {
    "trial.begin": trial_actions.begin,
    "trial.decline": trial_actions.decline,
    "trial.look": trial_actions.look,
    "trial.correct": trial_actions.correct,
    "trial.tap": trial_actions.add_die_at,
    "trial.confirm": trial_actions.confirm,
    "trial.skip": trial_actions.skip,
    "trial.take_back": trial_actions.take_back,
    "trial.conclude": trial_actions.conclude,
    "trial.go_on": trial_actions.go_on,
    "trial.teach": trial_actions.teach,
    "trial.forget": trial_actions.forget,
    "trial.lesson": trial_actions.begin_lesson,
    "trial.repeat": trial_actions.repeat,
    "trial.end": trial_actions.end,
}


def attach(site: Site) -> None:
    station = site.station
    trial_actions.compare_after_teaching(station)

    def trial_photo(file: IO[bytes], _: str) -> None:
        trial_actions.add_photo(station, file.read)

    @site.router.get("/ui/trial/pictures/{id}.jpg", response_class=Response)
    def trial_jpeg(id: str) -> Response:
        return picture(trial_actions.picture(station, id))

    for name, action in COMMANDS.items():
        site.commands.add(name, partial(action, station))
    take_files(site, "/ui/trial/photo", MAX_PHOTO_BYTES, trial_photo)
