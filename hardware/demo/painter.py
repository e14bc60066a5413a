"""Turns a scene into a picture, from the sprites that the training renderer made."""

import functools
from pathlib import Path

import cv2
import numpy as np

from hardware.demo import props, solids
from hardware.demo.scene import (
    CENTER,
    COLORS,
    DIE_SIDE,
    FACES,
    SHAPES,
    SYMBOLS,
    LyingDie,
    Point,
    Scene,
)
from hardware.source import CameraError, Image

# A BGRA atlas: a row for each of COLORS, and a column for each of SPRITE_COLUMNS.
SPRITES = Path(__file__).with_name("sprites.png")
SPRITE_COLUMNS = (*FACES, "cocked", "skull", *SYMBOLS, "plus", "minus", "blank")
ATLAS_CELL_PX = 160
ATLAS_DIE_SIDE_PX = 96
CELL_PX = round(ATLAS_CELL_PX * DIE_SIDE / ATLAS_DIE_SIDE_PX)

SHADOW_OFFSET_PX = (4, 6)
SHADOW_BLUR_PX = 13
SHADOW_DEPTH = 0.5
# No two frames of a real sensor are the same.
NOISE_LEVELS = 4
NOISE_OFFSETS = 4096


class Painter:
    def __init__(self) -> None:
        self._atlas = _load_atlas()
        self._scene = Scene()
        self._picture = props.empty_tray()
        self._chance = np.random.default_rng(0)
        length = self._picture.size + NOISE_OFFSETS
        self._noise = self._chance.integers(NOISE_LEVELS, size=length, dtype=np.uint8)

    def paint(self, scene: Scene) -> Image:
        if scene != self._scene:
            self._scene, self._picture = scene, self._compose(scene)
        start = int(self._chance.integers(NOISE_OFFSETS))
        noise = self._noise[start : start + self._picture.size].reshape(self._picture.shape)
        return np.asarray(cv2.add(self._picture, noise), np.uint8)

    def _compose(self, scene: Scene) -> Image:
        picture = props.empty_tray().copy()
        sprites = [(self._sprite(die), (die.x, die.y)) for die in scene.dice]
        for sprite, center in sprites:
            _cast_shadow(picture, sprite, center)
        for sprite, center in sprites:
            _paste(picture, sprite, center)
        if scene.paper:
            _paste(picture, props.paper(), CENTER)
        if scene.hand:
            center = (scene.hand[0], scene.hand[1] + props.PALM_TO_CENTER_PX)
            _cast_shadow(picture, props.hand(), center)
            _paste(picture, props.hand(), center)
        if scene.light != Scene.light:
            return np.asarray(cv2.transform(picture, np.diag(scene.light)), np.uint8)
        return picture

    def _sprite(self, die: LyingDie) -> Image:
        top = COLORS.index(die.color) * CELL_PX
        column = "blank" if die.shape in SHAPES else "cocked" if die.cocked else die.face
        left = SPRITE_COLUMNS.index(column) * CELL_PX
        cell = self._atlas[top : top + CELL_PX, left : left + CELL_PX]
        if die.shape in SHAPES:
            body = tuple(map(int, cell[CELL_PX // 2, CELL_PX // 2, :3]))
            cell = solids.draw(die.shape, die.face, body, die.cocked, CELL_PX)
        middle = (CELL_PX - 1) / 2
        turn = cv2.getRotationMatrix2D((middle, middle), -die.angle, die.side / DIE_SIDE)
        sprite = cv2.warpAffine(cell, turn, (CELL_PX, CELL_PX))
        smear = (1 + round(abs(die.smear[0])), 1 + round(abs(die.smear[1])))
        return np.asarray(cv2.blur(sprite, smear), np.uint8)


@functools.cache
def _load_atlas() -> Image:
    """At the size of the demo's dice, and premultiplied so that edges survive resampling."""
    try:
        atlas = cv2.imdecode(np.fromfile(SPRITES, np.uint8), cv2.IMREAD_UNCHANGED)
    except (OSError, cv2.error):
        atlas = None
    if atlas is None:
        raise CameraError(f"{SPRITES} is missing or damaged; install Charmtray again.")
    size = (len(SPRITE_COLUMNS) * CELL_PX, len(COLORS) * CELL_PX)
    premultiplied = cv2.cvtColor(atlas, cv2.COLOR_RGBA2mRGBA)
    return np.asarray(cv2.resize(premultiplied, size, interpolation=cv2.INTER_AREA), np.uint8)


def _cast_shadow(picture: Image, sprite: Image, center: Point) -> None:
    shadow = np.zeros_like(sprite)
    shadow[..., 3] = cv2.blur(sprite[..., 3], (SHADOW_BLUR_PX, SHADOW_BLUR_PX)) * SHADOW_DEPTH
    _paste(picture, shadow, (center[0] + SHADOW_OFFSET_PX[0], center[1] + SHADOW_OFFSET_PX[1]))


def _paste(picture: Image, sprite: Image, center: Point) -> None:
    """Lay a premultiplied BGRA sprite on the picture, as much of it as fits."""
    height, width = sprite.shape[:2]
    left, top = round(center[0] - width / 2), round(center[1] - height / 2)
    under = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if under.size == 0:
        return
    over = sprite[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]]
    clearness = cv2.cvtColor(255 - over[..., 3], cv2.COLOR_GRAY2BGR)
    showing = cv2.multiply(under, clearness, scale=1 / 255)
    under[:] = cv2.add(showing, cv2.cvtColor(over, cv2.COLOR_BGRA2BGR))
