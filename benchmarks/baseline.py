"""Times work against YOLO11n, turn and turn about, so that both meet the same machine."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from hardware.demo import DemoDie, DemoTray
from vision.network import Network
from vision.seen import Image

PI_FRAME = (1640, 1232)
THREADS = 2
WARM_UP_ROUNDS = 3


def pi_frames(dice: int | list[DemoDie], count: int = 10) -> list[Image]:
    """A still demo tray. Ten frames are more than the processor's caches hold, as from a camera."""
    tray = DemoTray(seed=1)
    tray.throw([DemoDie()] * dice if isinstance(dice, int) else dice)
    for _ in tray.play():
        pass
    return [np.asarray(cv2.resize(tray.read().image, PI_FRAME), np.uint8) for _ in range(count)]


def race(work: Callable[[], object], baseline_file: Path, rounds: int = 60) -> tuple[float, float]:
    """The median milliseconds of `work`, and of the baseline's bare inference."""
    cv2.setNumThreads(THREADS)
    baseline = Network(baseline_file, THREADS).session
    inputs = {each.name: np.zeros(each.shape, np.float32) for each in baseline.get_inputs()}
    laps = [
        (_milliseconds(work), _milliseconds(lambda: baseline.run(None, inputs)))
        for _ in range(WARM_UP_ROUNDS + rounds)
    ]
    ours, theirs = zip(*laps[WARM_UP_ROUNDS:], strict=True)
    return statistics.median(ours), statistics.median(theirs)


def _milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000
