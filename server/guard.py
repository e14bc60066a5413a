"""What every request passes before it reaches a route. A new route is closed unless named open."""

import asyncio

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from server import limits, origins
from server.errors import RequestError
from server.pairing import check_paired
from server.site import BaseSite

READING_METHODS = ("GET", "HEAD", "OPTIONS")
# These, and all beneath them, need no table code. Foundry's server asks for its module with no
# login, and the overlay's routes check the token in their own address.
OPEN_PATHS = ("/pair/", "/static/", "/foundry/", "/overlay/")
# Where each page sends a browser that is not paired.
PAIRING_PAGES = {"/": "/pair", "/phone": "/pair?to=phone", "/card": "/pair"}

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; img-src 'self' blob: data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Checks the host, the origin, the table code and the body's size, in that order."""

    def __init__(self, site: BaseSite) -> None:
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        added = dict(HEADERS)
        if scope["path"].startswith("/static/"):
            # Browsers may keep these, but ask each time, so that an upgrade shows at once.
            added["Cache-Control"] = "no-cache"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in added.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        app: ASGIApp = self._site.app
        writes = request.method not in READING_METHODS
        try:
            self._check_host(request)
            if writes:
                _check_origin(request)
            if invited := origins.is_invited(request, self._site.origins):
                added["Access-Control-Allow-Origin"] = request.headers["origin"]
            if invited and request.method == "OPTIONS":
                app = Response(status_code=204, headers=origins.PREFLIGHT_HEADERS)
            elif not f"{scope['path']}/".startswith(OPEN_PATHS):
                self._check_access(request, invited=invited)
            if writes:
                receive = self._limit_body(request, receive)
        except RequestError as error:
            may_pair = not writes and error.reason == "unpaired"
            page = PAIRING_PAGES.get(scope["path"]) if may_pair else None
            app = RedirectResponse(page, 303) if page else error.response()
        await app(scope, receive, send_with_headers)

    def _check_access(self, request: Request, *, invited: bool) -> None:
        if not origins.has_read_token(request, self._site.access, invited=invited):
            check_paired(request, self._site.access)

    def _check_host(self, request: Request) -> None:
        if not self._site.hosts.allows(request.headers.get("host", "")):
            raise RequestError(
                400,
                "foreign-host",
                "Charmtray does not answer to this name: use the address that it printed, "
                "or start it with --allow-host NAME.",
            )

    def _limit_body(self, request: Request, receive: Receive) -> Receive:
        limit = self._site.uploads.get(request.scope["path"])
        if limit is None:
            limit = limits.COMMAND_BYTES
            _check_json(request)
        _check_size(int(request.headers.get("content-length", 0)), limit)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            try:
                message = await asyncio.wait_for(receive(), limits.STALLED_S)
            except TimeoutError:
                raise RequestError(408, "stalled", "The request stopped: send it again.") from None
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        return receive_within_limit


def _check_origin(request: Request) -> None:
    if origins.is_foreign(request):
        message = "Another site may not change the table: use Charmtray's own page."
        raise RequestError(403, "foreign-origin", message)


def _check_json(request: Request) -> None:
    # Another site's form cannot send this type, even from a browser that omits Origin.
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind != "application/json":
        raise RequestError(415, "not-json", "Send this as Content-Type: application/json.")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        most = f"{limit // limits.MEGABYTE} MB" if limit >= limits.MEGABYTE else f"{limit} bytes"
        raise RequestError(413, "too-large", f"That is too large: send at most {most}.")
