"""The stock of numerals and emblems, as square ink masks."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from training.render.chance import Random, happens, pick
from training.render.fonts import emblem_characters, font_files
from training.render.restyle import restyle_emblem, restyle_font

Mask = NDArray[np.uint8]

GLYPH_PX = 64
DIGITS = "1234567890"
# Letters that no rotation or mirror turns into a digit.
MONOGRAM_LETTERS = "ABCDEFGHKLMNPQRTUVWXY&@#%?"
WORD_LETTERS = "ABCDEFGHIKLMNOPRSTUVWXY"
INVENTED_OF_EACH_KIND = 500
RESTYLE_EVERY = 4
LETTER_SETS = 24
# Share of its square that an emblem inks: less is a scratch, more is a blank tile.
EMBLEM_INK_RANGE = (0.12, 0.85)
# Overlap with a disc from which an emblem is just a big pip.
PIP_LIKENESS = 0.88


@dataclass(frozen=True)
class Glyphs:
    numerals: Mask
    """Fonts x DIGITS x GLYPH_PX x GLYPH_PX."""
    emblems: Mask
    """Emblems x GLYPH_PX x GLYPH_PX. The last of them are `letters`."""
    letters: int = 0


def load_glyphs(cache: Path, *, held_out: bool) -> Glyphs:
    """The training stock, or the held-out one, which shares no font with it."""
    path = cache / ("glyphs-held-out.npz" if held_out else "glyphs.npz")
    if not path.exists():
        text_fonts = [open_font(file) for file in font_files(emblems=False, held_out=held_out)]
        numerals = [[print_glyph(font, digit) for digit in DIGITS] for font in text_fonts]
        emblems, rng = list(_font_emblems(held_out)), np.random.default_rng(0)
        if not held_out:
            emblems += _invented_emblems(rng, text_fonts)
            chosen = list(filter(_is_emblem, emblems))[::RESTYLE_EVERY]
            emblems += [_fit_to_square(restyle_emblem(rng, emblem)) for emblem in chosen]
            numerals += [
                list(map(_fit_to_square, restyle_font(rng, digits))) for digits in numerals
            ]
        alphabet = MONOGRAM_LETTERS * (LETTER_SETS if not held_out else 1)
        letters = [print_glyph(pick(rng, text_fonts), letter) for letter in alphabet]
        emblems = [*filter(_is_emblem, emblems), *letters]
        cache.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, numerals=numerals, emblems=emblems, letters=len(letters))
        partial.replace(path)
    with np.load(path) as stored:
        return Glyphs(stored["numerals"], stored["emblems"], int(stored["letters"]))


def open_font(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, 80, layout_engine=ImageFont.Layout.BASIC)


def print_glyph(font: ImageFont.FreeTypeFont, text: str) -> Mask:
    sheet = Image.new("L", (420, 260))
    ImageDraw.Draw(sheet).multiline_text((20, 20), text, 255, font, spacing=0, align="center")
    return _fit_to_square(np.asarray(sheet))


def _fit_to_square(sheet: Mask) -> Mask:
    square = np.zeros((GLYPH_PX, GLYPH_PX), np.uint8)
    x, y, width, height = cv2.boundingRect(sheet)
    if width:
        scale = GLYPH_PX / max(width, height)
        wide, high = max(1, round(width * scale)), max(1, round(height * scale))
        left, top = (GLYPH_PX - wide) // 2, (GLYPH_PX - high) // 2
        square[top : top + high, left : left + wide] = cv2.resize(
            sheet[y : y + height, x : x + width], (wide, high), interpolation=cv2.INTER_AREA
        )
    return square


def _font_emblems(held_out: bool) -> Iterator[Mask]:
    for file in font_files(emblems=True, held_out=held_out):
        font = open_font(file)
        yield from (print_glyph(font, character) for character in emblem_characters(file))


def _invented_emblems(rng: Random, fonts: list[ImageFont.FreeTypeFont]) -> Iterator[Mask]:
    def word(shortest: int) -> str:
        return "".join(pick(rng, WORD_LETTERS) for _ in range(rng.integers(shortest, 5)))

    for _ in range(INVENTED_OF_EACH_KIND):
        yield print_glyph(
            pick(rng, fonts), f"{word(3)}\n{word(3)}" if happens(rng, 0.4) else word(2)
        )
        yield _mask_shape(rng)
        yield _mask_shape(rng)
        yield _rosette(rng)


def _mask_shape(rng: Random) -> Mask:
    """A solid, mirrored silhouette with holes: the build of heads, shields, paws and beasts."""
    sheet = np.zeros((160, 160), np.uint8)
    cv2.ellipse(sheet, (80, 75), rng.integers(28, 52, 2).tolist(), 0, 0, 360, 255, -1)
    for ink, reach, radii in ((255, 52, (6, 28)), (0, 32, (3, 15))):
        for _ in range(rng.integers(2, 5)):
            center = (80 + int(rng.integers(0, reach)), 80 + int(rng.integers(-reach, reach)))
            axes = rng.integers(*radii, size=2).tolist()
            cv2.ellipse(sheet, center, axes, rng.uniform(0, 180), 0, 360, ink, -1, cv2.LINE_AA)
    sheet[:, :80] = sheet[:, :79:-1]
    return _fit_to_square(sheet)


def _rosette(rng: Random) -> Mask:
    """A star, flower or cog."""
    turn = np.linspace(0, 2 * np.pi, 240)
    wave = np.abs(np.sin(turn * rng.integers(3, 11) / 2)) ** rng.uniform(0.5, 4)
    radius = 75 * (1 - rng.uniform(0.35, 0.75) * (wave if happens(rng, 0.5) else 1 - wave))
    outline = (80 + radius[:, None] * np.stack([np.cos(turn), np.sin(turn)], 1)).astype(np.int32)
    sheet = np.zeros((160, 160), np.uint8)
    cv2.fillPoly(sheet, [outline], 255, cv2.LINE_AA)
    if happens(rng, 0.4):
        cv2.circle(sheet, (80, 80), int(radius.min() * rng.uniform(0.3, 0.8)), 0, -1)
    return _fit_to_square(sheet)


def _is_emblem(mask: Mask) -> bool:
    ink = mask > 127
    y, x = np.indices(ink.shape) - (GLYPH_PX - 1) / 2
    disc = np.hypot(x, y) <= GLYPH_PX / 2
    is_pip = (ink & disc).sum() / (ink | disc).sum() > PIP_LIKENESS
    is_stroke = min(cv2.boundingRect(mask)[2:]) < GLYPH_PX * 0.4
    lightest, heaviest = EMBLEM_INK_RANGE
    return bool(lightest < ink.mean() < heaviest and not is_pip and not is_stroke)
