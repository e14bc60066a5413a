"""The station and its server inside the test's process, with a camera that can be made to fail."""

import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from charmtray.serving import Options, _optional_parts, assemble
from hardware.demo import DemoTray
from hardware.source import CameraError, FrameSource, Traits
from server.access import Access
from server.app import create_app
from server.run import Server, listen
from server.site import Site
from station.camera import Camera
from station.pictures import Pictures
from station.station import Station
from table.table import Table
from tests.serving import PATIENCE_S, Client
from vision.reader import Reader

CODE = "TEST-CODE"


class Socket:
    """A place to plug in a camera, which looks at a demo tray."""

    name = "USB camera"
    traits = Traits(live=True)

    def __init__(self, fault=None):
        self.tray = DemoTray(seed=1)
        self.fault = fault
        """The message of the error that opening and reading raise."""
        self.answering = threading.Event()
        """While this is clear, the driver hangs."""
        self.answering.set()
        self.opened = []

    def open(self):
        if self.fault:
            raise CameraError(self.fault)
        self.opened.append(PluggedCamera(self))
        return self.opened[-1]

    def found_better(self):
        return False


class PluggedCamera(FrameSource):
    traits = Socket.traits
    name = "test camera"

    def __init__(self, socket):
        self._socket = socket
        self.closed = False

    def read(self):
        self._socket.answering.wait(PATIENCE_S)
        if self._socket.fault:
            raise CameraError(self._socket.fault)
        if not self._socket.tray.busy:
            time.sleep(0.02)
        return self._socket.tray.read()

    def now(self):
        return self._socket.tray.now()

    def close(self):
        self.closed = True


class Demo:
    """The demo tray on its simulated clock: flat out while it plays, and idle in between."""

    name, traits = DemoTray.name, DemoTray.traits

    class Tray(DemoTray):
        def read(self):
            if not self.busy:
                time.sleep(0.02)
            return super().read()

    def __init__(self):
        self.tray = self.Tray(seed=1)

    def open(self):
        return self.tray

    def found_better(self):
        return False


@dataclass
class Rig:
    station: Station
    site: Site
    app: object
    client: Client
    stranger: Client
    """Knows no code."""


@contextmanager
def rigged(data, choice=None, read=lambda image: [], parts=(), *, whole=False):
    """With no `choice`, the camera is unplugged. `whole` adds the optional parts of `serve`."""
    with ExitStack() as stack:
        table = stack.enter_context(Table(data))
        listener = stack.enter_context(listen("127.0.0.1", 0))
        port = listener.getsockname()[1]
        camera = Camera(choice or Socket("No USB camera was found; plug it in."), back_off_s=[0.05])
        station = Station(table, camera, Pictures(data / "pictures"), read)
        site = Site(station, Access(data, CODE), "127.0.0.1", port)
        if whole:
            options = Options("demo", site.host, port, data, CODE, host_names=[], webhook=None)
            parts = _optional_parts(options, station, Reader(threads=1), stack)
        app = create_app(site, parts)
        server = Server(app, site.end_streams)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        stack.enter_context(station)
        camera.first_status(PATIENCE_S)
        thread.start()
        try:
            with Client(port, CODE) as client, Client(port, None) as stranger:
                client.state()
                yield Rig(station, site, app, client, stranger)
        finally:
            server.should_exit = True
            thread.join(PATIENCE_S)


@contextmanager
def assembled(data, camera, **options):
    """All that `serve --camera` runs, https included."""
    with ExitStack() as stack:
        tray = assemble(Options(camera, "127.0.0.1", 0, data, CODE, [], None, **options), stack)
        server = Server(tray.app, tray.site.end_streams, tray.https.opened)
        thread = threading.Thread(target=server.run, args=[[tray.listener]], daemon=True)
        stack.enter_context(tray.site.station)
        thread.start()
        try:
            yield tray
        finally:
            server.should_exit = True
            thread.join(PATIENCE_S)


@contextmanager
def served(data, camera):
    """A rig with every route that `serve --camera` has."""
    with (
        assembled(data, camera) as tray,
        Client(tray.site.port, CODE) as client,
        Client(tray.site.port, None) as stranger,
    ):
        tray.site.station.camera.first_status(PATIENCE_S)
        client.state()
        yield Rig(tray.site.station, tray.site, tray.app, client, stranger)
