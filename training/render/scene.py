"""Puts a tray, dice, light and camera together into a labelled picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rules.dice import Shape, Square
from training.labels import (
    NOT_A_DIE,
    UNKNOWN_FACE,
    Labels,
    Scene,
    join_labels,
    make_label,
    place_of,
    place_within,
)
from training.render.chance import Random, happens, log_uniform, pick
from training.render.clutter import add_clutter, add_hand
from training.render.colors import random_color
from training.render.containers import add_container
from training.render.glyphs import Glyphs
from training.render.layout import DieMake, Layout, Piece
from training.render.materials import dark_material, random_material
from training.render.optics import photograph
from training.render.raycast import MISS, draw_solid
from training.render.solids import UP, Vectors, heading, unit
from training.render.surfaces import add_cover, add_rim, overlay, random_surface, scale_by, soften
from training.render.view import (
    NO_FLASH,
    Camera,
    Lamps,
    from_the_side,
    random_camera,
    random_flash,
    random_lamps,
)
from vision.classes import FACES, NUMERALS, SHAPES
from vision.seen import Floats, Image

# Where a top face is probed to tell how much of it shows, in half sides from its middle.
PROBES = np.array([[x, y, 1] for x in (-0.55, 0, 0.55) for y in (-0.55, 0, 0.55)])
# Red dice on red felt.
SAME_COLOR_SHARE = 0.15
SIDE_LIGHT_SHARE = 0.3


@dataclass(frozen=True)
class Recipe:
    size: tuple[int, int]
    """Width and height."""
    side_px: float
    dice: int
    """Fewer are drawn if there is no room for all."""
    distractions: int = 0
    cocked_chance: float = 0.0
    hand_chance: float = 0.0
    cover_chance: float = 0.0
    """That something lies against the first die, or over a part of it."""
    backdrop_chance: float = 0.25
    block: int = 0
    """Further dice of one make, pushed together in the middle."""
    dark_dice: bool = False
    """Dark, glossy dice that mirror a window."""
    good_light: bool = False
    """No strip light, flash, shadow over the tray, wrong exposure, color cast, blur or noise."""
    camera: Camera | None = None
    """A random one by default."""
    other_dice: int = 0
    """Of other shapes."""
    container: float = 0.0
    """The width of a cup or a tray round the dice, as a share of the picture's."""
    glossy_wall: bool = False
    flash: bool = False
    """A flash or a ring light, whatever the other lamps are."""
    portrait: bool = False
    """The first die of another shape lies in the middle, and the rest of the dice against it."""


def render(rng: Random, recipe: Recipe, glyphs: Glyphs, backdrops: Sequence[Image] = ()) -> Scene:
    size, side_px = recipe.size, recipe.side_px
    camera = recipe.camera or random_camera(rng, size, side_px)
    lamps = random_lamps(rng, camera)
    if recipe.good_light:
        lamps = lamps._replace(strip=np.zeros(3), sheen=0.0, tint=(1.0, 1.0, 1.0), ring=NO_FLASH)
    if recipe.flash:
        lamps = lamps._replace(ring=random_flash(rng))
    if recipe.dark_dice:
        blue = rng.uniform(0.1, 0.6)
        lamps = lamps._replace(sheen=rng.uniform(0.1, 0.55), tint=(1.0, 1 - blue * 0.4, 1 - blue))
    if recipe.portrait and happens(rng, 0.2):
        lamps = lamps._replace(surroundings=rng.uniform(2, 9))
    if recipe.portrait and happens(rng, SIDE_LIGHT_SHARE):
        lamps = from_the_side(rng, lamps)
    layout = (_pose_for_portrait if recipe.portrait else _lay_out)(rng, recipe, camera, glyphs)
    same_color = layout.pieces and happens(rng, SAME_COLOR_SHARE)
    color = layout.pieces[0].material.body * rng.uniform(0.6, 1.05) if same_color else None
    picture = random_surface(rng, size, side_px, backdrops, color, recipe.backdrop_chance)
    while happens(rng, 0.35):
        add_rim(rng, picture, side_px, backdrops)
    decoys = []
    if recipe.container:
        x, y = camera.middle.tolist()
        decoys.append(Square(x, y, recipe.container * min(size), rng.normal(0, 12)))
        add_container(rng, picture, decoys[0], glyphs, backdrops)
    if recipe.glossy_wall and layout.pieces:
        decoys += _add_glossy_wall(rng, picture, camera, lamps, layout.pieces)
    spots = list(rng.uniform(0, size, (recipe.distractions, 2)))
    for spot in spots:
        add_clutter(rng, picture, spot, side_px, glyphs)
    _cast_shadows(rng, picture, camera, lamps, layout.pieces, side_px)
    depths = draw_pieces(rng, picture, camera, lamps, layout.pieces)
    if happens(rng, recipe.hand_chance):
        spots.append(rng.uniform(0, size))
        depths[add_hand(rng, picture, spots[-1], side_px) > 127] = 0
    if layout.pieces and happens(rng, recipe.cover_chance):
        first = place_of(_label(layout.pieces[0], camera, depths)[0])
        depths[add_cover(rng, picture, first, backdrops) > 127] = 0
    labels = [_label(piece, camera, depths) for piece in layout.pieces]
    decoys += [Square(x, y, side_px) for x, y in spots]
    labels += [make_label(decoy, NOT_A_DIE) for decoy in decoys]
    if recipe.good_light:
        return Scene((picture.clip(0, 1) * 255).astype(np.uint8), join_labels(labels))
    # A d20's numerals are half as tall as a d6's, and bear that much less blur.
    detail_px = side_px / 2 if recipe.portrait else side_px
    return Scene(photograph(rng, picture, detail_px), join_labels(labels))


