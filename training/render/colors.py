"""Colors of dice, and what a player would call them. All are BGR, from 0 to 1."""

import colorsys

import numpy as np

from training.render.chance import Random, happens, pick_weighted
from vision.seen import Floats

# Ranges of hue (degrees), saturation and value, with how often each is drawn.
BODY_COLORS = {
    ((-14, 10), (0.62, 1), (0.42, 1)): 17,  # red
    ((90, 165), (0.45, 1), (0.2, 0.9)): 16,  # green
    ((196, 240), (0.45, 1), (0.25, 1)): 18,  # blue
    ((20, 60), (0, 0.22), (0.75, 1)): 11,  # white and ivory
    ((180, 240), (0, 0.2), (0.8, 1)): 4,  # white in daylight
    ((0, 360), (0, 0.18), (0.03, 0.24)): 11,  # black
    ((0, 360), (0, 0.12), (0.24, 0.8)): 4,  # gray
    ((22, 62), (0.5, 1), (0.6, 1)): 8,  # orange and yellow
    ((23, 36), (0.85, 1), (0.85, 1)): 2,  # bright orange
    ((18, 48), (0.4, 0.9), (0.2, 0.6)): 5,  # brown and gold
    ((265, 320), (0.4, 1), (0.2, 0.9)): 7,  # purple
    ((315, 345), (0.25, 0.6), (0.7, 1)): 8,  # pink
    ((16, 28), (0.65, 1), (0.25, 0.85)): 5,  # copper
    ((190, 210), (0.38, 0.6), (0.85, 1)): 2,  # sky blue
    ((0, 360), (0.2, 1), (0.2, 1)): 6,
}
# For blue, green and red: the hues at which the name starts, is certain, stays so, and ends.
NAMED_HUES = ((180, 192, 245, 260), (68, 86, 168, 182), (-26, -15, 11, 17))
# Least difference between ink and body, as a distance in BGR.
LEAST_INK_CONTRAST = 0.33


def from_hsv(hue: float, saturation: float, value: float) -> Floats:
    return np.array(colorsys.hsv_to_rgb(hue % 360 / 360, saturation, value)[::-1], np.float32)


def random_body(rng: Random) -> Floats:
    return from_hsv(*(rng.uniform(*span) for span in pick_weighted(rng, BODY_COLORS)))


def random_color(rng: Random) -> Floats:
    """Any color that a tray, a table or a thing on it might have."""
    saturation = rng.uniform(0, 0.2) if happens(rng, 0.45) else rng.uniform(0.2, 1)
    return from_hsv(rng.uniform(0, 360), saturation, rng.uniform(0.002, 0.95) ** 0.65)


def random_ink(rng: Random, *bodies: Floats) -> Floats:
    """An ink that shows on the body, if only by its hue."""
    while True:
        inks = {
            (rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.78, 1)): 48,
            (0.0, 0.0, rng.uniform(0, 0.16)): 26,
            (rng.uniform(32, 56), rng.uniform(0.45, 0.95), rng.uniform(0.6, 1)): 13,
            (rng.uniform(-10, 8), rng.uniform(0.7, 1), rng.uniform(0.45, 0.95)): 8,
            (rng.uniform(0, 360), rng.uniform(0.4, 1), rng.uniform(0.3, 1)): 7,
        }
        ink = from_hsv(*pick_weighted(rng, inks))
        if all(np.linalg.norm(ink - body) > LEAST_INK_CONTRAST for body in bodies):
            return ink


def color_shares(body: Floats) -> Floats:
    """How players would split over blue, green, red and other. Teal, say, divides them."""
    blue, green, red = (float(channel) for channel in body)
    turn, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    hue = turn * 360 if turn < 0.8 else turn * 360 - 360
    shares = np.array([np.interp(hue, hues, (0, 1, 1, 0)) for hues in NAMED_HUES])
    # A bright red stays red further toward orange than a dark one, which turns brown.
    shares[2] = max(shares[2], np.interp(hue, (0, 1, 14, 21), (0, 1, 1, 0)) * (value > 0.8))
    shares[:2] *= np.interp(saturation, (0.24, 0.38), (0, 1)) * np.interp(value, (0.1, 0.2), (0, 1))
    # Pale red is pink, and dark red is brown.
    shares[2] *= np.interp(saturation, (0.48, 0.62), (0, 1)) * np.interp(value, (0.2, 0.36), (0, 1))
    return np.append(shares, max(0, 1 - shares.sum())).astype(np.float32)
