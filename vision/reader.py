"""An image becomes dice."""

import copy
import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from vision.cocked import find_cocked
from vision.examples import is_outdated, relearned
from vision.focus import Focus
from vision.judging import judge
from vision.profile import Profile, Tray, load_profile
from vision.recognizer import Detection, Recognizer
from vision.seen import Image, SeenDie
from vision.taught import Taught
from vision.tray import TrayView, holds, outline

log = logging.getLogger(__name__)


class Reader:
    """Reads the d6s in a picture.

    `profile` is the path of a profile; one that cannot be used raises `ValueError`. `threads`
    limits the cores used; the default is all.
    """

    def __init__(
        self, profile: str | PathLike[str] | None = None, threads: int | None = None
    ) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, or None for all cores, not {threads}.")
        self.recognizer = Recognizer(threads)
        self._use(Profile() if profile is None else self.open_profile(Path(profile)))

    def open_profile(self, path: Path) -> Profile:
        """The profile in this file, fit for this reader's model. Raises `ProfileError`."""
        profile = load_profile(path)
        if is_outdated(profile):
            profile = relearned(profile, self.recognizer.classifier)
            log.warning(
                "The profile %s was taught to another model, so its pictures were learned again.",
                path,
            )
        return profile

    def fitted(self, profile: Profile) -> Self:
        """A reader with this profile, which shares this one's networks."""
        reader = copy.copy(self)
        reader._use(profile)
        return reader

    def _use(self, profile: Profile) -> None:
        self._tray = profile.tray
        self._taught = Taught(profile.examples) if profile.examples else None
        self._told_of_misfit = False

    def tray_in(self, shape: tuple[int, ...]) -> Tray | None:
        """The profile's tray, if a picture of this shape can be of it."""
        if self._tray is None or self._tray.fits(shape):
            return self._tray
        if not self._told_of_misfit:
            self._told_of_misfit = True
            log.warning(
                "The profile's tray is for pictures of %d x %d from another camera, "
                "so only what it was taught is used here.",
                *self._tray.frame_size,
            )
        return None

    def read(self, bgr_image: Image, focus: Focus | None = None) -> list[SeenDie]:
        """The dice, left to right. A `focus` spares the search elsewhere, as a set-up tray does."""
        _require_bgr(bgr_image)
        shape = bgr_image.shape
        tray = self.tray_in(shape)
        detections = (
            self._recognize_in_tray(bgr_image, tray) if tray else self._recognize(bgr_image, focus)
        )
        cocked = find_cocked(detections, shape, tray.flat_dice if tray else ())
        return judge(detections, cocked, shape)

    def _recognize(self, image: Image, focus: Focus | None) -> list[Detection]:
        detections = self.recognizer.recognize(image, focus)
        return self._taught.apply(image, detections) if self._taught else detections

    def _recognize_in_tray(self, frame: Image, tray: Tray) -> list[Detection]:
        view, floor = TrayView.of(frame, tray), outline(tray.corners, frame.shape)
        detections = (
            replace(detection, place=view.in_frame(detection.place))
            for detection in self._recognize(view.image, Focus(view.die_px))
        )
        return [detection for detection in detections if holds(floor, detection.place)]


def _require_bgr(image: object) -> None:
    if not isinstance(image, np.ndarray):
        found = type(image).__name__
    elif image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        found = f"a {image.dtype} array of shape {image.shape}"
    else:
        return
    raise ValueError(f"The image must be a height x width x 3 array of BGR uint8, not {found}.")
