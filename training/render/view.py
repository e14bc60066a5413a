"""The camera and the lamps."""

import math
from typing import NamedTuple

import numpy as np

from training.render.chance import Random, happens, log_uniform
from training.render.solids import UP, Vectors, heading, rotation_about, unit

# Beyond this, a side face looks more like the top than the top does. Only the picture's being
# upright then tells them apart, as it is when someone takes it from a chair.
STEEPEST_VIEW_DEGREES = 41
CHAIR_DEGREES = (34, 57)
NO_FLASH = (0.0, 1.0, 0.0)


class Camera(NamedTuple):
    position: Vectors
    axes: Vectors
    """Right, down and forward."""
    focal_px: float
    middle: Vectors

    def project(self, points: Vectors) -> Vectors:
        seen = (points - self.position) @ self.axes.T
        return np.asarray(seen[..., :2] / seen[..., 2:] * self.focal_px + self.middle)

    def point_at(self, pixel: Vectors, height: float) -> Vectors:
        ray = np.append((pixel - self.middle) / self.focal_px, 1) @ self.axes
        return np.asarray(self.position + ray * (height - self.position[2]) / ray[2])


class Lamps(NamedTuple):
    directions: Vectors
    """Toward each lamp. The first casts the shadows."""
    strengths: Vectors
    ambient: float
    widths: Vectors
    """Of each lamp's reflection, in radians."""
    strip: Vectors
    """The normal of the plane that holds a strip light, longer the thinner it is; zero for none."""
    sheen: float = 0.0
    """What a face that looks at the camera mirrors of a window or a bright ceiling."""
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """The color of all reflections. Daylight is blue to a camera that is balanced for a lamp."""
    ring: tuple[float, float, float] = NO_FLASH
    """A light round the lens: its radius and width in radians, and its power."""
    surroundings: float = 0.5
    """What a face that is seen edge on mirrors of them. A white table can wash it out."""


def aim_camera(
    size: tuple[int, int], side_px: float, distance: float, tilt: float, bearing: float, roll: float
) -> Camera:
    """Look at the top of a die at the origin, so that it is `side_px` wide. Angles in degrees."""
    overhead = np.diag([1.0, -1.0, -1.0]) @ rotation_about(UP, roll).T
    axes = overhead @ rotation_about(heading(bearing), tilt).T
    return Camera(UP - axes[2] * distance, axes, side_px * distance, (np.array(size) - 1) / 2)


def random_camera(
    rng: Random, size: tuple[int, int], side_px: float, steepest: float = STEEPEST_VIEW_DEGREES
) -> Camera:
    reach = math.hypot(*size) / side_px * 0.4
    distance = max(7, reach * 2) * log_uniform(rng, 1, 3)
    most_tilt = max(0, steepest - math.degrees(math.atan(reach / distance)) * 0.7)
    tilt = rng.uniform(0, most_tilt)
    return aim_camera(size, side_px, distance, tilt, rng.uniform(0, 360), rng.uniform(0, 360))


def chair_camera(rng: Random, size: tuple[int, int], side_px: float) -> Camera:
    distance = max(10, math.hypot(*size) / side_px * 2.5) * log_uniform(rng, 1, 3)
    tilt, bearing = rng.uniform(*CHAIR_DEGREES), rng.uniform(0, 360)
    return aim_camera(size, side_px, distance, tilt, bearing, bearing + rng.normal(0, 9))


def random_lamps(rng: Random, camera: Camera) -> Lamps:
    directions = np.array(
        [heading(rng.uniform(0, 360)) * rng.uniform(0.05, 1.6) + UP for _ in range(3)]
    )
    mirrored = camera.axes[2] * [1, 1, -1]
    if happens(rng, 0.25):  # Where the top faces reflect it into the lens.
        directions[1] = mirrored + rng.normal(0, 0.15, 3)
    strip = unit(np.cross(mirrored + rng.normal(0, 0.08, 3), heading(rng.uniform(0, 360))))
    strengths = rng.uniform(0, 1, 3) * [1.2, 0.4, 0.3]
    ambient = rng.uniform(0.25, 1)
    directions = unit(directions)
    on_top = ambient + float(strengths @ directions[:, 2])
    sheen = rng.uniform(0.05, 0.5) * happens(rng, 0.3)
    cool = rng.uniform(-0.15, 0.55) * happens(rng, 0.7 if sheen else 0.2)
    return Lamps(
        directions,
        strengths / on_top,
        ambient / on_top,
        rng.uniform(0.08, 0.35, 3),
        strip * rng.uniform(25, 80) * happens(rng, 0.35),
        sheen,
        (1 + min(0.0, cool), 1 - abs(cool) * 0.4, 1 - max(0.0, cool)),
        random_flash(rng) if happens(rng, 0.2) else NO_FLASH,
    )


def from_the_side(rng: Random, lamps: Lamps) -> Lamps:
    """A window or a low lamp, which shines on the faces beside a d20's top more than on that."""
    directions, strengths, widths = (
        lamps.directions.copy(),
        lamps.strengths.copy(),
        lamps.widths.copy(),
    )
    low = rng.integers(2)
    directions[low] = unit(heading(rng.uniform(0, 360)) * log_uniform(rng, 2, 12) + UP)
    strengths[low], widths[low] = rng.uniform(0.3, 1.5), rng.uniform(0.15, 0.6)
    return lamps._replace(directions=directions, strengths=strengths, widths=widths, sheen=0.0)


def random_flash(rng: Random) -> tuple[float, float, float]:
    return rng.uniform(0.05, 0.25) * happens(rng, 0.5), rng.uniform(0.02, 0.09), rng.uniform(1.5, 5)
