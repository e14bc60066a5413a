"""The page's routes for setting the tray up, teaching it, and exporting what it recorded."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from calibration.teaching import Word, color_warnings
from server.errors import RequestError
from server.site import Site
from station.fitting import taps
from station.fitting.fitting import Fitting
from station.fitting.lesson import Lesson
from station.fitting.shelf import Shelf
from table.model import Model, Token
from vision.profile import Corners, ProfileError

ShelfName = Literal["own", "demo"]


class Outline(Model):
    corners: Corners
    mains_hz: Literal[50, 60] = 50


class Confirmation(Model):
    throw: Token
    dice: list[Word]


class Forgotten(Model):
    ids: list[str] | None = Field(description="null forgets all")


def routes(fitting: Fitting, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui")
    shelves: dict[ShelfName, Shelf] = {"own": fitting.own, "demo": fitting.demo}

    def tap(action: Callable[[Fitting], object]) -> Response:
        try:
            action(fitting)
        except ProfileError as error:
            raise RequestError(507, "not-saved", str(error)) from error
        return site.page.latest()

    @router.post("/setup/begin")
    def begin_setup() -> Response:
        return tap(taps.begin_setup)

    @router.post("/setup/corners")
    def place_corners(outline: Outline) -> Response:
        return tap(lambda it: taps.place_corners(it, outline.corners, outline.mains_hz))

    @router.post("/setup/paper")
    def measure_paper(skip: Annotated[bool, Body(embed=True)] = False) -> Response:
        return tap(lambda it: taps.measure_paper(it, skip=skip))

    @router.post("/setup/dice")
    def measure_dice() -> Response:
        return tap(taps.measure_dice)

    @router.post("/setup/save")
    def save_setup() -> Response:
        return tap(taps.save_setup)

    @router.post("/setup/forget")
    def forget_setup() -> Response:
        return tap(taps.forget_setup)

    @router.post("/lesson/begin")
    def begin_lesson() -> Response:
        return tap(taps.begin_lesson)

    @router.post("/lesson/confirm")
    def confirm_throw(said: Confirmation) -> Response:
        return tap(lambda it: taps.confirm_throw(it, said.throw, said.dice))

    @router.get("/lesson/{throw}/{index}.jpg", response_class=Response)
    def shown_crop(throw: str, index: int) -> Response:
        lesson = fitting.flow
        shown = lesson.shown if isinstance(lesson, Lesson) else None
        crops = shown.crops if shown and shown.id == throw else []
        return _jpeg(dict(enumerate(crops)).get(index))

    @router.post("/fitting/end")
    def end_flow() -> Response:
        return tap(Fitting.end)

    @router.get("/taught/{shelf}")
    def taught(shelf: ShelfName) -> dict[str, object]:
        examples = shelves[shelf].profile.examples
        listed = [example.model_dump(exclude={"crop", "impression"}) for example in examples]
        return {"examples": listed, "warnings": color_warnings(examples)}

    @router.get("/taught/{shelf}/{example_id}.jpg", response_class=Response)
    def taught_crop(shelf: ShelfName, example_id: str) -> Response:
        examples = shelves[shelf].profile.examples
        return _jpeg(next((each.crop for each in examples if each.id == example_id), None))

    @router.post("/taught/{shelf}/forget")
    def forget_examples(shelf: ShelfName, forgotten: Forgotten) -> Response:
        return tap(lambda it: taps.forget_examples(it, shelves[shelf], forgotten.ids))

    @router.get("/fixtures.zip", response_class=Response)
    def export_fixtures() -> Response:
        if not fitting.recorder.count:
            raise RequestError(404, "not-found", "No throw has been recorded yet: throw some dice.")
        headers = {"Content-Disposition": 'attachment; filename="charmtray-fixtures.zip"'}
        return StreamingResponse(fitting.recorder.export(), 200, headers, "application/zip")

    return router


def _jpeg(content: bytes | None) -> Response:
    if content is None:
        raise RequestError(404, "not-found", "That die's picture is no longer kept.")
    return Response(content, media_type="image/jpeg")
