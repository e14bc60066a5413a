"""A note in the data folder by which `charmtray doctor` finds the server that is using it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hardware.small_file import SmallFile
from server.addresses import EVERY_INTERFACE, page_addresses

FILE_NAME = "server.json"


class _Note(BaseModel):
    version: Literal[1] = 1
    address: str


@contextmanager
def announce(data: Path, host: str, port: int) -> Iterator[None]:
    address = page_addresses("127.0.0.1" if host in EVERY_INTERFACE else host, port)[0]
    # A full disk is no reason not to serve.
    with suppress(OSError):
        _file(data).write(_Note(address=address))
    try:
        yield
    finally:
        with suppress(OSError):
            _file(data).delete()


def running_address(data: Path) -> str | None:
    """Where this machine reaches the server. One that was killed leaves its note behind."""
    note = _file(data).peek()
    return note.address if note else None


def _file(data: Path) -> SmallFile[_Note]:
    return SmallFile(data / FILE_NAME, _Note.model_validate_json, durable=False)
