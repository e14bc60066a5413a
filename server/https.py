"""The second port. Browsers lend their camera, and keep the screen on, only to https pages."""

import socket
import ssl
from pathlib import Path
from typing import Self

from server.addresses import own_addresses, own_name
from server.run import ListenError, TlsListener, listen

FILE_NAME = "https.pem"
USUAL_PORT = 8443


class HttpsPort:
    """Stays closed until somebody needs it. From then on it is opened with every start."""

    def __init__(self, data: Path, host: str, port: int | None) -> None:
        """With no `port` it takes the usual one, or any other if that is in use."""
        self._path, self._host, self._port = data / FILE_NAME, host, port
        self._opened: TlsListener | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._opened:
            self._opened[0].close()

    @property
    def was_used(self) -> bool:
        """Its spare copy counts too."""
        return any(self._path.parent.glob(f"{FILE_NAME}*"))

    def opened(self) -> TlsListener | None:
        return self._opened

    def open(self) -> int:
        """The port's number. Raises `ListenError`. For one thread at a time."""
        if self._opened is None:
            context = self._tls_context()
            self._opened = self._listen(), context
        return int(self._opened[0].getsockname()[1])

    def _tls_context(self) -> ssl.SSLContext:
        # Its library takes memory that a tray without https need not spend.
        from server.certificate import tls_context

        try:
            return tls_context(self._path, ["localhost", f"{own_name()}.local", *own_addresses()])
        except OSError as error:
            raise ListenError(
                f"The certificate for https was not saved ({error.strerror}): check the disk."
            ) from error

    def _listen(self) -> socket.socket:
        if self._port is not None:
            return listen(self._host, self._port, "--https-port")
        try:
            return listen(self._host, USUAL_PORT)
        except ListenError:
            return listen(self._host, 0)
