"""All that `serve` runs, inside the test's process, with a camera that can be made to fail."""

import functools
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from charmtray.serving import Options, assemble
from hardware.demo import DemoTray
from hardware.selection import GIVEN, PHONE, Device
from hardware.source import CameraError, FrameSource, Traits
from server.run import Server
from server.site import Site
from station.choice import CameraChoice
from station.station import Station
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


@functools.cache
def reader():
    return Reader(threads=1)


@dataclass
class StandInReader:
    read: object

    def fitted(self, *_, **__):
        return self


@dataclass
class Rig:
    site: Site
    app: object
    choice: CameraChoice
    station: Station
    client: Client
    stranger: Client
    """Knows no code."""

    def take_roll(self, roll):
        """Hand the table a roll that no camera saw."""
        return self.station.run(self.station.table.take_roll, roll)

    def catch_up(self):
        """Wait until what has happened so far is also recorded, taught and shown."""
        for worker in (self.station, self.station.chores, self.station):
            worker.catch_up()


@contextmanager
def rigged(data, camera=None, read=None, webhook=None, **options):
    """`camera` is a `Socket`, a `Demo` or what `--camera` takes, and by default is unplugged.

    `read` stands in for the networks, and `options` are those of `serve`.
    """
    camera = camera or Socket("No USB camera was found; plug it in.")
    if not isinstance(camera, str):
        camera = Device(GIVEN, camera.name, camera.traits, camera.open)
    with ExitStack() as stack:
        options = Options(camera, "127.0.0.1", 0, data, CODE, [], webhook, **options)
        site = assemble(options, stack, StandInReader(read) if read else reader())
        choice = site.station.camera.choice
        server = Server(site)
        thread = threading.Thread(target=server.run, args=[[site.ports.http]], daemon=True)
        stack.enter_context(site.station.running())
        # A phone has nothing to say until the test sends a frame.
        site.station.camera.first_status(0 if choice.id == PHONE else PATIENCE_S)
        thread.start()
        try:
            with Client(site.port, CODE) as client, Client(site.port, None) as stranger:
                client.state()
                yield Rig(site, site.app, choice, site.station, client, stranger)
        finally:
            server.should_exit = True
            thread.join(PATIENCE_S)
