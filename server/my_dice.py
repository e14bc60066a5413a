"""My dice: the sets that were taught, and lessons."""

from functools import partial
from typing import IO, Annotated

from fastapi import Response
from pydantic import Field

from calibration.calibrator import Calibrator
from calibration.dice_file import MAX_DICE_FILE_BYTES, export_set, import_set
from calibration.lessons import actions
from calibration.lessons.edits import LessonEdit
from calibration.my_dice import MyDice, ProfileName, face_picture, my_dice
from calibration.set_edits import SetEdit, set_in
from server import overlay
from server.downloads import download, picture
from server.site import Site
from server.uploads import take_files
from vision.photo import MAX_PHOTO_BYTES, decode_photo
from vision.profile import Name

BY_TYPE = Field(discriminator="type")


def attach(calibrator: Calibrator, site: Site) -> None:
    _attach_sets(calibrator, site)
    _attach_lessons(calibrator, site)


def _attach_sets(calibrator: Calibrator, site: Site) -> None:
    def edit_set(edit: Annotated[SetEdit, BY_TYPE]) -> None:
        with calibrator.changing():
            calibrator.files[edit.profile].change(edit.applied_to)

    def import_dice(file: IO[bytes], _: str) -> None:
        with calibrator.changing():
            calibrator.own.change(lambda old: import_set(old, file.read()))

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


def _attach_lessons(calibrator: Calibrator, site: Site) -> None:
    def reopen(profile: ProfileName, set_name: Name, name: Name) -> None:
        actions.begin_editing(calibrator, calibrator.files[profile], set_name, name)

    def edit_lesson(edit: Annotated[LessonEdit, BY_TYPE]) -> None:
        actions.edit(calibrator, edit)

    def lesson_photo(file: IO[bytes], _: str) -> None:
        with site.station.photo_turn():
            actions.add_photo(calibrator, decode_photo(file.read()))

    add = site.commands.add
    add("lesson.begin", partial(actions.begin, calibrator))
    add("lesson.reopen", reopen)
    add("lesson.edit", edit_lesson, is_entry=True)
    add("lesson.finish", partial(actions.finish, calibrator))
    add("lesson.discard", partial(actions.discard, calibrator))
    take_files(site, "/ui/lesson/photo", MAX_PHOTO_BYTES, lesson_photo)
