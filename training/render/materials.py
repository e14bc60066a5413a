"""What dice are made of."""

from typing import NamedTuple

import numpy as np

from training.render import textures
from training.render.chance import Random, happens, log_uniform, pick_weighted
from training.render.colors import color_shares, from_hsv, random_body, random_ink
from vision.seen import Floats


class Material(NamedTuple):
    body: Floats
    vein: Floats
    """The color that `pattern` blends into the body."""
    pattern: Floats
    ink: Floats
    gloss: float
    clarity: float
    """From 0, opaque, to 1, glass."""
    engraving: float
    """How steeply the marks are sunk."""
    ripple: float
    """How much the surface sags round the marks, which bends reflections about them."""
    bulge: float
    """How far from flat the faces are, which turns a lamp's reflection into a streak."""
    dimming: float = 1.0
    """The share of light that comes back out of a clear body. Its color keeps its name."""

    def color_shares(self) -> Floats:
        veined = float(self.pattern[::8, ::8].mean())
        shares = color_shares(self.body) * (1 - veined) + color_shares(self.vein) * veined
        # Players name a die after its main color.
        shares = shares**3
        return np.asarray(shares / shares.sum(), np.float32)


def random_material(rng: Random) -> Material:
    body = random_body(rng)
    kind = pick_weighted(
        rng, {"plain": 50, "marble": 11, "pearl": 13, "clouds": 6, "patches": 10, "speckle": 10}
    )
    pattern = textures.tile(rng, "clouds" if kind == "plain" else kind)
    if kind == "plain":
        vein = body * rng.uniform(0.85, 1)
    elif kind == "pearl":
        vein = (body * rng.uniform(1.1, 1.7) + rng.uniform(0, 0.3)).clip(0, 1)
        body = body * rng.uniform(0.45, 0.85)
    elif kind == "patches" and happens(rng, 0.6):
        vein = random_body(rng)
    elif kind == "speckle" or happens(rng, 0.45):
        vein = body + (1 - body) * rng.uniform(0.1, 0.6)
        # Pale veins and glitter do not change what the color is called.
        pattern = pattern * min(1, 0.35 / max(0.01, float(pattern[::8, ::8].mean())))
    else:
        vein = body * rng.uniform(0.15, 0.7)
        pattern = pattern * min(1, 0.4 / max(0.01, float(pattern[::8, ::8].mean())))
    average = body + (vein - body) * float(pattern[::8, ::8].mean())
    ink, clarity = (
        random_ink(rng, body, average.astype(np.float32)),
        rng.uniform(0.2, 0.85) * happens(rng, 0.2),
    )
    if happens(rng, 0.05):  # Glass, barely tinted, whose white ink hardly stands out.
        body = vein = (body * 0.4 + 0.5) if happens(rng, 0.5) else np.full(3, 0.74, np.float32)
        ink, clarity = np.ones(3, np.float32), rng.uniform(0.5, 0.9)
    dimming = rng.uniform(0.4, 1) if clarity and happens(rng, 0.4) else 1.0
    return Material(
        body=body,
        vein=vein.astype(np.float32),
        pattern=pattern,
        ink=ink,
        gloss=log_uniform(rng, 0.2, 1.6),
        clarity=clarity,
        engraving=rng.uniform(0.3, 2.2) if happens(rng, 0.8) else 0.0,
        ripple=rng.uniform(0, 0.6) if happens(rng, 0.7) else 0.0,
        bulge=log_uniform(rng, 0.02, 0.4),
        dimming=dimming,
    )


def dark_material(rng: Random) -> Material:
    """Glossy black, or a clear color that lets little light out. Its top shows what it mirrors."""
    glossy = random_material(rng)._replace(gloss=rng.uniform(0.8, 1.6), ink=np.ones(3, np.float32))
    if happens(rng, 0.45):
        black = from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.2), rng.uniform(0.03, 0.18))
        return glossy._replace(body=black, vein=black, clarity=0.0, dimming=1.0)
    hue = pick_weighted(rng, {0: 5, 140: 2, 225: 2, 285: 1}) + rng.uniform(-10, 8)
    body = from_hsv(hue, rng.uniform(0.7, 1), rng.uniform(0.45, 0.9))
    clarity, dimming = rng.uniform((0.5, 0.25), (0.9, 0.7)).tolist()
    return glossy._replace(body=body, vein=body, clarity=clarity, dimming=dimming)


def plain_material(body: Floats, ink: Floats, gloss: float = 0.3) -> Material:
    return Material(body, body, np.zeros((8, 8), np.float32), ink, gloss, 0.0, 0.8, 0.0, 0.05)
