"""The page's routes for setting the tray up, teaching it, and exporting what it recorded."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from calibration import actions
from calibration.calibrator import Calibrator
from calibration.faces import color_warnings
from calibration.lesson import Lesson
from calibration.profile_file import ProfileFile
from calibration.teaching import Label
from calibration.views import TaughtExample, TaughtExamples
from server.errors import RequestError
from server.page_state import PageState
from server.site import Site
from station.recordings import Recorder
from table.model import Model, Token
from vision.profile import Corners, ProfileError

ProfileName = Literal["own", "demo"]


class Outline(Model):
    corners: Corners
    mains_hz: Literal[50, 60] = 50


class Confirmation(Model):
    throw: Token
    dice: list[Label]


class Forgotten(Model):
    ids: list[str] | None = Field(description="null forgets all")


def routes(calibrator: Calibrator, recorder: Recorder, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui")
    files: dict[ProfileName, ProfileFile] = {"own": calibrator.own, "demo": calibrator.demo}

    def tap(action: Callable[[Calibrator], object]) -> Response:
        try:
            action(calibrator)
        except ProfileError as error:
            raise RequestError(507, "not-saved", str(error)) from error
        return site.page.latest()

    @router.post("/setup/begin", response_model=PageState)
    def begin_setup() -> Response:
        return tap(actions.begin_setup)

    @router.post("/setup/corners", response_model=PageState)
    def place_corners(outline: Outline) -> Response:
        return tap(lambda it: actions.place_corners(it, outline.corners, outline.mains_hz))

    @router.post("/setup/paper", response_model=PageState)
    def measure_paper(skip: Annotated[bool, Body(embed=True)] = False) -> Response:
        return tap(lambda it: actions.measure_paper(it, skip=skip))

    @router.post("/setup/dice", response_model=PageState)
    def measure_dice() -> Response:
        return tap(actions.measure_dice)

    @router.post("/setup/save", response_model=PageState)
    def save_setup() -> Response:
        return tap(actions.save_setup)

    @router.post("/setup/forget", response_model=PageState)
    def forget_setup() -> Response:
        return tap(actions.forget_setup)

    @router.post("/lesson/begin", response_model=PageState)
    def begin_lesson() -> Response:
        return tap(actions.begin_lesson)

    @router.post("/lesson/confirm", response_model=PageState)
    def confirm_throw(said: Confirmation) -> Response:
        return tap(lambda it: actions.confirm_throw(it, said.throw, said.dice))

    @router.get("/lesson/{throw}/{index}.jpg", response_class=Response)
    def shown_crop(throw: str, index: int) -> Response:
        lesson = calibrator.activity
        shown = lesson.shown if isinstance(lesson, Lesson) else None
        crops = shown.crops if shown and shown.id == throw else []
        return _jpeg(dict(enumerate(crops)).get(index))

    @router.post("/calibration/end", response_model=PageState)
    def end_activity() -> Response:
        return tap(Calibrator.end)

    @router.get("/taught/{profile}")
    def taught(profile: ProfileName) -> TaughtExamples:
        examples = files[profile].profile.examples
        listed = [TaughtExample.model_validate(each, from_attributes=True) for each in examples]
        return TaughtExamples(examples=listed, warnings=color_warnings(examples))

    @router.get("/taught/{profile}/{example_id}.jpg", response_class=Response)
    def taught_crop(profile: ProfileName, example_id: str) -> Response:
        examples = files[profile].profile.examples
        return _jpeg(next((each.crop for each in examples if each.id == example_id), None))

    @router.post("/taught/{profile}/forget", response_model=PageState)
    def forget_examples(profile: ProfileName, forgotten: Forgotten) -> Response:
        return tap(lambda it: actions.forget_examples(it, files[profile], forgotten.ids))

    @router.get("/fixtures.zip", response_class=Response)
    def export_fixtures() -> Response:
        if not recorder.count:
            raise RequestError(404, "not-found", "No throw has been recorded yet: throw some dice.")
        headers = {"Content-Disposition": 'attachment; filename="charmtray-fixtures.zip"'}
        return StreamingResponse(recorder.export(), 200, headers, "application/zip")

    return router


def _jpeg(content: bytes | None) -> Response:
    if content is None:
        raise RequestError(404, "not-found", "That die's picture is no longer kept.")
    return Response(content, media_type="image/jpeg")
