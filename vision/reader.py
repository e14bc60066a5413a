"""An image becomes dice."""

import copy
import logging
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

from rules.dice import Reading, Square
from vision.detector import Focus
from vision.judging import Guesses, judge
from vision.photo import Picture, as_image
from vision.profile import Profile, Tray, load_profile
from vision.recognizer import Recognizer
from vision.seen import Image
from vision.taught import Taught
from vision.tray import TrayView, holds

log = logging.getLogger(__name__)

# A label may hold the whole die, loosely, or only its top face: that face's share of its width.
TOP_FACE_SHARES = (0.7, 0.9)
# With no other die to go by, a tapped one is tried at these shares of the picture's shorter side.
TAPPED_SHARES = (0.08, 0.03, 0.05, 0.13, 0.2, 0.33)


class Reader:
    """Reads the dice in a picture.

    `profile` is the path of a profile; one that cannot be used raises `ValueError`. `threads`
    limits the cores used; the default is all.
    """

    def __init__(
        self, profile: str | PathLike[str] | None = None, threads: int | None = None
    ) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, or None for all cores, not {threads}.")
        self.recognizer = Recognizer(threads)
        self._use(Profile() if profile is None else load_profile(Path(profile)))

    def fitted(self, profile: Profile, *, blanks: bool = False) -> Self:
        """A reader with this profile, which shares this one's networks.

        With `blanks`, it reports blank dice before any have been taught, as a lesson needs.
        """
        reader = copy.copy(self)
        reader._use(profile, blanks=blanks)
        return reader

    def _use(self, profile: Profile, *, blanks: bool = False) -> None:
        self._tray = profile.tray
        self._taught = Taught(profile, self.recognizer) if profile.examples else None
        self._blanks = blanks or bool(self._taught and self._taught.has_blanks)
        self._told_of_misfit = False
        self.vocabulary = profile.vocabulary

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

    def read(self, picture: Picture, focus: Focus | None = None) -> list[Reading]:
        """The dice, left to right. A `focus` spares the search elsewhere, as a set-up tray does.

        `picture` is a photo's path, its file's bytes, or a BGR array. One that cannot be used
        raises `ValueError`.
        """
        image = as_image(picture)
        if tray := self.tray_in(image.shape):
            return judge(self._guess_in_tray(image, tray), image.shape, tray.flat_dice)
        return judge(self._guess(image, focus), image.shape)

    def die_at(self, image: Image, box: Sequence[float]) -> Square:
        """The top face of the die that a person boxed."""
        left, top, right, bottom = box
        x, y, width = (left + right) / 2, (top + bottom) / 2, min(right - left, bottom - top)
        guesses = [Square(x, y, width * share) for share in TOP_FACE_SHARES]
        return self.recognizer.locate(image, guesses).place

    def die_near(self, image: Image, x: float, y: float, side: float | None = None) -> Reading:
        """The die that a person tapped. `side` is that of the dice around it, if there are any."""
        sides = [side] if side else [share * min(image.shape[:2]) for share in TAPPED_SHARES]
        found = self.recognizer.locate(image, [Square(x, y, each) for each in sides])
        return judge([Guesses.of(found, blanks=True)], image.shape)[0]

    def _guess(self, image: Image, focus: Focus | None) -> list[Guesses]:
        detections = self.recognizer.recognize(image, focus)
        found = [Guesses.of(detection, blanks=self._blanks) for detection in detections]
        return self._taught.amend(found, image) if self._taught and found else found

    def _guess_in_tray(self, frame: Image, tray: Tray) -> list[Guesses]:
        """All that needs pixels is done in the tray's view. Only then is a die put in the frame."""
        view, found = TrayView(frame, tray), []
        for guesses in self._guess(view.image, Focus(tray.die_px / view.shrink)):
            place = view.in_frame(guesses.detection.place)
            if holds(view.floor, place):
                found.append(replace(guesses, detection=replace(guesses.detection, place=place)))
        return found
