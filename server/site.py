"""What every group of routes is given."""

import mimetypes
from collections.abc import Callable, Sequence
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from server import errors
from server.access import Access
from server.addresses import AllowedHosts
from server.commands import Commands
from server.ports import Ports
from server.stream import Stream
from station.state import State
from station.station import Station

STATIC = Path(__file__).with_name("static")

# Windows takes these from its registry, where other programs leave types that browsers refuse.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


class BaseSite:
    """Where the server listens and whom it lets in. The recovery page has no more than this."""

    def __init__(
        self, ports: Ports, access: Access, host_names: Sequence[str], origins: Sequence[str]
    ) -> None:
        self.ports, self.port, self.access = ports, ports.port, access
        self.hosts = AllowedHosts([ports.host, *host_names])
        self._given_origins = origins
        self.saved_origins: list[str] = []
        self.app = FastAPI(
            title="Charmtray",
            version="1",
            description="Only the routes under /api/v1 are offered to other programs.",
            docs_url=None,
            redoc_url=None,
            responses=errors.DESCRIPTIONS,
            exception_handlers=errors.HANDLERS,
        )
        """`Server` puts the guard before it."""
        self.app.mount("/static", StaticFiles(directory=STATIC))
        self.router = self.app.router
        self.uploads: dict[str, int] = {}
        """The paths that take a file, with its limit in bytes. Other writes are a little JSON."""
        self._streams: list[Stream] = []

    @property
    def origins(self) -> list[str]:
        """The other sites whose pages may read rolls."""
        return list(dict.fromkeys([*self._given_origins, *self.saved_origins]))

    def serve_page(self, path: str, file: str) -> None:
        @self.router.get(path, include_in_schema=False)
        async def page() -> FileResponse:
            return FileResponse(STATIC / file)

    def end_streams(self, last_event: str | None = None) -> None:
        for stream in self._streams:
            stream.end(last_event)


class Site(BaseSite):
    """The site of a running station, with the streams of its state."""

    def __init__(
        self,
        station: Station,
        ports: Ports,
        access: Access,
        host_names: Sequence[str],
        origins: Sequence[str],
    ) -> None:
        super().__init__(ports, access, host_names, origins)
        self.station = station
        self.commands = Commands(station)
        self.page = self.stream(lambda state: state, as_changes=True)
        """What the page draws. Its own routes answer with the latest of this."""

    def stream(self, view: Callable[[State], BaseModel], *, as_changes: bool = False) -> Stream:
        """A new stream of this view of the station."""
        stream = Stream(self.station, view, as_changes=as_changes)
        self._streams.append(stream)
        return stream
