"""What a still tray costs the watcher, and what a large photo costs in memory. Linux only.

Run from the repository's root: python -m benchmarks.watching BASELINE.onnx
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import PIL.Image
from PIL import ExifTags

from benchmarks.baseline import THREADS, pi_frames, race
from rules.dice import Reading
from vision.reader import Reader
from vision.seen import Image
from vision.watcher import Watcher

LARGE_PHOTO = (8000, 6000)
FPS = 30
ON_ITS_SIDE = 6

_READ_AND_TELL_PEAK = """
import sys
from charmtray.cli import run
assert run(["read", *sys.argv[1:]]) == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def time_still_tray(frames: list[Image], baseline_file: Path) -> None:
    reader, reads = Reader(threads=THREADS), 0

    def read(image: Image) -> list[Reading]:
        nonlocal reads
        reads += 1
        return reader.read(image)

    watcher, numbers = Watcher(read), itertools.count()

    def watch_for_a_second() -> None:
        for number in itertools.islice(numbers, FPS):
            watcher.feed(frames[number % len(frames)], number / FPS)

    watch_for_a_second()
    reads = 0
    second_ms, baseline_ms = race(watch_for_a_second, baseline_file)
    frame_ms = second_ms / FPS
    print(
        f"A still frame: {frame_ms:.2f} ms, 1/{baseline_ms / frame_ms:.0f} of the baseline's "
        f"{baseline_ms:.0f} ms; the networks ran {reads} times"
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
    frames = pi_frames(dice=5)
    time_still_tray(frames, baseline)
    with tempfile.TemporaryDirectory() as folder:
        measure_large_photos(frames[0], Path(folder))


if __name__ == "__main__":
    main()
