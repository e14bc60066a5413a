"""Writes a ZIP file a member at a time, since a tray's pictures would not fit in a Pi's memory."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

Member = tuple[str, bytes | str]
"""A path within the archive, and its content."""


class _Outlet(io.RawIOBase):
    """Holds what has been written until it is taken."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, content: Any) -> int:
        self._written += content
        return len(content)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        for name, content in members:
            # A Pi's clock can be before 1980, where ZIP's dates begin, so none is given.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            # Some unzippers cannot stream an entry that is merely stored.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=0)
            yield outlet.take()
    yield outlet.take()
