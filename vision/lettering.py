"""Draws a name in any script. No one font has them all, so each run of letters finds its own."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import manimgx_fonts
import manimgx_fonts_cjk
import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL import ImageDraw, ImageFont

# These packages hold Noto's fonts and nothing else. The system's are for the scripts they lack.
_FONT_FOLDERS = [
    Path(manimgx_fonts.__file__).parent,
    Path(manimgx_fonts_cjk.__file__).parent,
    Path("/usr/share/fonts"),
    Path("/System/Library/Fonts/Supplemental"),
    Path("C:/Windows/Fonts"),
]
_FONT_SUFFIXES = {".ttf", ".otf", ".ttc"}
_NO_LETTER = "\U0010ffff"
_WEIGHT = 600
# In sizes of the font: a line's height, and how far down its letters stand.
_LINE, _BASELINE = 1.4, 1.05


def lettering(text: str, size_px: int) -> NDArray[np.uint8]:
    """One line of text, as how much of each pixel is inked."""
    runs = [(run, _font(file, size_px)) for run, file in _runs(text)]
    left = margin = size_px / 5
    width = sum(font.getlength(run) for run, font in runs) + 2 * margin
    line = PIL.Image.new("L", (round(width), round(_LINE * size_px)))
    for run, font in runs:
        ImageDraw.Draw(line).text((left, _BASELINE * size_px), run, 255, font, anchor="ls")
        left += font.getlength(run)
    return np.asarray(line)


def _runs(text: str) -> list[tuple[str, Path]]:
    """A font is kept for as long as it has the letters, so that they join and keep their order."""
    runs: list[tuple[str, Path]] = []
    for letter in text:
        if runs and (_has(runs[-1][1], letter) or not letter.isprintable()):
            runs[-1] = runs[-1][0] + letter, runs[-1][1]
        elif file := _file_with(letter):
            runs.append((letter, file))
        else:
            # Its number at least tells one name from another, as an empty box would not.
            runs += _runs(f"[U+{ord(letter):X}]")
    return runs


@cache
def _file_with(letter: str) -> Path | None:
    return next((file for file in _font_files() if _has(file, letter)), None)


def _font_files() -> Iterator[Path]:
    """The plainest first: those have the shortest names."""
    for folder in _FONT_FOLDERS:
        files = (file for file in folder.rglob("*") if file.suffix.lower() in _FONT_SUFFIXES)
        yield from sorted(files, key=lambda file: (len(file.name), file))


@cache
def _has(file: Path, letter: str) -> bool:
    try:
        font = ImageFont.truetype(file, layout_engine=ImageFont.Layout.BASIC)
        return bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER))
    except OSError:
        # It is damaged, or comes in one size only.
        return False


def _font(file: Path, size_px: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(file, size_px)
    # Not every font has a choice of weights.
    with suppress(OSError):
        font.set_variation_by_axes(
            [
                _WEIGHT if axis["name"] == b"Weight" else axis["default"] or 0
                for axis in font.get_variation_axes()
            ]
        )
    return font
