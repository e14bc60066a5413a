"""The Camera screen, and a phone that is the camera."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BaseModel, RootModel

from hardware.phone import MAX_FRAMES_PER_S, FrameLabel, TooManyFramesError
from server import limits, uploads
from server.addresses import as_https, pairing_link, phone_link
from server.errors import RequestError
from server.pairing import QrLink, invite
from server.site import Site
from station.camera_controls import CameraControls, PhoneReport
from table.model import Token

Count = Annotated[int, Query(ge=0, lt=2**53)]


class CameraOptions(RootModel[dict[str, str]]):
    """Their names, by id."""


class PhoneSettings(BaseModel):
    lock: bool


class HttpsLinks(BaseModel):
    tablet: QrLink
    phone: QrLink


def attach(controls: CameraControls, site: Site) -> None:
    site.commands.add("camera.choose", controls.choose, is_entry=True)
    site.commands.add("camera.stream", controls.use_stream, is_entry=True)
    site.commands.add("camera.mirror", controls.mirror, is_entry=True)
    frames = uploads.Uploads()
    site.uploads["/ui/camera/frame"] = limits.FRAME_BYTES
    site.serve_page("/phone", "phone.html")

    @site.router.get("/ui/camera/options")
    def cameras() -> CameraOptions:
        return CameraOptions(controls.options())

    @site.router.post("/ui/https")
    def https_links(request: Request) -> HttpsLinks:
        """Opens the https port, if it is not open yet."""
        port = site.station.run(site.ports.open_https)
        address = as_https(invite(site, request).addresses[0], port)
        return HttpsLinks(
            tablet=QrLink(link=pairing_link(address, site.access.code)),
            phone=QrLink(link=phone_link(address, site.access.code)),
        )

    @site.router.post("/ui/camera/frame", status_code=204, openapi_extra=uploads.DESCRIPTION)
    async def phone_frame(request: Request, phone: Token, run: Count, taken_ms: Count) -> Response:
        label = FrameLabel(phone, run, taken_ms)
        try:
            await frames.receive(request, lambda file: controls.take_frame(label, file.read()))
        except TooManyFramesError:
            message = f"Send at most {MAX_FRAMES_PER_S} frames a second."
            raise RequestError(429, "wait", message, {"Retry-After": "1"}) from None
        return Response(status_code=204)

    @site.router.post("/ui/camera/phone")
    def phone_report(report: PhoneReport) -> PhoneSettings:
        return PhoneSettings(lock=controls.take_report(report))
