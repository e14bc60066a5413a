"""A note in the data folder by which `charmtray doctor` finds the server that is using it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from hardware.files import write_atomically
from server.addresses import EVERY_INTERFACE, page_addresses

FILE_NAME = "server.json"


class _Note(BaseModel):
    version: Literal[1] = 1
    address: str


@contextmanager
def announce(data: Path, host: str, port: int) -> Iterator[None]:
    address = page_addresses("127.0.0.1" if host in EVERY_INTERFACE else host, port)[0]
    note = _Note(address=address)
    # A full disk is no reason not to serve.
    with suppress(OSError):
        write_atomically(data / FILE_NAME, note.model_dump_json().encode(), durable=False)
    try:
        yield
    finally:
        with suppress(OSError):
            (data / FILE_NAME).unlink()


def running_address(data: Path) -> str | None:
    """Where this machine reaches the server. One that was killed leaves its note behind."""
    try:
        return _Note.model_validate_json((data / FILE_NAME).read_bytes()).address
    except (OSError, ValidationError):
        return None
