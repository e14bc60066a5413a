"""Draws the dice of the demo tray."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from rules.dice import CHARM, FACES
from training.render.colors import from_hsv
from training.render.fonts import font_files
from training.render.glyphs import GLYPH_PX, Glyphs, Mask, open_font, print_glyph
from training.render.layout import DieMake
from training.render.marks import Printing
from training.render.materials import plain_material
from training.render.scene import draw_pieces
from training.render.solids import Vectors, box, heading, rotation_about, unit
from training.render.view import Lamps, aim_camera
from vision.seen import Floats

CELL_PX = 160
SIDE_PX = 96
# Drawn larger and shrunk, for smooth edges.
OVERSIZE = 3
COCKED_DEGREES = 32
CLOVER = "\u2618"
# The columns after the cocked die: skull, swords, bolt, crown, moon, anchor and heart.
SYMBOLS = "\U0001f480\u2694\u26a1\u265b\U0001f319\u2693\u2665"
FATE_BAR_PX = 14
# A row each: blue, green, red, ivory, purple, teal and orange, as hue, saturation and value.
BODIES = (
    (218, 0.85, 0.75),
    (135, 0.8, 0.55),
    (357, 0.88, 0.78),
    (45, 0.1, 0.93),
    (280, 0.7, 0.6),
    (181, 0.85, 0.6),
    (29, 0.92, 0.95),
)


def _sprite(make: DieMake, face: str, rotation: Vectors) -> Floats:
    size = CELL_PX * OVERSIZE
    camera = aim_camera((size, size), SIDE_PX * OVERSIZE, distance=40, tilt=0, bearing=0, roll=0)
    lamp = unit(np.array([[-0.5, 0.6, 1.0]]))
    lamps = Lamps(lamp, np.array([0.5]), 0.6, np.array([0.25]), np.zeros(3))
    rng = np.random.default_rng(0)
    piece = make.piece(rng, face, np.zeros(3), rotation)
    on_black, on_white = np.zeros((size, size, 3), np.float32), np.ones((size, size, 3), np.float32)
    for picture in (on_black, on_white):
        draw_pieces(rng, picture, camera, lamps, [piece])
    opacity = 1 - (on_white - on_black).mean(axis=2)
    cell = cv2.resize(np.dstack([on_black, opacity]), (CELL_PX,) * 2, interpolation=cv2.INTER_AREA)
    sprite = np.asarray(cell, np.float32)
    sprite[..., :3] /= np.maximum(sprite[..., 3:], 0.01)
    return sprite


def _fate_marks() -> list[Mask]:
    """Plus, minus and blank, for the last three columns."""
    blank = np.zeros((GLYPH_PX, GLYPH_PX), np.uint8)
    minus = blank.copy()
    minus[(GLYPH_PX - FATE_BAR_PX) // 2 : (GLYPH_PX + FATE_BAR_PX) // 2] = 255
    return [np.maximum(minus, minus.T), minus, blank]


def write_sprites(atlas: Path) -> None:
    symbola = next(f for f in font_files(emblems=True, held_out=False) if "Symbola" in f.name)
    font = open_font(symbola)
    emblems = np.array([*(print_glyph(font, mark) for mark in CLOVER + SYMBOLS), *_fate_marks()])
    # An emblem that fills a flat, white face looks like a printed logo, and is asked about.
    printing = Printing(Glyphs(numerals=emblems[:0], emblems=emblems), None, emblem=0, room=0.7)
    shape = box(np.ones(3), ball_radius=0.8, edge_radius=0.11)
    rows = []
    for hsv in BODIES:
        ink = from_hsv(0, 0, 0.08 if hsv[2] > 0.9 else 0.97)
        make = DieMake(shape, printing, plain_material(from_hsv(*hsv), ink))
        flat = [_sprite(make, face, np.eye(3)) for face in FACES]
        cocked = _sprite(make, "3", rotation_about(heading(0), COCKED_DEGREES))
        others = [replace(printing, emblem=emblem, room=0.85) for emblem in range(1, len(emblems))]
        symbols = [_sprite(replace(make, printing=each), CHARM, np.eye(3)) for each in others]
        rows.append(np.hstack([*flat, cocked, *symbols]))
    cv2.imwrite(str(atlas), (np.vstack(rows).clip(0, 1) * 255).round().astype(np.uint8))
