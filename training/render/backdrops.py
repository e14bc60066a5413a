"""Busy things that dice get thrown on, and that look like dice: grids, keys, plaid and toys."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from training.errors import TrainingError
from training.render.chance import Random, happens, log_uniform, pick
from training.render.colors import from_hsv, random_body, random_color
from training.render.fonts import font_files
from vision.seen import Image

SHEET_PX = 256
# Drawn this many times larger, for smooth edges.
FINE = 2
# Photographs and drawings of everyday things, cut out: Debian's tuxpaint-stamps-default.
CUTOUTS = Path("/usr/share/tuxpaint/stamps")
CHARACTERS = "ABCDEFGHIJKLMNOPRSTUVWXYZabcdeghiklmnoprstuy01234567890123456789"

Rgb = tuple[int, ...]


def cutout_files() -> list[Path]:
    if not CUTOUTS.is_dir():
        raise TrainingError(
            "The renderer needs pictures: run `sudo apt-get install tuxpaint-stamps-default`."
        )
    return sorted(CUTOUTS.rglob("*.png"))


def busy_backdrops(count: int, cutouts: list[Path]) -> Iterator[Image]:
    """Sheets on which a die would be about 30 px wide."""
    rng, fonts = np.random.default_rng(0), font_files(emblems=False, held_out=False)
    for number in range(count):
        sheet = Picture.new("RGB", (SHEET_PX * FINE,) * 2, _rgb(random_color(rng)))
        kind = number % 10
        if kind < 3:
            _print_grid(rng, sheet, pick(rng, fonts))
        elif kind < 5:
            _lay_keys(rng, sheet, pick(rng, fonts))
        elif kind < 7:
            _weave_plaid(rng, sheet)
        else:
            _heap(rng, sheet, cutouts)
        yield np.array(sheet.reduce(FINE))


def _rgb(color: np.ndarray) -> Rgb:
    return tuple(int(level * 255) for level in color.clip(0, 1))


def _text(rng: Random, longest: int) -> str:
    return "".join(pick(rng, CHARACTERS) for _ in range(rng.integers(1, longest + 1)))


def _print_grid(rng: Random, sheet: Picture.Image, font_file: Path) -> None:
    """A table, a calendar, a score sheet or a game board."""
    pen = ImageDraw.Draw(sheet)
    high = rng.uniform(48, 80)
    wide = high * (1 if happens(rng, 0.4) else log_uniform(rng, 0.7, 2))
    paper = from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.7, 1))
    tints = [from_hsv(rng.uniform(0, 360), *rng.uniform((0.1, 0.5), (0.8, 1))) for _ in range(3)]
    palette = [_rgb(color) for color in (paper, *tints)][: rng.integers(1, 5)]
    ink = _rgb(random_color(rng) * 0.3 if happens(rng, 0.85) else paper)
    rule, rule_px = pick(rng, [ink, ink, palette[0]]), int(rng.integers(0, 6))
    large = ImageFont.truetype(font_file, high * rng.uniform(0.3, 0.75))
    small = ImageFont.truetype(font_file, high * rng.uniform(0.14, 0.24))
    filled, captions, longest = rng.uniform(0.4, 1.3), rng.integers(3), int(rng.integers(1, 4))
    fill, changes = palette[0], pick(rng, [0.15, 0.5, 1])
    for top in np.arange(0, sheet.height, high).tolist():
        for left in np.arange(0, sheet.width, wide).tolist():
            fill = pick(rng, palette) if happens(rng, changes) else fill
            pen.rectangle((left, top, left + wide, top + high), fill, rule, rule_px)
            if not happens(rng, filled):
                continue
            x = left + wide / 2
            pen.text((x, top + high * 0.48), _text(rng, longest), ink, large, "mm")
            for share in (0.85, 0.13)[:captions]:
                pen.text((x, top + high * share), _text(rng, 7), ink, small, "mm")


def _lay_keys(rng: Random, sheet: Picture.Image, font_file: Path) -> None:
    """A keyboard, a calculator or a remote control."""
    pen, pitch = ImageDraw.Draw(sheet), rng.uniform(55, 85)
    level = pick(rng, [rng.uniform(0.05, 0.25), rng.uniform(0.05, 0.25), rng.uniform(0.6, 1)])
    cap = from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.2), level)
    cap = random_body(rng) if happens(rng, 0.1) else cap
    ink = _rgb(np.full(3, rng.uniform(0.6, 1) if cap.mean() < 0.45 else rng.uniform(0, 0.3)))
    case = cap * rng.uniform(0.1, 0.8) if happens(rng, 0.7) else random_color(rng)
    pen.rectangle((0, 0, *sheet.size), _rgb(case))
    font = ImageFont.truetype(font_file, pitch * rng.uniform(0.2, 0.45))
    gap, slope, corner = rng.uniform((0.04, 0, 0.03), (0.2, 0.14, 0.2)) * pitch
    across, down = (0.5, 0.5) if happens(rng, 0.5) else rng.uniform(0.28, 0.4, 2)
    stagger, flank = pick(rng, [0, 0.25, 0.5]), _rgb(cap * rng.uniform(0.5, 1.5) + 0.03)
    for row, top in enumerate(np.arange(0, sheet.height, pitch).tolist()):
        left = -pitch * (row * stagger % 1)
        while left < sheet.width:
            right = left + pitch * (1 if happens(rng, 0.9) else rng.uniform(1.3, 3)) - gap
            bottom = top + pitch - gap
            pen.rounded_rectangle((left, top, right, bottom), corner, flank)
            face = (left + slope, top + slope / 2, right - slope, bottom - slope * 1.5)
            pen.rounded_rectangle(face, corner, _rgb(cap * rng.uniform(0.92, 1.08)))
            at = (left + (right - left) * across, top + (bottom - top) * down)
            legend = _text(rng, 1 if happens(rng, 0.8) else 3)
            if happens(rng, 0.2):
                legend += f"\n{_text(rng, 1)}"
            pen.multiline_text(at, legend, ink, font, "mm")
            left = right + gap


def _weave_plaid(rng: Random, sheet: Picture.Image) -> None:
    """Tartan and gingham, some with dots or a motif in the squares."""
    palette = np.array([random_color(rng) * 255 for _ in range(rng.integers(2, 5))], np.float32)
    widths = np.exp(rng.uniform(1.2, 4.4, rng.integers(2, 7))).astype(int)
    if happens(rng, 0.35):
        widths = np.full(2, rng.integers(25, 80))
    sett = np.repeat(palette[np.arange(len(widths)) % len(palette)], widths, axis=0)
    threads = np.resize(sett, (sheet.width, 3))
    warp, weft = threads[:, None], threads[None]
    cloth = (warp + weft) / 2 if happens(rng, 0.8) else abs(warp - weft)
    twill = np.indices(sheet.size).sum(axis=0) // rng.integers(2, 5) % 2 - 0.5
    cloth = (cloth * (1 + twill[..., None] * rng.uniform(0, 0.4))).clip(0, 255).astype(np.uint8)
    if happens(rng, 0.35):
        step, dot = int(rng.integers(18, 70)), (random_color(rng) * 255).tolist()
        radius = max(2, int(step * rng.uniform(0.08, 0.25)))
        for row, column in np.ndindex(sheet.width // step + 1, sheet.width // step + 1):
            cv2.circle(cloth, (column * step, row * step), radius, dot, -1, cv2.LINE_AA)
    sheet.paste(Picture.fromarray(cloth))


def _heap(rng: Random, sheet: Picture.Image, cutouts: list[Path]) -> None:
    for width in np.sort(np.exp(rng.uniform(4.3, 6.3, 14)))[::-1]:
        with Picture.open(pick(rng, cutouts)) as file:
            thing = file.convert("RGBA")
        thing.thumbnail((width, width))
        x, y = (rng.uniform(0, sheet.width, 2) - np.array(thing.size) / 2).astype(int).tolist()
        sheet.paste((0, 0, 0), (x + 4, y + 4), thing.getchannel("A").point(lambda a: a // 2))
        sheet.paste(thing, (x, y), thing)
