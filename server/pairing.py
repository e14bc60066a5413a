"""Pairing a browser with the table code, and inviting the next one."""

import segno
from fastapi import Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from pydantic import BaseModel, Field, computed_field

from hardware.selection import PHONE
from server import limits
from server.access import Access
from server.addresses import EVERY_INTERFACE, is_loopback, page_addresses, pairing_link
from server.errors import RequestError
from server.site import STATIC, BaseSite, Site
from station.camera_controls import CameraChoiceState

BROWSER = "browser"
# The longest that browsers keep a cookie.
PAIRING_LASTS_S = 400 * 24 * 60 * 60
PHONE_UNPAIRED = (
    "The new table code has signed the camera phone out too: "
    "type the code on that phone, or scan the new QR code under Camera."
)


class Guess(BaseModel):
    code: str = Field(max_length=limits.CODE_CHARACTERS)


class QrLink(BaseModel):
    link: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def qr_code(self) -> str:
        """A picture, as a data: address."""
        return segno.make_qr(self.link).svg_data_uri(scale=8, light="white", omitsize=True)


class Invite(QrLink):
    code: str
    addresses: list[str]


def check_paired(request: Request, access: Access) -> None:
    if access.is_token(BROWSER, request.cookies.get(_cookie_name(request), "")):
        return
    scheme, _, guess = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        message = "Pair this device by its link, or send `Authorization: Bearer CODE`."
        raise RequestError(401, "unpaired", message)
    access.check_guess(guess, _client(request))


def pair(request: Request, response: Response, access: Access) -> Response:
    # Strict would leave a link that is opened from a camera app unpaired.
    response.set_cookie(
        _cookie_name(request), access.token(BROWSER), PAIRING_LASTS_S, httponly=True, samesite="lax"
    )
    return response


def change_code(site: Site) -> None:
    site.access.change()
    site.end_streams("unpaired")
    camera = site.station.state.parts.get("camera")
    if isinstance(camera, CameraChoiceState) and camera.chosen == PHONE:
        site.station.notify("phone-unpaired", PHONE_UNPAIRED, passing=True)


def invite(site: BaseSite, request: Request, seat: int | None = None) -> Invite:
    addresses = page_addresses(site.ports.host, site.port)
    # The interface by which this device came is one that the next can reach too.
    came_by = request.scope["server"][0]
    if site.ports.host in EVERY_INTERFACE and not is_loopback(came_by):
        addresses.sort(key=lambda address: f"//{came_by}:" not in address)
    code = site.access.code
    # A browser keeps the fragment through the redirect, and the page reads it.
    link = pairing_link(addresses[0], code) + (f"#seat={seat}" if seat else "")
    return Invite(code=code, link=link, addresses=addresses)


def attach(site: BaseSite) -> None:
    @site.router.get("/pair", include_in_schema=False)
    async def pair_by_link(request: Request, code: str | None = None, to: str = "") -> Response:
        if code is None:
            return FileResponse(STATIC / "pair.html")
        try:
            site.access.check_guess(code, _client(request))
        except RequestError as error:
            still_to = "&to=phone" if to == "phone" else ""
            return RedirectResponse(f"/pair?error={error.reason}{still_to}", 303)
        page = f"/{to}" if to in ("phone", "card") else "/"
        return pair(request, RedirectResponse(page, 303), site.access)

    @site.router.post("/pair", status_code=204)
    async def pair_by_code(request: Request, guess: Guess) -> Response:
        site.access.check_guess(guess.code, _client(request))
        return pair(request, Response(status_code=204), site.access)

    @site.router.get("/ui/invite")
    def invitation(request: Request, seat: int | None = None) -> Invite:
        return invite(site, request, seat)


def _cookie_name(request: Request) -> str:
    # Cookies ignore ports, and one machine may serve two trays.
    return f"charmtray-{request.scope['server'][1]}"


def _client(request: Request) -> str:
    return request.client.host if request.client else ""
