"""The page's routes for My dice: the sets that were taught, and lessons."""

from collections.abc import Callable
from typing import IO, Annotated

from fastapi import APIRouter, Body, Request, Response

from calibration.calibrator import Calibrator
from calibration.dice_file import MAX_DICE_FILE_BYTES, export_set, import_set
from calibration.lessons import actions
from calibration.lessons.edits import LessonEdit
from calibration.my_dice import MyDice, ProfileName, face_picture, my_dice
from calibration.set_edits import SetEdit, set_in
from server import overlay, uploads
from server.downloads import download
from server.errors import RequestError
from server.page_state import PageState
from server.site import Site
from table.model import Model
from vision.photo import MAX_PHOTO_BYTES, decode_photo
from vision.profile import Name, Profile


class DieAddress(Model):
    profile: ProfileName
    set_name: Name
    name: Name


def _face_response(crop: bytes | None) -> Response:
    if crop is None:
        raise RequestError(404, "not-found", "That die's picture is no longer kept.")
    # An id is never used for another picture, and a die must not flicker each time it is drawn.
    return Response(
        face_picture(crop), 200, {"Cache-Control": "private, max-age=86400"}, "image/jpeg"
    )


def routes(calibrator: Calibrator, site: Site) -> APIRouter:
    router = APIRouter()
    router.include_router(_set_routes(calibrator, site))
    router.include_router(_lesson_routes(calibrator, site))

    @router.get("/overlay/{token}/faces/{picture}.jpg", response_class=Response)
    def overlay_face(token: str, picture: str) -> Response:
        overlay.require_link(site, token)
        shown = {look.picture for look in overlay.overlay_state(site.station.state).looks.faces}
        return _face_response(calibrator.crop(picture) if picture in shown else None)

    return router


def _set_routes(calibrator: Calibrator, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui/dice")
    files = uploads.Uploads()
    site.uploads["/ui/dice/import"] = MAX_DICE_FILE_BYTES

    def change(name: ProfileName, edit: Callable[[Profile], Profile]) -> Response:
        with calibrator.changing():
            calibrator.files[name].change(edit)
        return site.page.latest()

    @router.get("")
    def taught() -> MyDice:
        return my_dice(calibrator.profiles_in_use())

    @router.get("/pictures/{picture}.jpg", response_class=Response)
    def face(picture: str) -> Response:
        return _face_response(calibrator.crop(picture))

    @router.post("/edit", response_model=PageState)
    def edit_set(edit: Annotated[SetEdit, Body(discriminator="type")]) -> Response:
        return change(edit.profile, edit.applied_to)

    @router.get("/export", response_class=Response)
    def export(profile: ProfileName, set_name: Name) -> Response:
        content = export_set(set_in(calibrator.files[profile].profile, set_name))
        return download(content, set_name, ".dice.json", "application/json")

    @router.post("/import", response_model=PageState, openapi_extra=uploads.DESCRIPTION)
    async def import_file(request: Request, profile: ProfileName = "own") -> Response:
        def add(file: IO[bytes]) -> Response:
            return change(profile, lambda old: import_set(old, file.read()))

        return await files.receive(request, add)

    return router


def _lesson_routes(calibrator: Calibrator, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui/lesson")
    photos = uploads.Uploads()
    site.uploads["/ui/lesson/photo"] = MAX_PHOTO_BYTES

    @router.post("/begin", response_model=PageState)
    def begin() -> Response:
        actions.begin(calibrator)
        return site.page.latest()

    @router.post("/reopen", response_model=PageState)
    def begin_editing(die: DieAddress) -> Response:
        actions.begin_editing(calibrator, calibrator.files[die.profile], die.set_name, die.name)
        return site.page.latest()

    @router.post("/edit", response_model=PageState)
    def edit_lesson(edit: Annotated[LessonEdit, Body(discriminator="type")]) -> Response:
        actions.edit(calibrator, edit)
        return site.page.latest()

    @router.post("/photo", response_model=PageState, openapi_extra=uploads.DESCRIPTION)
    async def add_photo(request: Request) -> Response:
        def add(file: IO[bytes]) -> None:
            with site.station.photo_turn():
                actions.add_photo(calibrator, decode_photo(file.read()))

        await photos.receive(request, add)
        return site.page.latest()

    @router.post("/finish", response_model=PageState)
    def finish() -> Response:
        actions.finish(calibrator)
        return site.page.latest()

    @router.post("/discard", response_model=PageState)
    def discard() -> Response:
        actions.discard(calibrator)
        return site.page.latest()

    return router
