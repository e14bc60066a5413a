"""The page's own routes for the table, its pictures and its campaigns. They are private."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from server import stream, uploads
from server.downloads import download
from server.errors import RequestError
from server.health import CameraHealth, Health
from server.page_state import PageState, PictureView
from server.pairing import invite
from server.site import STATIC, Site
from station import campaign_file
from station.station import PICTURES_LOST, ROLL_LOST
from table.model import Model, Serial, Token
from table.play.envelope import AnyCommand, Envelope
from table.views.models import Preview
from vision.photo import MAX_PHOTO_BYTES

# A roll's picture never changes.
KEEP_PICTURE = {"Cache-Control": "private, max-age=86400, immutable"}


class PreviewRequest(Model):
    command: AnyCommand


def table_routes(site: Site) -> APIRouter:
    router = APIRouter()
    station = site.station
    photos = uploads.Uploads()
    site.uploads["/ui/photo"] = MAX_PHOTO_BYTES

    @router.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @router.get("/ui/state", response_model=PageState)
    async def state() -> Response:
        return site.page.latest()

    @router.get("/ui/events", **stream.described(PageState))
    async def events() -> Response:
        return site.page.events()

    @router.post("/ui/commands", response_model=PageState)
    def command(envelope: Envelope) -> Response:
        station.table.submit(envelope)
        return site.page.latest()

    @router.post("/ui/preview")
    def preview(draft: PreviewRequest) -> Preview:
        return station.table.preview(draft.command)

    @router.post("/ui/photo", response_model=PageState, openapi_extra=uploads.DESCRIPTION)
    async def photo(request: Request, id: Token | None = None) -> Response:
        await photos.receive(request, lambda file: station.take_photo(file.read, id))
        return site.page.latest()

    @router.get("/ui/health")
    def health(request: Request) -> Health:
        """What `charmtray doctor` asks of a running server."""
        camera, notices = station.state.camera, station.state.notices
        error, remark = (
            (camera.message, None) if camera.state == "failed" else (None, camera.message)
        )
        return Health(
            camera=CameraHealth(
                name=camera.name, simulated=camera.traits.simulated, error=error, remark=remark
            ),
            storage_error=notices.get(ROLL_LOST) or notices.get(PICTURES_LOST),
            link=invite(site, request).link,
        )

    return router


def picture_routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui")
    pictures = site.station.pictures

    def gone() -> RequestError:
        return RequestError(404, "not-found", "That roll's picture is no longer kept.")

    @router.get("/live.jpg", response_class=Response)
    def live() -> Response:
        jpeg = site.station.live_jpeg()
        if jpeg is None:
            raise RequestError(404, "not-found", "The camera has no picture at the moment.")
        return Response(jpeg, media_type="image/jpeg")

    @router.get("/rolls/{roll}.jpg", response_class=Response)
    def roll_jpeg(roll: str) -> Response:
        jpeg = pictures.jpeg(roll)
        if jpeg is None:
            raise gone()
        return Response(jpeg, headers=KEEP_PICTURE, media_type="image/jpeg")

    @router.get("/rolls/{roll}/{index}.jpg", response_class=Response)
    def die_jpeg(roll: str, index: int) -> Response:
        jpeg = pictures.close_up(roll, index)
        if jpeg is None:
            raise gone()
        return Response(jpeg, headers=KEEP_PICTURE, media_type="image/jpeg")

    @router.get("/rolls/{roll}")
    def roll_picture(roll: str) -> PictureView:
        picture = pictures.picture(roll)
        if picture is None:
            raise gone()
        return PictureView.of(picture)

    return router


def campaign_routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui/campaigns")
    station = site.station
    files = uploads.Uploads()
    site.uploads["/ui/campaigns/import"] = campaign_file.MAX_FILE_BYTES

    @router.get("/{campaign}/export", response_class=Response)
    def export_campaign(campaign: Serial) -> Response:
        names = {each.id: each.name for each in station.table.view().campaigns}
        if campaign not in names:
            raise RequestError(
                404, "not-found", "There is no such campaign: pick one from the list."
            )
        content = campaign_file.export_campaign(station, campaign)
        return download(content, names[campaign], campaign_file.SUFFIX, "application/octet-stream")

    @router.post("/import", response_model=PageState, openapi_extra=uploads.DESCRIPTION)
    async def import_campaign(request: Request, id: Token | None = None) -> Response:
        await files.receive(request, lambda file: campaign_file.import_campaign(station, file, id))
        return site.page.latest()

    return router
