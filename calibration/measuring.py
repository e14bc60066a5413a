"""Measures a tray: white from a sheet of paper, and all else from a handful of dice."""

import statistics
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np
from numpy.typing import NDArray

from calibration.advice import advise, floor_mask
from calibration.drift import sample_walls
from calibration.errors import CalibrationError
from hardware.source import CameraSettings
from rules.dice import Shape
from vision.cocked import find_cocked, flat_die
from vision.examples import balanced
from vision.judging import SURE_DIE
from vision.profile import NEUTRAL, Bgr, Corners, LockedSettings, Tray
from vision.recognizer import Recognizer
from vision.seen import Image
from vision.tray import holds, outline

# Every so many pixels each way are plenty for a median.
SAMPLE_STEP_PX = 4
# The paper is the brightest this much of the floor: a quarter of a sheet will do.
PAPER_SHARE = 0.25
# Out of 255. Paper outside this range has lost its color to noise, or to the sensor's limit.
PAPER_LEVELS = (70, 250)
# No lamp leaves one color of white paper under this share of another.
LEAST_PAPER_BALANCE = 0.45
# Colors that differ by less than this share are of the same surface.
SAME_SURFACE_SHARE = 0.1
# Gains this near 1 change no reading, so a read need not spend time on them.
NEUTRAL_WITHIN = 0.02


@dataclass(frozen=True)
class Measurement:
    tray: Tray
    dice: int
    advice: list[str]


def white_gains(frame: Image, bare: Image, corners: Corners) -> Bgr:
    """The gains that make the paper in `frame` gray. `bare` is the tray before it was laid."""
    paper, floor = _brightest(frame, corners), _brightest(bare, corners)
    if paper.max() > PAPER_LEVELS[1]:
        raise CalibrationError(
            "The paper is too bright to measure: dim or move the lamp, and try again."
        )
    # Pale felt could pass for paper under a tinted lamp, and would then tint every die.
    unchanged = np.allclose(paper, floor, rtol=SAME_SURFACE_SHARE)
    least_balance = 1 - SAME_SURFACE_SHARE if unchanged else LEAST_PAPER_BALANCE
    if paper.mean() < PAPER_LEVELS[0] or paper.min() < least_balance * paper.max():
        raise CalibrationError(
            "No white paper can be seen: lay a sheet over the tray's floor, or add more light."
        )
    gains = paper.mean() / paper
    blue, green, red = gains.round(3).tolist()
    return NEUTRAL if np.allclose(gains, 1, atol=NEUTRAL_WITHIN) else (blue, green, red)


def _brightest(frame: Image, corners: Corners) -> NDArray[np.float64]:
    small = frame[::SAMPLE_STEP_PX, ::SAMPLE_STEP_PX]
    pixels = small[floor_mask(outline(corners, small.shape), small.shape) > 0]
    brightness = pixels.min(axis=1)
    brightest = pixels[brightness >= np.quantile(brightness, 1 - PAPER_SHARE)]
    return np.asarray(np.median(brightest, axis=0), np.float64)


def with_white_of(settings: CameraSettings, on_paper: CameraSettings) -> CameraSettings:
    """Exposure and focus are best found on dice, but colored felt misleads white balance."""
    return replace(
        settings, color_gains=on_paper.color_gains, color_temperature=on_paper.color_temperature
    )


def measure_tray(
    frames: Iterator[Image],
    recognizer: Recognizer,
    camera: str,
    corners: Corners,
    gains: Bgr = NEUTRAL,
    settings: CameraSettings | None = None,
) -> Measurement:
    """From frames of dice that lie still in the tray. All but the first only show shaking."""
    frame, settings = next(frames), settings or CameraSettings()
    floor = outline(corners, frame.shape)
    found = recognizer.recognize(balanced(frame, gains))
    sure = [die for die in found if die.die >= SURE_DIE and holds(floor, die.place)]
    # Only a d6 shows how it leans, and sizes are a d6's where there is one.
    cubes = [die for die in sure if die.shape is Shape.D6]
    dice = cubes or sure
    advice = advise(frame, frames, floor, [die.place for die in dice], settings.gain)
    if not dice:
        raise CalibrationError(
            " ".join(["No dice were found between the corners: throw a handful in.", *advice])
        )
    cocked = find_cocked(cubes, frame.shape)
    tray = Tray(
        camera=camera,
        frame_size=(frame.shape[1], frame.shape[0]),
        corners=corners,
        die_px=round(statistics.median(die.place.side for die in dice), 1),
        white_gains=gains,
        settings=LockedSettings(**asdict(settings)),
        flat_dice=tuple(
            flat_die(die, frame.shape)
            for die, leans in zip(cubes, cocked, strict=True)
            if not leans
        ),
    )
    walls = tuple(sample_walls(frame, tray).round().astype(int).ravel().tolist())
    return Measurement(tray.model_copy(update={"walls": walls}), len(sure), advice)


def camera_settings(tray: Tray | None) -> CameraSettings:
    return CameraSettings(**dict(tray.settings)) if tray else CameraSettings()
