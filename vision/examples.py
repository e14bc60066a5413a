"""Cuts out the crops that a profile keeps, and says what the present model makes of them."""

import functools
import hashlib

import cv2
import numpy as np

from rules.dice import Square
from vision.classifier import CLASSIFIER_FILE, EMBEDDING_SIZE, Classifier
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.network import MODELS
from vision.profile import NEUTRAL, Bgr, Impression, Profile, ProfileError
from vision.seen import Floats, Image

# Sharper and wider than today's classifier needs, so that a later one can learn from it too.
KEPT_PX = 96
KEPT_FACE_PX = 48
KEPT_PLACE = Square((KEPT_PX - 1) / 2, (KEPT_PX - 1) / 2, KEPT_FACE_PX)
JPEG_QUALITY = 92
# Sides from the middle of a face: beyond most of its ink, and short of its edge.
BODY_RINGS = (0.34, 0.39, 0.44)
BODY_SAMPLES = 32


def upright(image: Image, place: Square) -> Image:
    """The die at `place`, as it lies at KEPT_PLACE in a crop."""
    # Half as wide again as the crop leaves room to turn it.
    wide = KEPT_PX * 3 // 2
    reach = max(2, round(wide * place.side / KEPT_FACE_PX))
    around = cv2.getRectSubPix(image, (reach, reach), (place.x, place.y))
    method = cv2.INTER_AREA if reach > wide else cv2.INTER_CUBIC
    around = cv2.resize(around, (wide, wide), interpolation=method)
    turn = np.asarray(cv2.getRotationMatrix2D(((wide - 1) / 2,) * 2, place.angle, 1), np.float64)
    turn[:, 2] -= (wide - KEPT_PX) / 2
    return np.asarray(cv2.warpAffine(around, turn, (KEPT_PX,) * 2, flags=cv2.INTER_CUBIC), np.uint8)


def cut_out(image: Image, place: Square, white_gains: Bgr = NEUTRAL) -> bytes:
    """Balanced, so that it stays true when the tray is set up under another lamp."""
    crop = balanced(upright(image, place), white_gains)
    return encode_jpeg(crop, JPEG_QUALITY)


def balanced(image: Image, white_gains: Bgr) -> Image:
    if white_gains == NEUTRAL:
        return image
    return np.asarray(cv2.transform(image, np.diag(np.array(white_gains, float))), np.uint8)


def body_color(image: Image, place: Square) -> Floats:
    """BGR, from 0 to 1."""
    points = complex(place.x, place.y) + np.exp(1j * np.radians(place.angle)) * place.side * _RINGS
    rows = points.imag.round().astype(int).clip(0, image.shape[0] - 1)
    columns = points.real.round().astype(int).clip(0, image.shape[1] - 1)
    return np.asarray(np.median(image[rows, columns], axis=0) / 255, np.float32)


_RINGS = np.outer(BODY_RINGS, np.exp(2j * np.pi * np.arange(BODY_SAMPLES) / BODY_SAMPLES)).ravel()


def impression_of(crop: bytes, classifier: Classifier) -> Impression:
    pixels = decode_jpeg(crop)
    if pixels is None or pixels.shape != (KEPT_PX, KEPT_PX, 3):
        raise ProfileError("A picture in the profile is damaged: restore a copy, or teach anew.")
    turns = [Square(KEPT_PLACE.x, KEPT_PLACE.y, KEPT_FACE_PX, 90 * turn) for turn in range(4)]
    looks = classifier.predict(pixels, turns)
    embedding = np.sum([look.embedding for look in looks], axis=0)
    return Impression.model_validate(
        {
            "embedding": _rounded(embedding / np.linalg.norm(embedding)),
            "faces": _chances([look.faces for look in looks]),
            "colors": _chances([look.colors for look in looks]),
            "die": _chances([np.array([look.die, 0]) for look in looks])[0],
            "body": _rounded(body_color(pixels, KEPT_PLACE)),
        }
    )


def _chances(logits: list[Floats]) -> list[float]:
    mean = np.mean(logits, axis=0)
    return _rounded(np.exp(mean - np.logaddexp.reduce(mean)))


def _rounded(values: Floats) -> list[float]:
    return [round(float(value), 4) for value in values]


@functools.cache
def model_fingerprint() -> str:
    return hashlib.sha256((MODELS / CLASSIFIER_FILE).read_bytes()).hexdigest()[:16]


def is_outdated(profile: Profile) -> bool:
    """Whether its examples were taught to another model than this one."""
    return any(
        profile.model != model_fingerprint() or len(example.impression.embedding) != EMBEDDING_SIZE
        for example in profile.examples
    )


def relearned(profile: Profile, classifier: Classifier) -> Profile:
    examples = tuple(
        example.model_copy(update={"impression": impression_of(example.crop, classifier)})
        for example in profile.examples
    )
    return profile.model_copy(update={"model": model_fingerprint(), "examples": examples})
