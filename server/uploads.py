"""Receives a file that is sent as a request's body."""

import secrets
import tempfile
from collections.abc import Callable
from typing import IO, Any, TypeVar

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from server import limits
from server.commands import Once
from server.errors import RequestError
from server.page_state import PageState
from server.site import Site
from table.model import Token

# Holds a phone's photo. Anything larger waits its turn on disk.
IN_MEMORY_BYTES = 8 * limits.MEGABYTE

DESCRIPTION: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}

Result = TypeVar("Result")


class Uploads:
    """One route's files. The guard has seen to their size, and to senders that stall."""

    def __init__(self) -> None:
        self._under_way = 0

    async def receive(self, request: Request, use: Callable[[IO[bytes]], Result]) -> Result:
        """Once the whole file is here, call `use` off the event loop."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            message = "Send the file itself as the body, not a form (curl: --data-binary @FILE)."
            raise RequestError(415, "form", message)
        if self._under_way >= limits.UPLOADS:
            raise RequestError(503, "busy", "Other files are being sent: try again in a moment.")
        self._under_way += 1
        try:
            with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
                file.seek(0)
                return await run_in_threadpool(use, file)
        finally:
            self._under_way -= 1


def take_files(site: Site, path: str, limit: int, take: Callable[[IO[bytes], str], None]) -> None:
    """A file cannot travel in an envelope, so its id is in the address. It is never stale."""
    uploads, once = Uploads(), Once()
    site.uploads[path] = limit

    @site.router.post(path, name=take.__name__, response_model=PageState, openapi_extra=DESCRIPTION)
    async def receive(request: Request, id: Token | None = None) -> Response:
        key = id or secrets.token_hex(8)
        await uploads.receive(request, lambda file: once.do(key, lambda: take(file, key)))
        return site.page.latest()
