"""Asks a camera's web server for its stream, and reads it if it is a series of JPEGs.

OpenCV can too, but gives no reason for a failure, and decodes a first picture of any size.
"""

import ipaddress
import itertools
import re
import ssl
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial

import httpx

from hardware.capture import START_TIMEOUT_S, Grabs
from hardware.jpeg import JpegError, decode_quietly
from hardware.source import CameraError
from hardware.stream_address import StreamAddress

START_OF_JPEG = b"\xff\xd8"
END_OF_JPEG = b"\xff\xd9"
# Those two, or the head of a segment, with its length.
MARK = re.compile(rb"\xff(?:[\xd8\xd9]|[\xc0-\xcf\xda-\xfe]..)", re.DOTALL)
MOST_BYTES_A_PICTURE = 20_000_000
LOGINS = {"digest": httpx.DigestAuth, "basic": httpx.BasicAuth}


def open_mjpeg(address: StreamAddress, opened: ExitStack) -> Grabs | None:
    """None if the camera answers with video of another kind."""
    try:
        response = _ask(address, opened)
    except httpx.RemoteProtocolError:
        # FFmpeg forgives more.
        return None
    except (KeyError, NotImplementedError, httpx.ProtocolError):
        # So httpx refuses a form of Digest that it does not know.
        raise _unsupported_login(address) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise _failure(address, error) from None
    kind = response.headers.get("content-type", "").lower()
    chunks = _until_it_breaks(response)
    first = next(chunks, b"")
    if kind.startswith("text/html"):
        raise address.wrong_kind("a web page")
    is_labelled = kind.startswith(("multipart/", "image/"))
    if not is_labelled and not first.lstrip().startswith((START_OF_JPEG, b"--")):
        return None
    jpegs = jpegs_in(itertools.chain([first], chunks))
    is_file = "content-length" in response.headers and not kind.startswith("multipart/")
    # A first picture that is too large is refused, but a damaged one only skipped.
    with suppress(JpegError):
        decode_quietly(next(jpegs, b""))
    if not next(jpegs, b""):
        if is_file or kind.startswith("image/"):
            raise address.wrong_kind("a single snapshot")
        raise CameraError(address.no_video)
    if is_file:
        raise address.wrong_kind("a file")
    return (partial(decode_quietly, jpeg) for jpeg in jpegs)


def jpegs_in(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cameras disagree on boundaries and lengths, so it goes by the pictures' own marks."""
    held, searched = bytearray(), 0
    for chunk in chunks:
        held += chunk
        while mark := MARK.search(held, searched):
            start, end = mark.span()
            if (found := bytes(mark[0])) == START_OF_JPEG:
                del held[:start]
                searched = len(found)
            elif found == END_OF_JPEG:
                yield bytes(held[:end])
                del held[:end]
                searched = 0
            else:
                # A segment may hold a thumbnail, with marks of its own.
                searched = start + 2 + int.from_bytes(found[2:])
        # A mark may have been cut in two.
        searched = max(searched, len(held) - 3)
        if len(held) > MOST_BYTES_A_PICTURE:
            raise CameraError("The camera sends over 20 MB for one picture; lower its resolution.")


def _ask(address: StreamAddress, opened: ExitStack) -> httpx.Response:
    client = httpx.Client(
        headers={"Accept-Encoding": "identity"},
        verify=not _is_local(address.host) and httpx.create_ssl_context(),
        timeout=START_TIMEOUT_S,
        follow_redirects=True,
        trust_env=False,
    )
    opened.enter_context(client)
    url = httpx.URL(address.url)
    # The password is sent only once the camera has said in what form.
    plain = url.copy_with(userinfo=b"")
    response = opened.enter_context(client.stream("GET", plain))
    if response.status_code == httpx.codes.UNAUTHORIZED:
        response.close()
        login = _login(address, response.headers.get("www-authenticate", ""), url)
        response = opened.enter_context(client.stream("GET", plain, auth=login))
    if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise CameraError(f"The {address.name} refuses the login; check the user and the password.")
    if not response.is_success:
        raise CameraError(
            f"The {address.name} answers with status {response.status_code}; check the address's "
            "path, and close any other program that is watching it."
        )
    return response


def _login(address: StreamAddress, challenge: str, url: httpx.URL) -> httpx.Auth:
    offered = [kind for kind in LOGINS if re.search(rf"(^|,)\s*{kind}\b", challenge, re.IGNORECASE)]
    if not offered:
        raise _unsupported_login(address)
    if not url.username:
        raise CameraError(
            f"The {address.name} wants a login; give it as http://USER:PASSWORD@HOST:PORT/PATH."
        )
    return LOGINS[offered[0]](url.username, url.password)


def _unsupported_login(address: StreamAddress) -> CameraError:
    return CameraError(
        f"The {address.name} wants a kind of login that is not supported; "
        "set it to Basic or Digest, or switch it off."
    )


def _until_it_breaks(response: httpx.Response) -> Iterator[bytes]:
    with suppress(httpx.HTTPError):
        yield from response.iter_raw()


def _is_local(host: str) -> bool:
    """A camera in the house can only have a certificate of its own making."""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(".local")


def _failure(address: StreamAddress, error: BaseException) -> CameraError:
    while cause := error.__cause__ or error.__context__:
        error = cause
        if isinstance(error, ssl.SSLCertVerificationError):
            return CameraError(
                f"The certificate of the {address.name} is not trusted ({error.verify_message}); "
                "renew it, or give the camera's address on your own network."
            )
        if isinstance(error, ssl.SSLError):
            return CameraError(f"The {address.name} does not speak https; try http:// instead.")
    return address.unreachable(error)
