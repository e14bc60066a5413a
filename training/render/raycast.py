"""Draws one solid into a picture by casting rays. Compiled by numba, so vectors are tuples."""

import math

import numpy as np
from numba import njit

from training.render.materials import Material
from training.render.solids import Shape, Solid, Vectors
from training.render.view import Camera, Lamps
from vision.seen import Floats

Vector = tuple[float, float, float]

MISS = 1e9
MARCH_STEPS = 14
TOUCHING = 0.002
REFRACTION = 0.66
compiled = njit(cache=True, fastmath=True, inline="always")


@compiled
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def _add(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


@compiled
def _unit(a: Vector) -> Vector:
    return _add((0.0, 0.0, 0.0), a, 1 / math.sqrt(_dot(a, a) + 1e-12))


@compiled
def _row(rows: Vectors, index: int) -> Vector:
    return rows[index, 0], rows[index, 1], rows[index, 2]


@compiled
def _axis(axes: Vectors, face: int, which: int) -> Vector:
    return axes[face, which, 0], axes[face, which, 1], axes[face, which, 2]


@compiled
def _sample(prints: Floats, face: int, layer: int, u: float, v: float) -> float:
    size = prints.shape[2]
    x = min(max((u + 0.5) * size - 0.5, 0.0), size - 1.001)
    y = min(max((v + 0.5) * size - 0.5, 0.0), size - 1.001)
    face, column, row = face % len(prints), int(x), int(y)
    x, y = x - column, y - row
    upper = prints[face, layer, row, column] * (1 - x) + prints[face, layer, row, column + 1] * x
    row += 1
    lower = prints[face, layer, row, column] * (1 - x) + prints[face, layer, row, column + 1] * x
    return float(upper * (1 - y) + lower * y)


@compiled
def _cross_planes(shape: Shape, start: Vector, ray: Vector) -> tuple[float, float, int]:
    """How far along the ray it enters and leaves the faces' planes, and the face it leaves by."""
    entry, leaving, last_face = -MISS, MISS, 0
    for face in range(len(shape.axes)):
        normal = _axis(shape.axes, face, 0)
        speed = _dot(normal, ray)
        along = (shape.distances[face] - _dot(normal, start)) / (speed if speed else 1e-9)
        if speed < 0:
            entry = max(entry, along)
        elif along < leaving:
            leaving, last_face = along, face
    return entry, leaving, last_face


@compiled
def _hit(shape: Shape, eye: Vector, ray: Vector) -> tuple[float, Vector, int]:
    """The distance, normal and face at which the ray meets the solid."""
    toward = -_dot(eye, ray)
    chord = shape.ball_radius**2 - _dot(eye, eye) + toward**2
    if chord < 0:
        return MISS, ray, 0
    along, leaving, _ = _cross_planes(shape, eye, ray)
    along = max(along, toward - math.sqrt(chord))
    leaving = min(leaving, toward + math.sqrt(chord))
    for _ in range(MARCH_STEPS):
        if along > leaving:
            break
        point = _add(eye, ray, along)
        normal, nearest, most, squares = (0.0, 0.0, 0.0), 0, -MISS, 0.0
        for face in range(len(shape.axes)):
            outward = _axis(shape.axes, face, 0)
            beyond = _dot(outward, point) - shape.distances[face] + shape.edge_radius
            if beyond > 0:
                normal, squares = _add(normal, outward, beyond), squares + beyond**2
            if beyond > most:
                most, nearest = beyond, face
        gap = math.sqrt(squares) - shape.edge_radius
        if gap < TOUCHING:
            on_ball = max(0.0, math.sqrt(_dot(point, point)) - shape.ball_radius + 0.025)
            return along, _unit(_add(normal, _unit(point), on_ball * 3)), nearest
        along += gap * 1.2
    return MISS, ray, 0


@compiled
def _light(lamps: Lamps, up: Vector, normal: Vector, ray: Vector) -> Vector:
    """The diffuse light on a surface, and what it mirrors of the lamps and of a flash."""
    mirrored = _add(ray, normal, -2 * _dot(ray, normal))
    diffuse, shine = lamps.ambient * (0.72 + 0.28 * _dot(normal, up)), 0.0
    for lamp in range(len(lamps.directions)):
        direction = _row(lamps.directions, lamp)
        diffuse += lamps.strengths[lamp] * max(0.0, _dot(normal, direction))
        off_center = 2 * (1 - _dot(mirrored, direction)) / lamps.widths[lamp] ** 2
        shine += max(0.0, 1 - off_center * 0.5) ** 2
    strip = (lamps.strip[0], lamps.strip[1], lamps.strip[2])
    if _dot(strip, strip) > 0 and _dot(mirrored, up) > 0.4:
        # A pair of tubes.
        shine += 1.8 * max(0.0, 1 - (abs(_dot(mirrored, strip)) - 1.3) ** 2)
    radius, width, power = lamps.ring
    from_lens = math.sqrt(max(0.0, 2 + 2 * _dot(mirrored, ray)))
    glint = power * max(0.0, 1 - ((from_lens - radius) / width) ** 2)
    shine += lamps.sheen * max(0.0, _dot(normal, up)) ** 8
    return diffuse, shine + lamps.surroundings * (1 + _dot(ray, normal)) ** 3, glint


@compiled
def _look_through(solid: Solid, point: Vector, normal: Vector, ray: Vector) -> tuple[float, float]:
    """The ink on the far side of a clear solid, and how much light that side lets in."""
    facing = -_dot(ray, normal)
    bend = REFRACTION * facing - math.sqrt(1 - REFRACTION**2 * (1 - min(1.0, facing**2)))
    inside = _unit(_add(ray, normal, bend / REFRACTION))
    _, along, face = _cross_planes(solid.shape, point, inside)
    far, axes = _add(point, inside, along), solid.shape.axes
    u, v = _dot(far, _axis(axes, face, 1)), _dot(far, _axis(axes, face, 2))
    return _sample(solid.prints, face, 1, u, v), 1.0 if face == 1 else 0.55


@njit(cache=True, fastmath=True)
def _cast(
    picture: Floats,
    depths: Floats,
    bounds: tuple[int, int, int, int],
    camera: Camera,
    lamps: Lamps,
    solid: Solid,
    material: Material,
    swirl: Vectors,
) -> None:
    """Camera and lamps are in the solid's own frame. Two rays go through each pixel."""
    eye = (camera.position[0], camera.position[1], camera.position[2])
    up, axes, prints, pattern = (
        _row(solid.rotation, 2),
        solid.shape.axes,
        solid.prints,
        material.pattern,
    )
    total = np.zeros(3)
    for y in range(bounds[1], bounds[3]):
        for x in range(bounds[0], bounds[2]):
            total[:] = 0
            hits, depth = 0, MISS
            for offset in (-0.25, 0.25):
                across = (x + offset - camera.middle[0]) / camera.focal_px
                down = (y + offset - camera.middle[1]) / camera.focal_px
                ray = _add(_row(camera.axes, 2), _row(camera.axes, 0), across)
                ray = _unit(_add(ray, _row(camera.axes, 1), down))
                along, normal, face = _hit(solid.shape, eye, ray)
                if along >= MISS or along > depths[y, x] + 0.3:
                    continue
                hits, depth, point = hits + 1, min(depth, along), _add(eye, ray, along)
                right, lower = _axis(axes, face, 1), _axis(axes, face, 2)
                u, v = _dot(point, right), _dot(point, lower)
                ink, sunk = _sample(prints, face, 0, u, v), _sample(prints, face, 1, u, v)
                far_ink, backlight = 0.0, 0.0
                if material.clarity:
                    far_ink, backlight = _look_through(solid, point, normal, ray)
                if material.ripple:
                    sag_u = _sample(prints, face, 1, u + 0.07, v) - _sample(
                        prints, face, 1, u - 0.07, v
                    )
                    sag_v = _sample(prints, face, 1, u, v + 0.07) - _sample(
                        prints, face, 1, u, v - 0.07
                    )
                    normal = _add(
                        _add(normal, right, sag_u * material.ripple), lower, sag_v * material.ripple
                    )
                if sunk > 0.01:
                    steepness = material.engraving * 3
                    slope_u = _sample(prints, face, 1, u + 0.01, v) - sunk
                    slope_v = _sample(prints, face, 1, u, v + 0.01) - sunk
                    normal = _add(
                        _add(normal, right, slope_u * steepness), lower, slope_v * steepness
                    )
                normal = _unit(_add(normal, point, material.bulge))
                diffuse, shine, glint = _light(lamps, up, normal, ray)
                shine = max(min(0.75, shine * material.gloss * 0.6), min(1, glint * material.gloss))
                veined = pattern[
                    int(swirl[2, 0] + _dot(point, _row(swirl, 0))) % len(pattern),
                    int(swirl[2, 1] + _dot(point, _row(swirl, 1))) % len(pattern),
                ]
                for channel in range(3):
                    body = material.body[channel]
                    body += (material.vein[channel] - body) * veined
                    behind = (0.35 + 0.8 * picture[y, x, channel]) * backlight
                    behind += (material.ink[channel] * 1.1 - behind) * far_ink * 0.6
                    body *= (1 + (behind - 1) * material.clarity) * material.dimming
                    lit = (body + (material.ink[channel] - body) * ink) * diffuse**0.75
                    total[channel] += lit + (1.1 * lamps.tint[channel] - lit) * shine
            for channel in range(3):
                picture[y, x, channel] += (total[channel] - picture[y, x, channel] * hits) / 2
            if hits == 2:
                depths[y, x] = min(depth, depths[y, x])


def draw_solid(
    picture: Floats,
    depths: Floats,
    camera: Camera,
    lamps: Lamps,
    solid: Solid,
    material: Material,
    swirl: Vectors,
) -> None:
    """`swirl` lays the material's pattern through the solid: two directions, then an offset."""
    outline = camera.project(solid.to_world(solid.shape.corners * 1.15))
    limits = picture.shape[1::-1]
    left, top = np.clip(outline.min(axis=0) - 1, 0, limits).astype(int)
    right, bottom = np.clip(outline.max(axis=0) + 2, 0, limits).astype(int)
    turn = solid.rotation
    camera = camera._replace(
        position=(camera.position - solid.center) @ turn, axes=camera.axes @ turn
    )
    lamps = lamps._replace(directions=lamps.directions @ turn, strip=lamps.strip @ turn)
    _cast(picture, depths, (left, top, right, bottom), camera, lamps, solid, material, swirl)
