"""What light and a camera do to a picture."""

import cv2
import numpy as np

from training.render import textures
from training.render.chance import Random, happens, log_uniform
from training.render.surfaces import scale_by
from vision.seen import Floats, Image


def _uneven_light(rng: Random, picture: Floats, side_px: float) -> None:
    """A lamp's fall-off, or the shadow of someone leaning over the tray."""
    pattern = textures.tile(rng, "patches" if happens(rng, 0.4) else "clouds")
    height, width = picture.shape[:2]
    shade = textures.spread(rng, pattern, (width, height), side_px / 30 * rng.uniform(2, 6))
    shade = np.asarray(cv2.blur(shade, (int(side_px * 0.4) + 1,) * 2))
    scale_by(picture, 1.15 - shade * rng.uniform(0.1, 0.6))


def _color_cast(rng: Random) -> Floats:
    warmth, tint = rng.normal(0, 1, 2) * ((0.16, 0.07) if happens(rng, 0.3) else (0.05, 0.02))
    gains = np.exp(np.clip([-warmth, tint, warmth], [-0.35, -0.12, -0.17], [0.17, 0.15, 0.25]))
    return np.asarray(gains / gains.max() * 1.05, np.float32)


def photograph(rng: Random, picture: Floats, side_px: float) -> Image:
    """Faults of focus and noise grow with the dice, so that a person could still read them."""
    if happens(rng, 0.6):
        _uneven_light(rng, picture, side_px)
    exposure = log_uniform(rng, 0.36, 1.7) if happens(rng, 0.35) else rng.uniform(0.85, 1.2)
    mixing = np.diag(_color_cast(rng) * exposure * 255)
    haze = np.full((3, 1), rng.uniform(0, 30) * exposure if happens(rng, 0.4) else 0)
    image = cv2.convertScaleAbs(cv2.transform(picture, np.hstack([mixing, haze])))
    if happens(rng, 0.45):
        image = cv2.GaussianBlur(image, (0, 0), 0.3 + side_px * 0.035 * rng.random() ** 2)
    if happens(rng, 0.6):
        grain = rng.standard_normal((*image.shape[:2], 1), np.float32) * log_uniform(rng, 1, 8)
        image = np.clip(image + grain * np.ones(3, np.float32), 0, 255).astype(np.uint8)
    if happens(rng, 0.35):  # Phones sharpen, which rings every edge.
        amount = rng.uniform(0.3, 1.4)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), 1.2), -amount, 0)
    if happens(rng, 0.6):
        quality = int(rng.integers(40 if side_px > 20 else 75, 96))
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
    return np.asarray(image, np.uint8)
