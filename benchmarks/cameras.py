"""Real videos through a network stream and through a phone; and the hint about mirrors.

Run from the repository's root, on a quiet machine:

    python -m benchmarks.cameras rolls VIDEO_FOLDER
    python -m benchmarks.cameras mirror PHOTO_FOLDER...
"""

import argparse
import math
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from hardware.mirror import flipped
from hardware.source import Image
from hardware.video import VideoFile
from station.mirror_hint import MirrorHint
from station.station import Station
from tests.hardware.fakes import jpeg
from tests.hardware.streams import MjpegServer
from tests.phone import launch_with_camera
from tests.rig import CODE, assembled
from tests.serving import wait_for
from vision.evaluation.videos import Throw, VideoSet, judge_video
from vision.labels import load_labels
from vision.labels.records import LabelledVideo
from vision.photo import load_photo
from vision.reader import Reader
from vision.roll import PicturedRoll

# Chromium plays a file of JPEGs at this rate.
FPS = 30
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

Way = Callable[[list[bytes], Path], tuple[float, list[Throw]]]
"""Plays the JPEGs to a tray. Gives when the black ended, and the throws, by `time.time()`."""


def as_jpegs(video: Path) -> list[bytes]:
    with VideoFile(video) as source:
        jpegs = []
        while frame := source.read():
            scale = min(1, math.sqrt(MOST_PIXELS / frame.image[..., 0].size))
            # Chromium's camera takes only even sizes.
            size = [2 * round(side * scale / 2) for side in frame.image.shape[1::-1]]
            jpegs.append(jpeg(cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA)))
    black = np.zeros_like(_decoded(jpegs[0]))
    return [jpeg(black)] * BLACK_S * FPS + jpegs[:1] * STILL_S * FPS + jpegs + jpegs[-1:] * FPS


def throws_at(station: Station) -> list[Throw]:
    throws: list[Throw] = []

    def note(pictured: PicturedRoll) -> None:
        if pictured.roll.thrown:
            throws.append(Throw(time.time(), pictured.roll.thrown))

    station.rolls.add(note)
    return throws


def by_stream(jpegs: list[bytes], folder: Path) -> tuple[float, list[Throw]]:
    began = []

    def paced() -> Iterator[bytes]:
        began.append(time.time())
        for number, each in enumerate(jpegs):
            time.sleep(max(0, began[-1] + number / FPS - time.time()))
            yield each

    with MjpegServer(paced) as camera, assembled(folder, camera.url) as tray:
        throws = throws_at(tray.site.station)
        time.sleep(len(jpegs) / FPS)
    return began[0] + BLACK_S, throws


def by_phone(jpegs: list[bytes], folder: Path) -> tuple[float, list[Throw]]:
    video = folder / "camera.mjpeg"
    video.write_bytes(b"".join(jpegs))
    with assembled(folder, "browser") as tray, sync_playwright() as playwright:
        throws = throws_at(tray.site.station)
        with launch_with_camera(playwright, video) as browser:
            page = browser.new_page(ignore_https_errors=True)
            page.add_init_script(NOTE_FIRST_LIGHT)
            page.goto(f"https://127.0.0.1:{tray.https.open()}/pair?code={CODE}&to=phone")
            first_light = wait_for(lambda: page.evaluate("window.firstLight"), "the video")
            time.sleep(max(0, first_light + len(jpegs) / FPS - BLACK_S - time.time()))
            print(*page.locator(".muted").all_inner_texts())
    return first_light, throws


def by_file(jpegs: list[bytes], folder: Path) -> tuple[float, list[Throw]]:
    """What the others are compared with: every frame, in time, with no network."""
    video, images = folder / "camera.avi", (_decoded(each) for each in jpegs)
    size = _decoded(jpegs[0]).shape[1::-1]
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"mp4v"), FPS, size)
    for image in images:
        writer.write(image)
    writer.release()
    with assembled(folder, str(video)) as tray:
        camera, throws = tray.site.station.camera, throws_at(tray.site.station)
        lit = []
        camera.frames.add(lambda frame: frame.time >= BLACK_S and lit.append(time.time()))
        while camera.status.state != "ended":
            time.sleep(0.5)
    return lit[0], throws


def _decoded(content: bytes) -> Image:
    return cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)


WAYS: dict[str, Way] = {"file": by_file, "stream": by_stream, "phone": by_phone}


def measure_rolls(folder: Path, ways: list[str]) -> None:
    videos = [each for each in load_labels(folder) if isinstance(each, LabelledVideo)]
    played = {video.path: as_jpegs(video.path) for video in videos}
    for way in ways:
        verdicts = []
        for video in videos:
            jpegs = played[video.path]
            with tempfile.TemporaryDirectory() as scratch:
                first_light, throws = WAYS[way](jpegs, Path(scratch))
            timed = [Throw(each.time - first_light - STILL_S, each.dice) for each in throws]
            length_s = len(jpegs) / FPS - BLACK_S - STILL_S
            during = [each for each in timed if 0 < each.time < length_s]
            verdicts += judge_video(video.path, video.rests, during)
        figures = VideoSet(way, verdicts).figures
        print(
            f"{way}: {figures.rolls_right} of {figures.rolls} rolls right, {figures.extra_rolls} "
            f"extra, {figures.mean_delay_ms} ms after the dice stopped"
        )


def measure_mirror_hint(folders: list[Path]) -> None:
    """Each photo is a throw."""
    reader = Reader(threads=1)
    for folder in folders:
        for name, change in (("as taken", np.asarray), ("mirrored", flipped)):
            hint, hinted = MirrorHint(reader.read), []
            for photo in load_labels(folder):
                image = change(load_photo(photo.path))
                hint.see(reader.read(image), image)
                hinted.append(hint.looks_mirrored)
            first = f", first at throw {hinted.index(True) + 1}" if any(hinted) else ""
            print(f"{folder.name}, {name}: hinted after {sum(hinted)} of {len(hinted)}{first}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["rolls", "mirror"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--way", action="append", choices=WAYS, help="only this one")
    options = parser.parse_args()
    if options.part == "mirror":
        measure_mirror_hint(options.folders)
        return
    for folder in options.folders:
        measure_rolls(folder, options.way or list(WAYS))


if __name__ == "__main__":
    main()
