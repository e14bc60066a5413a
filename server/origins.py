"""Lets pages on other sites, such as a virtual tabletop, read rolls and do nothing else."""

from collections.abc import Collection
from contextlib import suppress

import httpx
from starlette.requests import Request

from server.access import Access
from server.errors import RequestError
from table.errors import RefusedError

READ_ONLY = "read-only"
"""The purpose of the token that reads rolls."""
READABLE_PATHS = ("/api/v1/rolls", "/api/v1/events", "/api/v1/state")
PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET",
    "Access-Control-Allow-Headers": "Authorization, Cache-Control, Content-Type, Last-Event-ID",
    # Chrome asks for this before it lets a public site reach the local network.
    "Access-Control-Allow-Private-Network": "true",
}


def origin_of(address: str) -> str:
    """The origin of the page at this address, as browsers send it."""
    with suppress(httpx.InvalidURL):
        url = httpx.URL(address.strip().lower())
        if url.scheme in ("http", "https") and url.host and "*" not in address:
            return f"{url.scheme}://{url.netloc.decode()}"
    raise RefusedError(f"“{address}” names no one site: write it like http://localhost:30000.")


def is_foreign(request: Request) -> bool:
    origin = request.headers.get("origin")
    return (
        origin is not None and origin.lower().partition("://")[2] != request.headers["host"].lower()
    )


def is_invited(request: Request, origins: Collection[str]) -> bool:
    """Whether a page on an allowed origin asks for something that it may read."""
    reads = request.method in ("GET", "OPTIONS") and request.scope["path"] in READABLE_PATHS
    return reads and is_foreign(request) and request.headers["origin"] in origins


def has_read_token(request: Request, access: Access, *, invited: bool) -> bool:
    """False if the table code is to decide. Raises for a wrong token, or one that is misused."""
    readable = request.method == "GET" and request.scope["path"] in READABLE_PATHS
    # A browser's EventSource can send no header.
    in_query = request.query_params.get("token") if readable else None
    offered = in_query or request.headers.get("authorization", "").partition(" ")[2]
    if not access.is_token(READ_ONLY, offered.strip()):
        if invited or in_query:
            message = "That is not the read-only token: copy it again from Remote players."
            raise RequestError(401, "wrong", message)
        return False
    if not readable:
        raise RequestError(403, "read-only", "This token only reads rolls: use the table code.")
    if is_foreign(request) and not invited:
        message = "This site may not read rolls: allow it under Remote players."
        raise RequestError(403, "foreign-origin", message)
    return True
