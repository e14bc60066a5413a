"""A real `charmtray serve` in a process of its own, for tests and benchmarks."""

import json
import re
import secrets
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

# Generous, for a loaded machine. Nothing waits this long unless it fails.
PATIENCE_S = 60


def wait_for(look, what="the condition"):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return found


# Windows has no other way to end a process than at once.
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class Client(httpx.Client):
    """A script that knows the table code."""

    def __init__(self, port, code):
        super().__init__(
            base_url=f"http://127.0.0.1:{port}",
            headers={"Authorization": f"Bearer {code}"} if code else {},
            timeout=PATIENCE_S,
            # The server may close an idle connection just as it is used again.
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=False,
            verify=False,
        )

    def state(self):
        return self.get("/ui/state").raise_for_status().json()

    def command(self, command, *, id=None, version=None):
        """The response to one command, by default made on the table as it is now."""
        state = self.state()
        seen = {
            "table": state["table"]["version"] if version is None else version,
            "tray": state["parts"]["commands"]["version"],
        }
        envelope = {"id": id or secrets.token_hex(8), "version": seen, "command": command}
        return self.post("/ui/commands", json=envelope)

    def do(self, type, /, **fields):
        """The response to the command of this type, made on all as it is now."""
        return self.command({"type": type, **fields})

    def demo(self, control, **body):
        """Use one of the demo tray's controls, and return the state once it has played out."""
        self.do(f"demo.{control}", **body).raise_for_status()
        return self.wait_for(lambda state: not state["parts"]["demo"]["busy"])

    def wait_for(self, holds):
        """The first state of which this holds."""
        return wait_for(lambda: state if holds(state := self.state()) else None, "a state")

    @contextmanager
    def events(self, path="/ui/events"):
        """An iterator over the stream's events, each a name and its data."""
        with self.stream("GET", path) as response:
            yield _parse_events(response.raise_for_status().iter_lines())


def changed(old, change):
    """As the page's script does it."""
    if "items" in change:
        return [old[item] if isinstance(item, int) else item[0] for item in change["items"]]
    if "keys" in change:
        return old | {key: changed(old[key], each) for key, each in change["keys"].items()}
    return change["value"]


def _parse_events(lines):
    """A change is given as the state that it makes."""
    name, state, deadline = None, None, time.monotonic() + PATIENCE_S
    for line in lines:
        field, _, value = line.partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            # Heartbeats would keep a wait for anything else alive for ever.
            if name != "heartbeat":
                deadline = time.monotonic() + PATIENCE_S
            assert time.monotonic() < deadline, "Gave up waiting for an event"
            data = json.loads(value)
            if name in ("state", "change"):
                state = changed(state, data) if name == "change" else data
                name, data = "state", state
            yield name, data


class Serving:
    """`start` after `stop` comes back on the same port with the same data."""

    def __init__(self, folder, *arguments, camera="demo", host_name="tray.test"):
        self.data = Path(folder) / "data"
        self.port = 0
        self.process = self.client = None
        self._log = Path(folder) / "serve.log"
        self._arguments = ["--camera", camera, "--allow-host", host_name, *arguments]

    @property
    def output(self):
        """All that it has printed since it last started."""
        return self._log.read_text()

    def link(self, host="127.0.0.1"):
        """The pairing link. The server also answers to tray.test."""
        return f"http://{host}:{self.port}/pair?code={self.code}"

    def start(self):
        self.launch()
        self.client.state()

    def launch(self):
        place = ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(self.data)]
        command = [sys.executable, "-m", "charmtray", "serve", *place, *self._arguments]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        printed = wait_for(self._invitation, "the server to start")
        self.port, self.code = int(printed[1]), printed[2]
        self.client = Client(self.port, self.code)

    def stop(self, by=signal.SIGTERM):
        """Returns the exit code."""
        self.process.send_signal(by)
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            if self.client:
                self.client.close()

    def _invitation(self):
        assert self.process.poll() is None, self.output
        return re.search(r":(\d+)/pair.*Table code: (.+?)\n", self.output, re.DOTALL)


@contextmanager
def serving(folder, *arguments, **options):
    server = Serving(folder, *arguments, **options)
    try:
        server.start()
        yield server
    finally:
        server.stop()


def typed(*faces):
    """The command that types these dice in."""
    return {"type": "type_dice", "dice": [{"face": face} for face in faces]}


def bid(count, face, in_play):
    """The command that opens a showdown, once Liar's Dice is the game."""
    return {"type": "liars.check", "count": count, "face": face, "in_play": in_play}


LIARS_DICE = {"type": "choose_game", "game": "liars-dice"}
