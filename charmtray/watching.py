"""`charmtray.watch`: the rolls from any camera or video, for programs that need no server."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain
from os import PathLike, fspath
from pathlib import Path

from hardware.demo import DemoDie, DemoTray
from hardware.selection import Device, find_device
from hardware.source import CameraError, FrameSource
from hardware.video import VideoFile
from vision.reader import Reader
from vision.roll import WatchedRoll
from vision.seen import Image
from vision.watcher import Watcher, watch_live, watch_video

DEMO_DICE = tuple(DemoDie(color=color) for color in ("red", "green", "blue"))

log = logging.getLogger(__name__)


def watch(
    source: str | PathLike[str],
    profile: str | PathLike[str] | None = None,
    *,
    unclear: bool = False,
) -> Generator[WatchedRoll, None, None]:
    """Yield each roll that `source` sees, which is named as for `charmtray serve --camera`.

    With `unclear`, a rest that has only unclear dice is yielded too, and its `dice` are empty.

    A source or a profile that can never work raises `ValueError` at once. A camera that fails
    raises `CameraError` from the loop. Closing the generator lets go of the camera.
    """
    try:
        device = find_device(fspath(source), paced=False)
    except CameraError as error:
        raise ValueError(str(error)) from error
    if not device.traits.has_picture:
        raise ValueError("With no camera there is nothing to watch: name a camera or a video.")
    return _thrown(device, Reader(profile), unclear)


def throws_in(source: FrameSource, reader: Reader) -> Generator[WatchedRoll, None, None]:
    """Every rest at which dice were thrown, or may have been."""
    frames = _frames(source)
    if not (first := next(frames, None)):
        return
    tray = reader.tray_in(first[0].shape)
    watcher = Watcher(reader.read, tray.corners if tray else None)
    watch_frames = watch_live if source.traits.live else watch_video
    with closing(watch_frames(watcher, chain([first], frames))) as changes:
        for roll, _ in changes:
            if roll.is_throw:
                decided, rested = round(watcher.time, 3), round(roll.time, 3)
                yield WatchedRoll(decided, roll.thrown, roll.unclear, rested)


def throws_in_video(path: Path, reader: Reader) -> Iterator[WatchedRoll]:
    with VideoFile(path) as video:
        yield from throws_in(video, reader)


def _thrown(device: Device, reader: Reader, unclear: bool) -> Generator[WatchedRoll, None, None]:
    with device.open() as source, closing(throws_in(source, reader)) as rolls:
        for roll in rolls:
            if roll.dice or unclear:
                yield roll
            else:
                log.warning(
                    "At %.1f s, dice were either thrown or moved. "
                    "Call watch with unclear=True to be given such rolls.",
                    roll.time,
                )


def _frames(source: FrameSource) -> Iterator[tuple[Image, float]]:
    start = None
    while frame := source.read():
        if start is None:
            # A video keeps its own times, by which its labels go.
            start = frame.time if source.traits.live else 0.0
        yield frame.image, frame.time - start
        # There is no page whose buttons could throw the demo's dice.
        if isinstance(source, DemoTray) and not source.busy:
            source.throw(DEMO_DICE)
