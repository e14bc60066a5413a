"""Sends a file for the browser to save, or a picture for it to keep."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

from server.errors import NotFoundError


def picture(jpeg: bytes | None) -> Response:
    """No address is used for a second picture, and a die must not flicker each time it is drawn."""
    if not jpeg:
        raise NotFoundError("That picture is no longer kept.")
    return Response(jpeg, 200, {"Cache-Control": "private, max-age=86400, immutable"}, "image/jpeg")


def download(content: bytes | Iterator[bytes], name: str, suffix: str, media_type: str) -> Response:
    """`name` may be anything that players typed."""
    stem = re.sub(r"[^\w -]+", "", name).strip() or "charmtray"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(stem)}{suffix}"}
    if isinstance(content, bytes):
        return Response(content, headers=headers, media_type=media_type)
    return StreamingResponse(content, headers=headers, media_type=media_type)
