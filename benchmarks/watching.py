"""What a still tray and a throw cost the watcher, and a large photo in memory. Linux only.

Run from the repository's root: python -m benchmarks.watching BASELINE.onnx [PHOTO...]
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ExifTags

from benchmarks.baseline import PI_FRAME, THREADS, pi_frames, race
from hardware.demo import DemoDie, DemoTray
from rules.dice import Reading
from vision.detector import Focus
from vision.photo import load_photo
from vision.reader import Reader
from vision.seen import Image
from vision.watcher import Watcher
from vision.watching.floor import Floor
from vision.watching.memory import Memory
from vision.watching.reads import TrayRead
from vision.watching.search import Search
from vision.watching.thumbnail import Thumbnail

LARGE_PHOTO = (8000, 6000)
FPS = 30
THROWS = 20
ON_ITS_SIDE = 6

_READ_AND_TELL_PEAK = """
import sys
from charmtray.cli import run
assert run(["read", *sys.argv[1:]]) == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def time_still_tray(frames: list[Image], baseline_file: Path) -> None:
    reader, reads = Reader(threads=THREADS), 0

    def read(image: Image, focus: Focus | None = None) -> list[Reading]:
        nonlocal reads
        reads += 1
        return reader.read(image, focus)

    watcher, numbers = Watcher(read), itertools.count()

    def watch_for_a_second() -> None:
        for number in itertools.islice(numbers, FPS):
            watcher.follow(frames[number % len(frames)], number / FPS)
            list(watcher.rolls())

    watch_for_a_second()
    reads = 0
    second_ms, baseline_ms = race(watch_for_a_second, baseline_file)
    frame_ms = second_ms / FPS
    print(
        f"A still frame: {frame_ms:.2f} ms, 1/{baseline_ms / frame_ms:.0f} of the baseline's "
        f"{baseline_ms:.0f} ms; the networks ran {reads} times"
    )


def time_watched_read(name: str, images: list[Image], bare: Image, baseline_file: Path) -> None:
    """One read of a throw, when the tray's floor and its dice's size are known from earlier ones.

    The floor is `bare`, with any dice on it painted out.
    """
    reader, whole_searches = Reader(threads=THREADS), 0

    def read(image: Image, focus: Focus | None = None) -> list[Reading]:
        nonlocal whole_searches
        whole_searches += focus is None
        return reader.read(image, focus)

    dice = [die.square for die in reader.read(images[0])]
    rest = TrayRead(bare, Thumbnail.of(bare, 0), reader.read(bare))
    floor = Floor(rest.thumbnail, [die.square for die in rest.dice])
    covered = np.zeros(floor.pixels.shape[:2], bool)
    memory = Memory(rest, covered, [], {}, floor, statistics.median(die.side for die in dice))
    frames = itertools.cycle([(image, Thumbnail.of(image, 0)) for image in images])
    found = len(Search(read).read(*next(frames), memory).dice)
    ours, theirs = race(lambda: Search(read).read(*next(frames), memory), baseline_file)
    print(
        f"A read of {name} on a watched tray ({found} of {len(dice)} found, {whole_searches} whole "
        f"searches): {ours:.1f} ms, {ours / theirs:.3f} of the baseline's {theirs:.1f} ms"
    )


def time_throws() -> None:
    """All the work from the dice's stopping to their roll: both reads, and following each die."""
    tray, watcher = DemoTray(seed=1), Watcher(Reader(threads=THREADS).read)
    spent, laps = 0.0, []
    for _ in range(THROWS):
        tray.throw([DemoDie()] * 5)
        for frame in tray.play():
            watcher.follow(cv2.resize(frame.image, PI_FRAME), frame.time)
            began = time.perf_counter()
            pictured = next(watcher.rolls(), None)
            spent += time.perf_counter() - began
            if pictured:
                laps += [spent * 1000] if pictured.roll.is_throw else []
                spent = 0
    print(f"Both reads and the decision, for 5 dice: {statistics.median(laps[1:]):.1f} ms")


def measure_large_photos(frame: Image, folder: Path) -> None:
    photo = PIL.Image.fromarray(frame[..., ::-1]).resize(LARGE_PHOTO)
    exif = photo.getexif()
    exif[ExifTags.Base.Orientation] = ON_ITS_SIDE
    photo.save(folder / "rotated.jpg", exif=exif)
    photo.save(folder / "progressive.jpg", progressive=True, subsampling="4:4:4")
    photo.save(folder / "photo.webp", method=0)
    photo.save(folder / "photo.png", compress_level=1)
    for path in sorted(folder.iterdir()):
        command = [sys.executable, "-c", _READ_AND_TELL_PEAK, str(path), str(path)]
        kibibytes = int(subprocess.check_output(command).split()[-1])
        print(f"48 megapixels, {path.name}: at most {kibibytes * 1024 / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="YOLO11n, as an ONNX file")
    parser.add_argument("photos", type=Path, nargs="*")
    options = parser.parse_args()
    frames = pi_frames(dice=5)
    time_still_tray(frames, options.baseline)
    bare = np.asarray(cv2.resize(DemoTray(seed=1).read().image, PI_FRAME), np.uint8)
    time_watched_read("5 demo dice", frames, bare, options.baseline)
    for path in options.photos:
        photo = load_photo(path)
        time_watched_read(path.name, [photo], photo, options.baseline)
    time_throws()
    with tempfile.TemporaryDirectory() as folder:
        measure_large_photos(frames[0], Path(folder))


if __name__ == "__main__":
    main()
