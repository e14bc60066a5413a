"""Where the server listens. Only an https page may use a camera, or keep the screen on."""

import errno
import socket
import ssl
from pathlib import Path

from server import limits
from server.addresses import own_addresses, own_name

CERTIFICATE_FILE = "https.pem"
USUAL_HTTPS_PORT = 8443


class ListenError(Exception):
    """The address cannot be used. The message names the cause and the cure."""


def listen(host: str, port: int, option: str = "--port") -> socket.socket:
    """Take the address before anything is printed; port 0 takes any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                cause = f"Port {port} is in use: stop what is using it, or choose another {option}."
            case errno.EACCES:
                cause = f"Port {port} is reserved for the system: choose a {option} above 1023."
            case _:
                cause = f"Cannot listen on {host!r}: give --host an address of this machine."
        raise ListenError(cause) from error
    # Connections inherit these. The last two make the system drop a tablet that has vanished.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, limits.STALLED_S)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, limits.STALLED_S * 1000)
    return listener


class Ports:
    """The https one stays closed until somebody needs it. Raises `ListenError`."""

    def __init__(self, data: Path, host: str, port: int, https_port: int | None) -> None:
        """With no `https_port` it takes the usual one, or any other if that is in use."""
        self.host, self.https_port = host, https_port
        self.http = listen(host, port)
        self.port: int = self.http.getsockname()[1]
        self.https: tuple[socket.socket, ssl.SSLContext] | None = None
        self._certificate = data / CERTIFICATE_FILE
        self._usual_https_port = USUAL_HTTPS_PORT if port else 0

    def close(self) -> None:
        self.http.close()
        if self.https:
            self.https[0].close()

    @property
    def https_was_used(self) -> bool:
        """The certificate's spare copy counts too."""
        return any(self._certificate.parent.glob(f"{CERTIFICATE_FILE}*"))

    def open_https(self) -> int:
        """The port's number. For one thread at a time."""
        if self.https is None:
            context = self._tls_context()
            self.https = self._listen_for_https(), context
        self.https_port = int(self.https[0].getsockname()[1])
        return self.https_port

    def _tls_context(self) -> ssl.SSLContext:
        # Its library takes memory that a tray without https need not spend.
        from server.certificate import tls_context

        hosts = ["localhost", f"{own_name()}.local", *own_addresses()]
        try:
            return tls_context(self._certificate, hosts)
        except OSError as error:
            raise ListenError(
                f"The certificate for https was not saved ({error.strerror}): check the disk."
            ) from error

    def _listen_for_https(self) -> socket.socket:
        if self.https_port is not None:
            return listen(self.host, self.https_port, "--https-port")
        try:
            return listen(self.host, self._usual_https_port)
        except ListenError:
            return listen(self.host, 0)
