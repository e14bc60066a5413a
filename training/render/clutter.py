"""Things on a table that are not dice: hands, pencils, coins, printing and bric-a-brac."""

import cv2
import numpy as np

from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.render.colors import from_hsv, random_color
from training.render.glyphs import Glyphs, Mask
from training.render.marks import stamp
from training.render.solids import Vectors, heading
from training.render.surfaces import colorize, overlay, scale_by, soften
from vision.seen import Floats


def _stroke(mask: Mask, start: Vectors, end: Vectors, width: float, ink: int = 255) -> None:
    ends = np.array([start, end]).astype(np.int32)
    cv2.polylines(mask, [ends], False, ink, max(1, round(width)), cv2.LINE_AA)


def _paint(picture: Floats, mask: Mask, color: Floats, rounding_px: float = 0) -> None:
    """Paint a shape flat, or, with rounding, as a raised thing that casts a shadow."""
    x, y, width, height = cv2.boundingRect(mask)
    if not width:
        return
    margin = int(rounding_px * 2) + 1
    area = np.s_[max(0, y - margin) : y + height + margin, max(0, x - margin) : x + width + margin]
    part, relief = picture[area].copy(), soften(mask[area], rounding_px)
    if rounding_px:
        scale_by(part, 1 - 0.6 * relief)
    overlay(
        part, colorize(relief, color * (0.3 if rounding_px else 1), color), soften(mask[area], 1)
    )
    picture[area] = part


def _any_glyph(rng: Random, glyphs: Glyphs) -> Mask:
    font = glyphs.numerals[rng.integers(len(glyphs.numerals))]
    stock = font if happens(rng, 0.35) else glyphs.emblems
    return np.ascontiguousarray(np.rot90(stock[rng.integers(len(stock))], int(rng.integers(4))))


def add_clutter(rng: Random, picture: Floats, at: Vectors, side_px: float, glyphs: Glyphs) -> None:
    mask = np.zeros(picture.shape[:2], np.uint8)
    x, y = at / picture.shape[1]
    side = side_px / picture.shape[1]
    way = heading(rng.uniform(0, 360))[:2] * side_px
    kind = pick_weighted(rng, {"coin": 4, "logo": 4, "pencil": 2, "dots": 2, "text": 1, "junk": 4})
    if kind == "coin":
        width = side_px * rng.uniform(0.7, 1.8)
        metal = from_hsv(rng.uniform(15, 50), rng.uniform(0, 0.7), rng.uniform(0.4, 0.95))
        color = metal if happens(rng, 0.6) else random_color(rng)
        _stroke(mask, at, at, width)
        _paint(picture, mask, color, side_px * rng.uniform(0.03, 0.15))
        mask[:] = 0
        if happens(rng, 0.7):
            stamp(
                mask,
                _any_glyph(rng, glyphs),
                x,
                y,
                width / picture.shape[1] * rng.uniform(0.4, 0.7),
            )
        else:  # A rivet, a washer or a button.
            _stroke(mask, at, at, width * rng.uniform(0.15, 0.5))
        _paint(picture, mask, color * rng.uniform(0.3, 1.3))
    elif kind == "logo":
        stamp(mask, _any_glyph(rng, glyphs), x, y, side * log_uniform(rng, 0.5, 4))
        _paint(picture, mask, random_color(rng))
    elif kind == "pencil":
        _stroke(mask, at, at + way * rng.uniform(1, 9), side_px * rng.uniform(0.3, 0.8))
        _paint(picture, mask, random_color(rng), side_px * 0.2)
        mask[:] = 0
        _stroke(mask, at, at + way * 0.4, side_px * 0.35)
        _paint(picture, mask, random_color(rng))
    elif kind == "dots":
        width = side_px * log_uniform(rng, 0.1, 0.9)
        for spot in [at, *(at + rng.normal(0, side_px * 0.7, (rng.integers(6), 2)))]:
            _stroke(mask, spot, spot, width)
        _paint(picture, mask, random_color(rng))
    elif kind == "text":
        size = side * rng.uniform(0.3, 0.9)
        for letter in range(rng.integers(3, 9)):
            stamp(mask, _any_glyph(rng, glyphs), x + letter * size * 0.9, y, size)
        _paint(picture, mask, random_color(rng))
    else:
        for _ in range(rng.integers(1, 6)):
            mask[:] = 0
            corners = at + rng.normal(0, side_px * 0.3, 2) + rng.normal(0, side_px * 0.6, (5, 2))
            cv2.fillPoly(mask, [corners[: rng.integers(3, 6)].astype(np.int32)], 255, cv2.LINE_AA)
            _paint(picture, mask, random_color(rng), side_px * pick(rng, [0, 0.1, 0.25]))


def add_hand(rng: Random, picture: Floats, fingertip: Vectors, side_px: float) -> Mask:
    """Reach a hand in as far as `fingertip`, and return what it covers."""
    skin = from_hsv(rng.uniform(5, 28), rng.uniform(0.2, 0.6), rng.uniform(0.3, 1))
    bearing, splay = rng.uniform(0, 360), rng.uniform(2, 14)
    back = heading(bearing)[:2] * side_px
    aside = heading(bearing + 90)[:2] * side_px
    palm = fingertip + back * 6
    hand, nails = np.zeros((2, *picture.shape[:2]), np.uint8)
    _stroke(hand, palm, palm + back * 20, side_px * 4.4)
    for finger in range(-2, 3):
        knuckle = palm - back * 1.5 + aside * finger * 1.02
        outward = -heading(bearing - finger * splay)[:2] * side_px
        tip = knuckle + outward * (4.5 - abs(finger) * rng.uniform(0.2, 1.2))
        _stroke(hand, knuckle, tip, side_px * rng.uniform(0.85, 1.05))
        _stroke(nails, tip, tip - outward * 0.25, side_px * 0.55)
    _paint(picture, hand, skin, side_px * 0.35)
    _paint(picture, nails, random_color(rng) if happens(rng, 0.2) else skin * 0.85 + 0.12)
    return np.asarray(hand)