def _lay_out(rng: Random, recipe: Recipe, camera: Camera, glyphs: Glyphs) -> Layout:
    layout = Layout(rng, camera, crowding=pick(rng, [0, 0.3, 0.8]))
    room = recipe.container * 0.55 or 1.1
    layout.spread = float(np.clip(room - recipe.side_px / min(recipe.size), 0, layout.spread))
    make, matching_set = DieMake.random(rng, glyphs), happens(rng, 0.3)
    if recipe.block:
        layout.add_block(make, recipe.block)
    for _ in range(recipe.dice):
        if matching_set:
            emblem = int(rng.integers(len(glyphs.emblems)))
            make = replace(make, printing=replace(make.printing, emblem=emblem))
        elif happens(rng, 0.15):
            make = replace(make, material=random_material(rng))
        else:
            make = DieMake.random(rng, glyphs)
        if recipe.dark_dice and happens(rng, 0.8):
            make = replace(make, material=dark_material(rng))
        first = not layout.pieces
        layout.add_die(make, cocked=happens(rng, recipe.cocked_chance))
        if first and len(layout.pieces) == 1 and happens(rng, 0.12):
            layout.add_wall()
    for _ in range(recipe.other_dice):
        material = dark_material(rng) if recipe.dark_dice else random_material(rng)
        layout.add_other_die(glyphs, make.material if matching_set else material)
    for _ in range(rng.binomial(recipe.distractions, 0.25)):
        layout.add_impostor(glyphs)
    return layout


def _pose_for_portrait(rng: Random, recipe: Recipe, camera: Camera, glyphs: Glyphs) -> Layout:
    layout = Layout(rng, camera, crowding=1, spread=0, reach=2)
    for _ in range(recipe.other_dice):
        material = dark_material(rng) if recipe.dark_dice else random_material(rng)
        if happens(rng, 0.1):  # Polished, so that its outer faces mirror the room.
            material = material._replace(gloss=rng.uniform(1.5, 3), bulge=rng.uniform(0, 0.1))
        layout.add_other_die(glyphs, material)
    for _ in range(recipe.dice):
        layout.add_die(DieMake.random(rng, glyphs))
    return layout


def _add_glossy_wall(
    rng: Random, picture: Floats, camera: Camera, lamps: Lamps, pieces: list[Piece]
) -> list[Square]:
    """A wall behind the dice that mirrors them. Returns where their images show."""
    away = heading(math.degrees(math.atan2(*camera.axes[2, 1::-1])) + rng.normal(0, 25))
    reach = max(float(piece.solid.center @ away) for piece in pieces) + rng.uniform(0.6, 0.9)
    flip = np.eye(3) - 2 * np.outer(away, away)
    images = [
        replace(
            piece,
            solid=piece.solid._replace(
                center=flip @ piece.solid.center + 2 * reach * away,
                rotation=flip @ piece.solid.rotation,
            ),
        )
        for piece in pieces
    ]
    mirrored = picture.copy()
    depths = draw_pieces(rng, mirrored, camera, lamps, images)
    along, behind = np.cross(away, UP) * 6, away * 5
    foot = away * reach + np.array([along, -along, behind - along, behind + along])
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, camera.project(foot).astype(np.int32), 255, cv2.LINE_AA)
    gloss, wall = rng.uniform(0.12, 0.5), random_color(rng) * np.float32(rng.uniform(0.2, 1))
    mirrored = np.asarray(cv2.GaussianBlur(mirrored, (0, 0), rng.uniform(0.4, 1.6)), np.float32)
    overlay(picture, wall + (mirrored - wall) * np.float32(gloss), soften(mask, 1))
    return [place_of(_label(image, camera, depths)[0]) for image in images]


