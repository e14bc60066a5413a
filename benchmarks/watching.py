"""What a still tray costs the watcher, and what a large photo costs in memory. Linux only.

Run from the repository's root: python -m benchmarks.watching BASELINE.onnx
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
import onnxruntime
import PIL.Image
from PIL import ExifTags

from hardware.demo import DemoDie, DemoTray
from vision.reader import Reader
from vision.seen import Image, SeenDie
from vision.watcher import Watcher

PI_FRAME = (1640, 1232)
LARGE_PHOTO = (8000, 6000)
THREADS = 2
FPS = 30
ROUNDS = 30
# More frames than the processor's caches hold, as from a camera.
DISTINCT_FRAMES = 10
ON_ITS_SIDE = 6

_READ_AND_TELL_PEAK = """
import sys
from charmtray.cli import run
assert run(["read", *sys.argv[1:]]) == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def still_frames() -> list[Image]:
    tray = DemoTray(seed=1)
    tray.throw([DemoDie()] * 5)
    for _ in tray.play():
        pass
    frames = (cv2.resize(tray.read().image, PI_FRAME) for _ in range(DISTINCT_FRAMES))
    return [np.asarray(frame, np.uint8) for frame in frames]


def time_still_tray(frames: list[Image], baseline_file: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.add_session_config_entry("session.force_spinning_stop", "1")
    baseline = onnxruntime.InferenceSession(baseline_file, options)
    inputs = {each.name: np.zeros(each.shape, np.float32) for each in baseline.get_inputs()}
    reader, reads = Reader(threads=THREADS), 0

    def read(image: Image) -> list[SeenDie]:
        nonlocal reads
        reads += 1
        return reader.read(image)

    watcher, numbers = Watcher(read), itertools.count()

    def watch_for_a_second() -> float:
        began = time.perf_counter()
        for number in itertools.islice(numbers, FPS):
            watcher.feed(frames[number % len(frames)], number / FPS)
        return (time.perf_counter() - began) / FPS

    watch_for_a_second()
    reads, ours, theirs = 0, [], []
    for _ in range(ROUNDS):
        ours.append(watch_for_a_second())
        began = time.perf_counter()
        baseline.run(None, inputs)
        theirs.append(time.perf_counter() - began)
    frame_ms, baseline_ms = 1000 * statistics.median(ours), 1000 * statistics.median(theirs)
    print(
        f"A still frame: {frame_ms:.2f} ms, 1/{baseline_ms / frame_ms:.0f} of the baseline's "
        f"{baseline_ms:.0f} ms, with {reads} reads in {ROUNDS * FPS} frames"
    )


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
    baseline = parser.parse_args().baseline
    cv2.setNumThreads(THREADS)
    frames = still_frames()
    time_still_tray(frames, baseline)
    with tempfile.TemporaryDirectory() as folder:
        measure_large_photos(frames[0], Path(folder))


if __name__ == "__main__":
    main()
