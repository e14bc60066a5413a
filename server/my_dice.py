"""My dice: the sets that were taught, and lessons."""

from functools import partial
from typing import IO, Annotated

from fastapi import Response
from pydantic import Field

from calibration.dice_file import MAX_DICE_FILE_BYTES, export_set, import_set
from calibration.lessons.edits import LessonEdit
from calibration.my_dice import MyDice, ProfileName, face_picture, my_dice
from calibration.set_edits import SetEdit, set_in
from server import overlay
from server.downloads import download, picture
from server.site import Site
from server.uploads import take_files
from station import lesson_actions
from table.model import Token
from vision.photo import MAX_PHOTO_BYTES
from vision.profile import Name, Share

BY_TYPE = Field(discriminator="type")


def attach(site: Site) -> None:
    _attach_sets(site)
    _attach_lessons(site)


def _attach_sets(site: Site) -> None:
    station, calibrator = site.station, site.station.calibrator

    def edit_set(edit: Annotated[SetEdit, BY_TYPE]) -> None:
        station.change_profile(edit.profile, edit.applied_to)

    def import_dice(file: IO[bytes], _: str) -> None:
        station.change_profile("own", lambda old: import_set(old, file.read()))

    site.commands.add("dice.edit", edit_set)
    take_files(site, "/ui/dice/import", MAX_DICE_FILE_BYTES, import_dice)

    @site.router.get("/ui/dice")
    def taught_dice() -> MyDice:
        return my_dice(calibrator.profiles_in_use())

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

    def edit_lesson(edit: Annotated[LessonEdit, BY_TYPE]) -> None:
        lesson_actions.edit(station, edit)

    def reopen(profile: ProfileName, set_name: Name, name: Name) -> None:
        lesson_actions.begin_editing(station, profile, set_name, name)

    def lesson_photo(file: IO[bytes], _: str) -> None:
        lesson_actions.add_photo(station, file.read)

    def tap(picture: Token | None, x: Share, y: Share) -> None:
        lesson_actions.add_die_at(station, picture, x, y)

    @site.router.get("/ui/lesson/pictures/{id}.jpg", response_class=Response)
    def lesson_jpeg(id: str) -> Response:
        return picture(lesson_actions.picture(station, id))

    add = site.commands.add
    add("lesson.begin", partial(lesson_actions.begin, station))
    add("lesson.reopen", reopen)
    add("lesson.edit", edit_lesson, is_entry=True)
    add("lesson.tap", tap)
    add("lesson.finish", partial(lesson_actions.finish, station))
    add("lesson.discard", partial(lesson_actions.discard, station))
    take_files(site, "/ui/lesson/photo", MAX_PHOTO_BYTES, lesson_photo)