def _cast_shadows(
    rng: Random, picture: Floats, camera: Camera, lamps: Lamps, pieces: list[Piece], side_px: float
) -> None:
    corners = [piece.solid.to_world(piece.solid.shape.corners) for piece in pieces]
    from_lamp = (
        lamps.directions[0],
        min(0.8, lamps.strengths[0] * 1.2),
        log_uniform(rng, 0.04, 0.6),
    )
    from_room = (UP, rng.uniform(0.05, 0.6), rng.uniform(0.15, 0.5))
    for toward, darkness, softness in (from_lamp, from_room):
        mask = np.zeros(picture.shape[:2], np.uint8)
        for points in corners:
            outline = camera.project(points - toward * points[:, 2:] / toward[2])
            hull = cv2.convexHull((outline * 16).astype(np.int32))
            cv2.fillConvexPoly(mask, hull, 255, cv2.LINE_AA, 4)
        scale_by(picture, 1 - soften(mask, side_px * softness) * np.float32(darkness))


def draw_pieces(
    rng: Random, picture: Floats, camera: Camera, lamps: Lamps, pieces: list[Piece]
) -> Floats:
    """Draw from far to near, and return each pixel's distance from the camera."""
    depths = np.full(picture.shape[:2], MISS, np.float32)
    for piece in sorted(pieces, key=lambda piece: -math.dist(piece.solid.center, camera.position)):
        swirl = unit(rng.normal(0, 1, (3, 3)) * [1, 1, 0.6])
        swirl[1] = unit(np.cross(swirl[0], UP + swirl[1] * 0.5))
        swirl *= rng.uniform(50, 120)
        swirl[2] = rng.uniform(90, 166, 3)
        draw_solid(picture, depths, camera, lamps, piece.solid, piece.material, swirl)
    return depths


def _label(piece: Piece, camera: Camera, depths: Floats) -> Labels:
    solid = piece.solid
    if piece.numeral:
        return _label_other_shape(piece, *piece.numeral, camera, depths)
    half = float(solid.shape.distances[0])
    top = solid.to_world(np.array([[0, 0, 1], [1, 0, 1], [0, 1, 1]]) * half)
    middle, *ends = camera.project(top)
    first, second = (complex(*(end - middle)) for end in ends)
    side = 2 * math.sqrt(abs((first.conjugate() * second).imag))
    place = Square(middle[0], middle[1], side, float(np.angle(first**4 + second**4, deg=True)) / 4)
    if piece.face is None:
        return make_label(place, NOT_A_DIE)
    return make_label(
        place,
        FACES.index(piece.face),
        colors=piece.material.color_shares(),
        design=piece.design,
        lean=_lean(solid.rotation[:, 2], top[0], camera),
        tilt=piece.tilt,
        visible=_visible_share(solid.to_world(PROBES * half), camera, depths),
        exact=True,
    )


def _label_other_shape(
    piece: Piece, numeral: str, turn: float, camera: Camera, depths: Floats
) -> Labels:
    solid, corners = piece.solid, piece.solid.shape.corners
    outline = camera.project(solid.to_world(corners))
    highest = corners[corners[:, 2] > corners[:, 2].max() - 0.01]
    normal, right, down = solid.shape.axes[0]
    # A d4 is read at its apex, round which its number stands three ways.
    has_top = piece.shape is not Shape.D4
    top = normal * solid.shape.distances[0] if has_top else highest[0] * 0.7
    along = right * math.cos(math.radians(turn)) + down * math.sin(math.radians(turn))
    middle, ahead = camera.project(solid.to_world(np.array([top, top + along * 0.01])))
    return make_label(
        place_within((*outline.min(axis=0), *outline.max(axis=0))),
        UNKNOWN_FACE,
        shape=SHAPES.index(piece.shape),
        colors=piece.material.color_shares(),
        lean=_lean(UP, solid.center, camera),
        visible=_visible_share(solid.to_world(highest * 0.8), camera, depths),
        numeral=NUMERALS.index(numeral),
        top=(*middle, np.angle(complex(*(ahead - middle)), deg=True) if has_top else np.nan),
        exact=True,
    )


def _lean(normal: Vectors, point: Vectors, camera: Camera) -> Vectors:
    to_camera = unit(camera.position - point)
    return np.asarray(camera.axes[:2] @ (normal - to_camera * (normal @ to_camera)))


def _visible_share(points: Vectors, camera: Camera, depths: Floats) -> float:
    pixels = camera.project(points).round().astype(int)
    x, y = np.clip(pixels, 0, np.array(depths.shape[::-1]) - 1).T
    in_picture = (pixels[:, 0] == x) & (pixels[:, 1] == y)
    unhidden = depths[y, x] > np.linalg.norm(points - camera.position, axis=1) - 0.25
    return float((in_picture & unhidden).mean())
