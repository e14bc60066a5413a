"""Sends a file for the browser to save."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse


def download(content: bytes | Iterator[bytes], name: str, suffix: str, media_type: str) -> Response:
    """`name` may be anything that players typed."""
    stem = re.sub(r"[^\w -]+", "", name).strip() or "charmtray"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(stem)}{suffix}"}
    if isinstance(content, bytes):
        return Response(content, headers=headers, media_type=media_type)
    return StreamingResponse(content, headers=headers, media_type=media_type)
