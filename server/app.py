"""Puts the routes together behind the guard."""

import mimetypes
from collections.abc import Iterable
from typing import Any

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

from server import errors, pairing
from server.addresses import AllowedHosts
from server.guard import Guard
from server.site import STATIC, BaseSite

# Windows takes these from its registry, where other programs leave types that browsers refuse.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


class _PageFiles(StaticFiles):
    """Browsers may keep these, but ask each time, so that an upgrade shows at once."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


def guarded_app(site: BaseSite, host_names: Iterable[str]) -> FastAPI:
    """The site's routes, with pairing and the page's files."""
    app = FastAPI(
        title="Charmtray",
        version="1",
        description="Only the routes under /api/v1 are offered to other programs.",
        docs_url=None,
        redoc_url=None,
        responses=errors.DESCRIPTIONS,
    )
    app.mount("/static", _PageFiles(directory=STATIC))
    for router in (pairing.routes(site), site.router):
        app.include_router(router)
    errors.explain_errors(app)
    app.add_middleware(Guard, site=site, hosts=AllowedHosts([site.ports.host, *host_names]))
    return app
