"""The page's own routes for the table, its pictures and its campaigns. They are private."""

import re
import secrets
from dataclasses import asdict
from functools import partial
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from hardware.demo import FRAME_SIZE
from server import stream, uploads
from server.errors import RequestError
from server.pairing import invite
from server.site import STATIC, Site
from station.pictures import Picture
from station.state import DemoState, State
from station.station import PICTURES_LOST, ROLL_LOST
from table.envelope import AnyCommand, Envelope
from table.limits import MAX_CAMPAIGN_FILE_BYTES
from table.model import Model, Serial, Token
from vision.photo import MAX_PHOTO_BYTES

# A roll's picture never changes.
KEEP_PICTURE = {"Cache-Control": "private, max-age=86400, immutable"}


class Draft(Model):
    command: AnyCommand


def page_state(boot: str, state: State) -> dict[str, object]:
    """A page drops a state whose `seq` is lower than one that it has from the same `boot`."""
    return {
        "boot": boot,
        "seq": state.number,
        "table": state.table.model_dump(mode="json"),
        "camera": {**asdict(state.camera), "moving": state.moving},
        "picture": state.picture and _picture(state.picture),
        "demo": state.demo and _demo(state.demo),
        "notices": [{"key": about, "text": text} for about, text in state.notices.items()],
        "parts": state.parts,
    }


def _picture(picture: Picture) -> dict[str, object]:
    return {**picture.model_dump(mode="json"), "url": f"/ui/rolls/{picture.roll}.jpg"}


def _demo(demo: DemoState) -> dict[str, object]:
    width, height = FRAME_SIZE
    dice = [
        {
            "id": die.id,
            "face": die.face,
            "color": die.color,
            "x": die.x / width,
            "y": die.y / height,
        }
        for die in demo.dice
    ]
    return {"dice": dice, "busy": demo.busy}


def page_stream(site: Site) -> stream.Stream:
    return site.stream(partial(page_state, secrets.token_hex(8)))


def table_routes(site: Site, states: stream.Stream) -> APIRouter:
    router = APIRouter()
    station = site.station
    photos = uploads.Uploads()
    site.uploads["/ui/photo"] = MAX_PHOTO_BYTES

    @router.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @router.get("/ui/state")
    async def state() -> Response:
        return states.latest()

    @router.get("/ui/events", response_class=Response, responses=stream.DESCRIPTION)
    async def events() -> Response:
        return states.events()

    @router.post("/ui/commands")
    def command(envelope: Envelope) -> Response:
        station.table.submit(envelope)
        return states.latest()

    @router.post("/ui/preview")
    def preview(draft: Draft) -> Response:
        outlook = station.table.preview(draft.command)
        return Response(outlook.model_dump_json(), media_type="application/json")

    @router.post("/ui/photo", openapi_extra=uploads.DESCRIPTION)
    async def photo(request: Request, id: Token | None = None) -> Response:
        await photos.receive(request, lambda load: station.take_photo(load, id))
        return states.latest()

    @router.get("/ui/health")
    def health(request: Request) -> dict[str, object]:
        """What `charmtray doctor` asks of a running server."""
        camera, notices = station.state.camera, station.state.notices
        error = camera.message if camera.state == "failed" else None
        return {
            "camera": {"name": camera.name, "kind": camera.kind, "error": error},
            "storage_error": notices.get(ROLL_LOST) or notices.get(PICTURES_LOST),
            "link": invite(site, request).link,
        }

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

    @router.get("/rolls/{roll}")
    def roll_picture(roll: str) -> dict[str, object]:
        picture = pictures.picture(roll)
        if picture is None:
            raise gone()
        return _picture(picture)

    return router


def download(content: bytes, name: str, suffix: str, media_type: str) -> Response:
    """A file to save, named after something that players named."""
    stem = re.sub(r"[^\w -]+", "", name).strip() or "charmtray"
    disposition = f"attachment; filename*=UTF-8''{quote(stem)}{suffix}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=media_type)


def campaign_routes(site: Site, states: stream.Stream) -> APIRouter:
    router = APIRouter(prefix="/ui/campaigns")
    table = site.station.table
    files = uploads.Uploads()
    site.uploads["/ui/campaigns/import"] = MAX_CAMPAIGN_FILE_BYTES

    @router.get("/{campaign}/export", response_class=Response)
    def export_campaign(campaign: Serial) -> Response:
        names = {each.id: each.name for each in table.view().campaigns}
        if campaign not in names:
            raise RequestError(
                404, "not-found", "There is no such campaign: pick one from the list."
            )
        content = table.export_campaign(campaign)
        return download(content, names[campaign], ".charmtray", "application/octet-stream")

    @router.post("/import", openapi_extra=uploads.DESCRIPTION)
    async def import_campaign(request: Request) -> Response:
        await files.receive(request, lambda load: table.import_campaign(load()))
        return states.latest()

    return router
