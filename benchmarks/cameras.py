"""Real videos through a network stream and through a phone.

Run from the repository's root, on a quiet machine:

    python -m benchmarks.cameras VIDEO_FOLDER
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import TypeVar

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from hardware.jpeg import decode_frame
from hardware.source import Frame, FrameSource, Traits
from hardware.video import VideoFile
from station.station import Station
from tests.hardware.fakes import jpeg
from tests.hardware.streams import MjpegServer
from tests.phone import camera_arguments, chromium
from tests.rig import CODE, rigged
from tests.serving import wait_for
from vision.evaluation.videos import SLACK_S, RestVerdict, VideoSet, judge_video
from vision.labels import load_labels
from vision.labels.records import LabelledVideo
from vision.roll import PicturedRoll, WatchedRoll

FPS = 30
PHONE_ARGUMENTS = (
    "--headless",
    "--no-sandbox",
    "--disable-background-networking",
    "--disable-component-update",
    "--ignore-certificate-errors",
    "--remote-debugging-port=0",
    "--window-size=390,844",
)
# About what the phone's page asks its camera for.
MOST_PIXELS = 1280 * 960
# Black, while the camera starts; then the video's first frame, while the tray comes to rest.
BLACK_S, STILL_S = 4, 2

# Notes when the camera captured its first frame that is not black.
NOTE_FIRST_LIGHT = """
    const ask = HTMLVideoElement.prototype.requestVideoFrameCallback;
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
        return ask.call(this, (now, frame) => {
            if (!window.firstLight) {
                pixel.drawImage(this, 0, 0, 1, 1);
                const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
                const captured = performance.timeOrigin + (frame.captureTime ?? now);
                if (red + green + blue > 30) window.firstLight = captured / 1000;
            }
            callback(now, frame);
        });
    };
