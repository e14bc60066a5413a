"""What every group of routes is given."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from server.access import Access
from server.page_state import page_state
from server.stream import Stream
from station.state import State
from station.station import Station

STATIC = Path(__file__).with_name("static")


@dataclass
class Site:
    station: Station
    access: Access
    host: str
    port: int
    origins: Sequence[str] = ()
    """The other sites whose pages may read rolls."""
    open_paths: list[str] = field(default_factory=list)
    """These paths, and all beneath them, need no table code."""
    uploads: dict[str, int] = field(default_factory=dict)
    """The paths that take a file, with its limit in bytes. Every other write is a little JSON."""
    _streams: list[Stream] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.page = self.stream(partial(page_state, secrets.token_hex(8)))
        """What the page draws. Its own routes answer with the latest of this."""

    def stream(self, view: Callable[[State], BaseModel]) -> Stream:
        """A new stream of this view of the station."""
        stream = Stream()
        self._streams.append(stream)
        self.station.listen(
            lambda state: stream.publish(json.dumps(view(state).model_dump(mode="json")))
        )
        return stream

    def end_streams(self, last_event: str | None = None) -> None:
        for stream in self._streams:
            stream.end(last_event)
