"""My dice: the sets that were taught, and lessons."""

import threading
from functools import partial
from typing import IO

from fastapi import Response

from calibration.dice_file import MAX_DICE_FILE_BYTES, export_set, import_set
from calibration.my_dice import (
    DiceWarnings,
    MyDice,
    ProfileName,
    face_picture,
    my_dice,
    warnings_about,
)
from calibration.teaching import set_in
from server import overlay
from server.downloads import download, picture
from server.site import Site
from server.uploads import take_files
from station import lesson_actions
from vision.photo import MAX_PHOTO_BYTES
from vision.profile import Name


def attach(site: Site) -> None:
    _attach_sets(site)
    _attach_lessons(site)


def _attach_sets(site: Site) -> None:
    station, calibrator = site.station, site.station.calibrator

    comparing = threading.Lock()

    def import_dice(file: IO[bytes], _: str) -> None:
        station.change_profile("own", lambda old: import_set(old, file.read()))

    site.commands.add("dice.edit", partial(lesson_actions.edit_set, station))
    take_files(site, "/ui/dice/import", MAX_DICE_FILE_BYTES, import_dice)

    @site.router.get("/ui/dice")
    def taught_dice() -> MyDice:
        return my_dice(calibrator.profiles_in_use())

    @site.router.get("/ui/dice/warnings")
    def dice_warnings() -> DiceWarnings:
        # A page that asks again waits for the first answer, and does not work it out twice.
        with comparing:
            profiles = calibrator.profiles_in_use().values()
            found = [warning for each in profiles for warning in warnings_about(each.examples)]
            return DiceWarnings(sentences=found)

    @site.router.get("/ui/dice/export", response_class=Response)
    def export_dice(profile: ProfileName, set_name: Name) -> Response:
        content = export_set(set_in(calibrator.files[profile].profile, set_name))
        return download(content, set_name, ".dice.json", "application/json")

    @site.router.get("/ui/dice/pictures/{id}.jpg", response_class=Response)
    def face_jpeg(id: str) -> Response:
        return _face(calibrator.crop(id))

    @site.router.get("/overlay/{token}/faces/{id}.jpg", response_class=Response)
    def overlay_face(token: str, id: str) -> Response:
        overlay.require_link(site, token)
        shown = {look.picture for look in overlay.overlay_state(site.station.state).looks.faces}
        return _face(calibrator.crop(id) if id in shown else None)


def _face(crop: bytes | None) -> Response:
    return picture(crop and face_picture(crop))


def _attach_lessons(site: Site) -> None:
    station = site.station

    lesson_actions.keep_on_disk(station)

    def lesson_photo(file: IO[bytes], _: str) -> None:
        lesson_actions.add_photo(station, file.read)

    @site.router.get("/ui/lesson/pictures/{id}.jpg", response_class=Response)
    def lesson_jpeg(id: str) -> Response:
        return picture(lesson_actions.picture(station, id))

    add = site.commands.add
    add("lesson.begin", partial(lesson_actions.begin, station))
    add("lesson.reopen", partial(lesson_actions.begin_editing, station))
    add("lesson.edit", partial(lesson_actions.edit, station), is_entry=True)
    add("lesson.look", partial(lesson_actions.look, station))
    add("lesson.tap", partial(lesson_actions.add_die_at, station))
    add("lesson.finish", partial(lesson_actions.finish, station))
    add("lesson.discard", partial(lesson_actions.discard, station))
    take_files(site, "/ui/lesson/photo", MAX_PHOTO_BYTES, lesson_photo)
