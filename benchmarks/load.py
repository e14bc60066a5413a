"""The server under load, through the demo tray's frames and the real networks. Linux only.

Run from the repository's root: python -m benchmarks.load [reach|endurance|resident|faults]
"""

# The test rig that this drives carries no annotations.
# mypy: allow-untyped-calls

import argparse
import asyncio
import multiprocessing
import random
import re
import signal
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from unittest.mock import patch

import cv2
import httpx

from benchmarks.baseline import PI_FRAME
from hardware.demo import DemoDie, DemoTray
from station import memory
from tests.rig import CODE, Demo, Rig, Socket, rigged
from tests.serving import LIARS_DICE, bid, serving, wait_for
from vision.roll import PicturedRoll
from vision.watcher import Watcher

CLIENTS = 20
DICE = 5
PHOTOS = ((4000, 3000), (8000, 6000))


def reach(folder: Path, rolls: int = 200) -> None:
    """From the watcher's decision, through the journal, to the slowest client."""
    decided: list[float] = []
    ours, theirs = multiprocessing.Pipe()
    demo = Demo()

    rolls_of = Watcher.rolls

    def noting_the_time(watcher: Watcher) -> Iterator[PicturedRoll]:
        for pictured in rolls_of(watcher):
            if pictured.roll.is_throw:
                decided.append(time.monotonic())
            yield pictured

    with patch.object(Watcher, "rolls", noting_the_time), rigged(folder, demo) as rig:
        start = multiprocessing.get_context("spawn").Process
        start(target=_listen, args=(rig.site.port, rolls, theirs), daemon=True).start()
        ours.recv()
        rig.client.command(LIARS_DICE)
        for _ in range(rolls):
            _play_showdown(rig, demo.tray)
        heard = ours.recv()
    delays = [1000 * (max(times) - at) for at, *times in zip(decided, *heard, strict=True)]
    print(
        f"{rolls} rolls reached all {CLIENTS} clients in {statistics.median(delays):.0f} ms "
        f"(median), {statistics.quantiles(delays, n=20)[-1]:.0f} ms (95th percentile)"
    )


def _listen(port: int, rolls: int, pipe: Connection) -> None:
    """In a process of its own. Sends back when each client heard of each roll."""

    async def client(http: httpx.AsyncClient, connected: asyncio.Barrier) -> list[float]:
        heard: dict[str, float] = {}
        async with http.stream("GET", f"http://127.0.0.1:{port}/ui/events") as response:
            if await connected.wait() == 0:
                pipe.send("connected")
            async for line in response.aiter_lines():
                # A die's id is its roll's and its number. Parsing would slow the clients.
                for roll in re.findall(r'"(\w+):0"', line):
                    heard.setdefault(roll, time.monotonic())
                if len(heard) == rolls:
                    break
        return list(heard.values())

    async def clients() -> list[list[float]]:
        headers, connected = {"Authorization": f"Bearer {CODE}"}, asyncio.Barrier(CLIENTS)
        async with httpx.AsyncClient(headers=headers, timeout=None, trust_env=False) as http:
            return await asyncio.gather(*(client(http, connected) for _ in range(CLIENTS)))

    pipe.send(asyncio.run(clients()))


def _play_showdown(rig: Rig, tray: DemoTray) -> None:
    rig.client.command(bid(2, "4", DICE)).raise_for_status()
    tray.throw([DemoDie()] * DICE)
    wait_for(lambda: not tray.busy)
    check = rig.station.table.view().check
    if check and check.stage != "settled":
        # The reader had a doubt, and nobody is here to answer it.
        rig.client.command({"type": "cancel_check", "check": check.id}).raise_for_status()


