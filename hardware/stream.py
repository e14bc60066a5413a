"""A camera on the network, which sends MJPEG over http or video over RTSP."""

import socket
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

import cv2

from hardware.capture import MJPEG, START_TIMEOUT_S, LiveCapture
from hardware.source import CameraError
from hardware.video import silence_opencv

USUAL_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}
# FFmpeg looks at some twenty frames of an RTSP stream before it gives the first.
OPEN_TIMEOUT_S = 9.0
CONNECT_TIMEOUT_S = 2.0
UNDECODED = -1


@dataclass(frozen=True)
class StreamAddress:
    """Only the host and the port are ever shown: a password may be in any other part."""

    url: str = field(repr=False)
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        scheme, _, rest = text.strip().partition("://")
        scheme = scheme.lower()
        if scheme not in USUAL_PORTS:
            raise CameraError("A camera's address must begin with http://, https:// or rtsp://.")
        url = f"{scheme}://{rest}"
        try:
            parts = urlsplit(url)
            host, port = parts.hostname, parts.port or USUAL_PORTS[scheme]
            # An @ beyond the host means that a password has been taken for the host.
            if host and url.isprintable() and url.count("@") == parts.netloc.count("@"):
                return cls(url, host, port)
        except ValueError:
            pass
        raise CameraError(
            "The camera's address cannot be read; give it as http://USER:PASSWORD@HOST:PORT/PATH, "
            "and in a password write / as %2F, ? as %3F, # as %23 and @ as %40."
        )

    @property
    def name(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"camera at {host}:{self.port}"


class StreamCamera(LiveCapture):
    """Frames are stamped as they arrive, since streams misstate their rate."""

    def __init__(self, address: StreamAddress) -> None:
        self.name = address.name
        no_video = CameraError(
            f"The {self.name} sends no live video; check the address's path, user and password, "
            "and close any other program that is watching it."
        )
        silence_opencv()
        options = {
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: round(1000 * OPEN_TIMEOUT_S),
            cv2.CAP_PROP_READ_TIMEOUT_MSEC: round(1000 * START_TIMEOUT_S),
            # Each further thread would hold one frame back.
            cv2.CAP_PROP_N_THREADS: 1,
        }
        capture = cv2.VideoCapture(
            address.url, cv2.CAP_FFMPEG, [number for pair in options.items() for number in pair]
        )
        if not capture.isOpened():
            raise _unreachable(address) or no_video
        if capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0:
            # Each time that it was opened again, its rolls would count again.
            capture.release()
            raise CameraError(
                f"The {self.name} sends a file, not live video; give the address of its stream."
            )
        super().__init__(
            capture, f"The {self.name} has stopped sending pictures; check it and its Wi-Fi."
        )
        if capture.get(cv2.CAP_PROP_FOURCC) == MJPEG:
            # OpenCV would squeeze a picture that has been turned or resized into its first shape.
            self._gives_jpegs = capture.set(cv2.CAP_PROP_FORMAT, UNDECODED)
        self._start(no_video)


def _unreachable(address: StreamAddress) -> CameraError | None:
    """OpenCV gives no reason for a failure, so find out whether anything answers."""
    try:
        socket.create_connection((address.host, address.port), CONNECT_TIMEOUT_S).close()
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "no answer"
        return CameraError(
            f"The {address.name} cannot be reached ({reason}); "
            "check the address, and that the camera is on and on this network."
        )
    return None
