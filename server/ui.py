"""The page's own routes for the table, its pictures and its campaigns. They are private."""

from functools import partial
from typing import IO

from fastapi import Request, Response

from server import pairing, stream
from server.commands import Envelope
from server.downloads import download, picture
from server.errors import NotFoundError
from server.page_state import PageState
from server.site import Site
from server.uploads import take_files
from station import campaign_file
from station.picture_notes import Picture
from table.model import Model, Serial
from table.play.known_commands import AnyCommand
from table.views.models import Preview
from vision.photo import MAX_PHOTO_BYTES


class PreviewRequest(Model):
    command: AnyCommand


def attach_table(site: Site) -> None:
    """Call this last, when every command has been added."""
    site.serve_page("/", "index.html")
    site.commands.add("code.change", partial(pairing.change_code, site))
    envelope_model = site.commands.envelope()

    @site.router.post("/ui/commands", response_model=PageState)
    def command(request: Request, body: envelope_model) -> Response:  # type: ignore[valid-type]
        envelope: Envelope = body
        site.commands.submit(envelope)
        answer = site.page.latest()
        # A new code unpairs every device but this one.
        if envelope.command.type == "code.change":
            pairing.pair(request, answer, site.access)
        return answer

    @site.router.post("/ui/preview")
    def preview(draft: PreviewRequest) -> Preview:
        return site.station.table.preview(draft.command)

    @site.router.get("/ui/state", response_model=PageState)
    async def state() -> Response:
        return site.page.latest()

    @site.router.get("/ui/events", **stream.described(PageState))
    async def events() -> Response:
        return site.page.events()


def attach_pictures(site: Site) -> None:
    pictures = site.station.shown_pictures

    def photo(file: IO[bytes], id: str) -> None:
        site.station.take_photo(file.read, id)

    take_files(site, "/ui/photo", MAX_PHOTO_BYTES, photo)

    @site.router.get("/ui/live.jpg", response_class=Response)
    def live_jpeg() -> Response:
        jpeg = site.station.live_jpeg()
        if jpeg is None:
            raise NotFoundError("The camera has no picture at the moment.")
        return Response(jpeg, media_type="image/jpeg")

    @site.router.get("/ui/rolls/{roll}.jpg", response_class=Response)
    def roll_jpeg(roll: str) -> Response:
        return picture(pictures().jpeg(roll))

    @site.router.get("/ui/rolls/{roll}/{index}.jpg", response_class=Response)
    def die_jpeg(roll: str, index: int) -> Response:
        return picture(pictures().close_up(roll, index))

    @site.router.get("/ui/rolls/{roll}")
    def roll_picture(roll: str) -> Picture:
        kept = pictures().picture(roll)
        if kept is None:
            raise NotFoundError("That roll's picture is no longer kept.")
        return kept


def attach_campaigns(site: Site) -> None:
    def import_campaign(file: IO[bytes], id: str) -> None:
        campaign_file.import_campaign(site.station, file, id)

    take_files(site, "/ui/campaigns/import", campaign_file.MAX_FILE_BYTES, import_campaign)

    @site.router.get("/ui/campaigns/{campaign}/export", response_class=Response)
    def export_campaign(campaign: Serial) -> Response:
        names = {each.id: each.name for each in site.station.table.view().campaigns}
        if campaign not in names:
            raise NotFoundError("There is no such campaign: pick one from the list.")
        content = campaign_file.export_campaign(site.station, campaign)
        return download(content, names[campaign], campaign_file.SUFFIX, "application/octet-stream")