def endurance(folder: Path, rolls: int = 2000) -> None:
    """Plain rolls of one to five dice. Each must be in the journal once, with its dice."""
    chance = random.Random(1)
    demo = Demo()
    once = 0
    with rigged(folder, demo) as rig:
        table = rig.station.table
        rig.client.demo("hand", shown=False)
        last_entry = 0
        for number in range(1, rolls + 1):
            dice = [DemoDie(color=chance.choice(["red", "green", "blue"])) for _ in range(DICE)]
            thrown = demo.tray.throw(dice[: chance.randint(1, DICE)])
            wait_for(lambda: not demo.tray.busy)
            latest = table.history.entries(table.view().campaign.id, kinds=["roll"])
            new = [entry for entry in islice(latest, 5) if entry.id > last_entry]
            last_entry = max([last_entry, *(entry.id for entry in new)])
            counted = [len(entry.dice) for entry in new]
            if counted == [len(thrown)]:
                once += 1
            else:
                print(f"Roll {number} of {len(thrown)} dice was counted as {counted}", flush=True)
            if number % max(1, rolls // 10) == 0:
                resident = _megabytes("self", "VmRSS")
                print(f"{once} of {number} counted exactly once; {resident} MB", flush=True)


def resident(folder: Path, rolls: int = 10) -> None:
    """The real command, on frames of a Pi camera's size, with clients and then photos."""
    tray, video = DemoTray(seed=1), folder / "throws.avi"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 20, PI_FRAME)
    for _ in range(rolls):
        tray.throw([DemoDie()] * 30)
        for frame in tray.play():
            writer.write(cv2.resize(frame.image, PI_FRAME))
    writer.release()

    with serving(folder, camera=str(video)) as server, ExitStack() as streams:
        for _ in range(CLIENTS):
            streams.enter_context(server.client.events())
        while server.client.state()["camera"]["state"] != "ended":
            server.client.get("/ui/live.jpg")
            time.sleep(0.2)
        print(f"Rolls of 30 dice: at most {_megabytes(server.process.pid, 'VmHWM')} MB resident")
        for size in PHOTOS:
            photo = cv2.imencode(".jpg", cv2.resize(tray.read().image, size))[1].tobytes()
            for _ in range(3):
                server.client.post("/api/v1/photo", content=photo).raise_for_status()
            # The answer comes before the last photo has been recorded and let go.
            time.sleep(1)
            peak, now = (_megabytes(server.process.pid, key) for key in ("VmHWM", "VmRSS"))
            print(f"Photos of {size[0]} x {size[1]}: at most {peak} MB, and {now} MB afterwards")


def faults(folder: Path, times: int = 5) -> None:
    """How long a hung camera takes to reach a page, and a signal to end the server."""
    socket, noticed, ended = Socket(), [], []
    with rigged(folder / "hung", socket) as rig, rig.client.events() as events:
        cameras = (state["camera"]["state"] for name, state in events if name == "state")
        for _ in range(times):
            next(state for state in cameras if state == "ok")
            socket.answering.clear()
            noticed.append(_seconds(lambda: next(state for state in cameras if state == "failed")))
            socket.answering.set()
    for stop in [signal.SIGINT, signal.SIGTERM] * times:
        with serving(folder) as server, ExitStack() as streams:
            for _ in range(CLIENTS):
                streams.enter_context(server.client.events())
            server.process.send_signal(stop)
            ended.append(_seconds(server.process.wait))
    print(f"A hung camera was on the page within {max(noticed):.1f} s")
    print(f"A signal ended the server within {max(ended):.1f} s, with {CLIENTS} streams open")


def _seconds(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return time.monotonic() - began


def _megabytes(process: int | str, key: str) -> int:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return round(int(dict(line.split(":", 1) for line in lines)[key].split()[0]) * 1024 / 1e6)


def main() -> None:
    memory.share_one_heap()
    parts = {part.__name__: part for part in (reach, endurance, resident, faults)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="by default, all")
    parser.add_argument("--count", type=int, help="rolls or repeats, instead of the usual number")
    arguments = parser.parse_args()
    for name in [arguments.part] if arguments.part else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), *([arguments.count] if arguments.count else []))


if __name__ == "__main__":
    main()
