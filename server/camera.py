"""The routes of the Camera screen, and of a phone that is the camera."""

from typing import Annotated

import segno
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from hardware.jpeg import JpegError
from hardware.phone import MAX_FRAMES_PER_S, FrameLabel, OtherPhoneError, TooManyFramesError
from hardware.source import CameraError
from server import limits, uploads
from server.addresses import as_https, pairing_link, phone_link
from server.errors import RequestError
from server.https import HttpsPort
from server.page_state import PageState
from server.pairing import invite
from server.run import ListenError
from server.site import STATIC, Site
from station.camera_controls import CameraControls, CameraOption, NotChosenError, PhoneReport
from table.model import Model, Token

Count = Annotated[int, Query(ge=0, lt=2**53)]

NOT_CHOSEN = (409, "not-chosen", "Another camera is in use now.")


class CameraOptions(BaseModel):
    cameras: list[CameraOption]


class ChooseCamera(Model):
    id: str = Field(max_length=20)


class MirrorCamera(Model):
    on: bool


class PhoneSettings(BaseModel):
    lock: bool


class QrLink(BaseModel):
    link: str
    qr_code: str
    """A picture, as a data: address."""

    @classmethod
    def of(cls, link: str) -> "QrLink":
        drawing = segno.make_qr(link).svg_data_uri(scale=8, light="white", omitsize=True)
        return cls(link=link, qr_code=drawing)


class HttpsLinks(BaseModel):
    tablet: QrLink
    phone: QrLink


def routes(controls: CameraControls, https: HttpsPort, site: Site) -> APIRouter:
    router = APIRouter()
    frames = uploads.Uploads()
    site.uploads["/ui/camera/frame"] = limits.FRAME_BYTES

    @router.get("/phone", include_in_schema=False)
    async def phone_page() -> Response:
        return FileResponse(STATIC / "phone.html")

    @router.get("/ui/camera/options")
    def options() -> CameraOptions:
        return CameraOptions(cameras=controls.options())

    @router.post("/ui/camera/choose", response_model=PageState)
    def choose(camera: ChooseCamera) -> Response:
        try:
            controls.choose(camera.id)
        except CameraError as error:
            raise RequestError(422, "refused", str(error)) from error
        return site.page.latest()

    @router.post("/ui/camera/mirror", response_model=PageState)
    def mirror(mirror: MirrorCamera) -> Response:
        controls.mirror(mirror.on)
        return site.page.latest()

    @router.post("/ui/https")
    def open_https(request: Request) -> HttpsLinks:
        """Opens the https port, if it is not open yet."""
        try:
            address = as_https(invite(site, request).addresses[0], https.open())
        except ListenError as error:
            raise RequestError(503, "https", str(error)) from error
        return HttpsLinks(
            tablet=QrLink.of(pairing_link(address, site.access.code)),
            phone=QrLink.of(phone_link(address, site.access.code)),
        )

    @router.post("/ui/camera/frame", status_code=204, openapi_extra=uploads.DESCRIPTION)
    async def frame(request: Request, phone: Token, run: Count, taken_ms: Count) -> Response:
        label = FrameLabel(phone, run, taken_ms)
        try:
            await frames.receive(request, lambda file: controls.take_frame(label, file.read()))
        except NotChosenError:
            raise RequestError(*NOT_CHOSEN) from None
        except OtherPhoneError:
            message = "Another phone is the camera: close Charmtray's page on that one first."
            raise RequestError(409, "other-phone", message) from None
        except TooManyFramesError:
            message = f"Send at most {MAX_FRAMES_PER_S} frames a second."
            raise RequestError(429, "wait", message, {"Retry-After": "1"}) from None
        except JpegError as error:
            raise RequestError(400, "bad-photo", str(error)) from error
        return Response(status_code=204)

    @router.post("/ui/camera/phone")
    def phone_report(report: PhoneReport) -> PhoneSettings:
        try:
            return PhoneSettings(lock=controls.take_report(report))
        except NotChosenError:
            raise RequestError(*NOT_CHOSEN) from None

    return router
