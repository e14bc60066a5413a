"""A network camera's address, and what people are told when nothing good comes from it."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from hardware.source import CameraError

USUAL_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}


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

    @property
    def stopped(self) -> str:
        return f"The {self.name} has stopped sending pictures; check it and its Wi-Fi."

    @property
    def no_video(self) -> str:
        return (
            f"The {self.name} sends no live video; check the address's path, user and password, "
            "set its login to Basic or Digest with MD5, and close other programs that watch it."
        )

    def wrong_kind(self, what: str) -> CameraError:
        return CameraError(
            f"The {self.name} sends {what}, not live video; give the address of its stream, "
            "which often ends in /video or /stream."
        )

    def unreachable(self, error: BaseException) -> CameraError:
        reason = getattr(error, "strerror", None) or "no answer"
        return CameraError(
            f"The {self.name} cannot be reached ({reason}); "
            "check the address, and that the camera is on and on this network."
        )