"""


Item = TypeVar("Item")
Playing = tuple[float, list[WatchedRoll]]
"""When the black ended, and the throws, by `time.monotonic()`."""
Way = Callable[[list[bytes], Path], Playing]
"""Plays the JPEGs to a tray."""


def as_jpegs(video: Path) -> list[bytes]:
    with VideoFile(video) as source:
        jpegs = []
        while frame := source.read():
            scale = min(1, math.sqrt(MOST_PIXELS / frame.image[..., 0].size))
            # Chromium's camera takes only even sizes.
            size = [2 * round(side * scale / 2) for side in frame.image.shape[1::-1]]
            jpegs.append(jpeg(cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA)))
    black = np.zeros_like(decode_frame(jpegs[0]))
    return [jpeg(black)] * BLACK_S * FPS + jpegs[:1] * STILL_S * FPS + jpegs + jpegs[-1:] * FPS


def throws_at(station: Station) -> list[WatchedRoll]:
    throws: list[WatchedRoll] = []

    def note(pictured: PicturedRoll) -> None:
        roll = pictured.roll
        if roll.thrown:
            throws.append(WatchedRoll(time.monotonic(), roll.thrown, roll.unclear, roll.time))

    station.rolls.add(note)
    return throws


def paced(frames: Iterable[Item], began: list[float]) -> Iterator[Item]:
    """Each at its time, however long the last one took. Notes the start in `began`."""
    began.append(time.monotonic())
    for number, each in enumerate(frames):
        time.sleep(max(0, began[-1] + number / FPS - time.monotonic()))
        yield each


class IdealCamera(FrameSource):
    """Has each frame ready at its time. Like a real one, it drops those that nobody waits for."""

    name, traits = "ideal camera", Traits(live=True, reopens=False)

    def __init__(self, jpegs: list[bytes]) -> None:
        self._jpegs = jpegs
        self.began = time.monotonic()

    def read(self) -> Frame | None:
        number = math.ceil((time.monotonic() - self.began) * FPS)
        if number >= len(self._jpegs):
            return None
        image, due = decode_frame(self._jpegs[number]), self.began + number / FPS
        time.sleep(max(0, due - time.monotonic()))
        return Frame(image, due)


def directly(jpegs: list[bytes], folder: Path) -> Playing:
    """What the others are compared with: no network, and no wait for decoding."""
    camera = IdealCamera(jpegs)
    plug = SimpleNamespace(name=camera.name, traits=camera.traits, open=lambda: camera)
    with rigged(folder, plug) as tray:
        throws = throws_at(tray.site.station)
        time.sleep(len(jpegs) / FPS)
    return camera.began + BLACK_S, throws


def by_stream(jpegs: list[bytes], folder: Path) -> Playing:
    began: list[float] = []
    with MjpegServer(lambda: paced(jpegs, began)) as camera, rigged(folder, camera.url) as tray:
        throws = throws_at(tray.site.station)
        time.sleep(len(jpegs) / FPS)
    return began[0] + BLACK_S, throws


def by_phone(jpegs: list[bytes], folder: Path) -> Playing:
    video = folder / "camera.y4m"
    _write_uncompressed(jpegs, video)
    with rigged(folder, "browser") as tray, _chromium(video, folder / "chromium") as address:
        throws = throws_at(tray.site.station)
        # Playwright copies every request's body, so it lets go before the dice are thrown.
        with sync_playwright() as playwright:
            page = playwright.chromium.connect_over_cdp(address).contexts[0].pages[0]
            page.add_init_script(NOTE_FIRST_LIGHT)
            port = tray.site.ports.open_https()
            page.goto(f"https://127.0.0.1:{port}/pair?code={CODE}&to=phone")
            by_wall_clock = wait_for(lambda: page.evaluate("window.firstLight"), "the video")
        first_light = by_wall_clock - time.time() + time.monotonic()
        time.sleep(max(0, first_light + len(jpegs) / FPS - BLACK_S - time.monotonic()))
    return first_light, throws


@contextmanager
def _chromium(video: Path, profile: Path) -> Iterator[str]:
    """Gives the address by which it can be steered."""
    command = [chromium(), *camera_arguments(video), *PHONE_ARGUMENTS, f"--user-data-dir={profile}"]
    with subprocess.Popen([*command, "about:blank"], stderr=subprocess.DEVNULL) as browser:
        try:
            note = profile / "DevToolsActivePort"
            port, *_ = wait_for(lambda: note.exists() and note.read_text().split(), "Chromium")
            yield f"http://127.0.0.1:{port}"
        finally:
            browser.terminate()


def _write_uncompressed(jpegs: list[bytes], video: Path) -> None:
    """As a sensor gives them. Decoding JPEGs would cost Chromium nearly half a core."""
    height, width = decode_frame(jpegs[0]).shape[:2]
    with video.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F{FPS}:1 Ip C420jpeg\n".encode())
        for each in jpegs:
            planes = cv2.cvtColor(decode_frame(each), cv2.COLOR_BGR2YUV_I420)
            file.write(b"FRAME\n" + planes.tobytes())
        # Or the disk would be busy while the video plays.
        os.fsync(file.fileno())


WAYS: dict[str, Way] = {"direct": directly, "stream": by_stream, "phone": by_phone}


def play(way: Way, video: LabelledVideo, jpegs: list[bytes]) -> list[RestVerdict]:
    with tempfile.TemporaryDirectory() as scratch:
        first_light, throws = way(jpegs, Path(scratch))
    start = first_light + STILL_S
    timed = [replace(each, time=each.time - start, rested=each.rested - start) for each in throws]
    length_s = len(jpegs) / FPS - BLACK_S - STILL_S
    during = [each for each in timed if 0 < each.rested < length_s]
    return judge_video(video.path, video.rests, during)


def describe(verdicts: list[RestVerdict]) -> str:
    figures, delays_s, late = VideoSet("", verdicts).figures, [], 0
    for verdict in verdicts:
        if verdict.rest and verdict.throw:
            shown_at = verdict.throw.time
            delays_s.append(shown_at - verdict.rest.start)
            late += shown_at > verdict.rest.end + SLACK_S
    rolls = f"{figures.rolls_right} of {figures.rolls} rolls right, {figures.extra_rolls} extra"
    if not delays_s:
        return rolls
    return (
        f"{rolls}, {1000 * mean(delays_s):.0f} ms after the dice stopped "
        f"(slowest {1000 * max(delays_s):.0f}), {late} shown only after their rest"
    )


def measure_rolls(folder: Path, ways: list[str], runs: int) -> None:
    videos = [each for each in load_labels(folder) if isinstance(each, LabelledVideo)]
    jpegs = {video.path: as_jpegs(video.path) for video in videos}
    verdicts: dict[str, list[RestVerdict]] = {way: [] for way in ways}
    # The ways take turns, so that a machine whose speed wanders favors none.
    for run, way in product(range(runs), ways):
        found = [each for video in videos for each in play(WAYS[way], video, jpegs[video.path])]
        verdicts[way] += found
        print(f"{way}, run {run + 1}: {describe(found)}", flush=True)
    for way in ways:
        print(f"{way}, all runs: {describe(verdicts[way])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--way", action="append", choices=WAYS, help="only this one")
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    for folder in options.folders:
        measure_rolls(folder, options.way or list(WAYS), options.runs)


if __name__ == "__main__":
    main()
