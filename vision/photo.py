"""Opens photos as cameras and phones save them."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image
import pillow_heif
from PIL import ExifTags, ImageCms
from PIL.ImageCms import ImageCmsTransform as ColorTransform

from vision.seen import Image

MAX_PHOTO_MEGABYTES = 64
MAX_PHOTO_BYTES = MAX_PHOTO_MEGABYTES * 1024 * 1024
MAX_PHOTO_MEGAPIXELS = 120

Picture = Image | str | PathLike[str] | bytes | bytearray | memoryview

# Converting this many rows at a time spares a large photo several whole copies of itself.
_STRIP_ROWS = 256
# Both pale and dark dice stand out against it.
_BEHIND_TRANSPARENCY = (128, 128, 128)
# One at a time bounds the memory, and warning filters are shared between threads.
_decoding = threading.Lock()

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
PIL.Image.init()
# EPS is a program, which Pillow would hand to Ghostscript to run.
_FORMATS = [name for name in PIL.Image.ID if name != "EPS"]
# In a folder, photos are told from other files by name. Pillow's other formats are for other uses.
_COMMON_FORMATS = {"AVIF", "BMP", "GIF", "HEIF", "JPEG", "JPEG2000", "PNG", "PPM", "TIFF", "WEBP"}
PHOTO_SUFFIXES = {
    suffix for suffix, name in PIL.Image.registered_extensions().items() if name in _COMMON_FORMATS
}


class PhotoError(ValueError):
    """Its message is one sentence for the user."""


class Turn(NamedTuple):
    """The steps through a photo's upright rows and columns that give the order it was stored in."""

    row_step: int
    column_step: int
    transposed: bool = False
    """Rows were stored as columns."""


_TURN_BY_EXIF = {
    1: Turn(1, 1),
    2: Turn(1, -1),
    3: Turn(-1, -1),
    4: Turn(-1, 1),
    5: Turn(1, 1, transposed=True),
    6: Turn(1, -1, transposed=True),
    7: Turn(-1, -1, transposed=True),
    8: Turn(-1, 1, transposed=True),
}


def is_hidden(name: str) -> bool:
    """Systems and ZIP files leave such files and folders among photos, named like them."""
    return name.startswith((".", "__MACOSX", "@eaDir"))


def as_image(picture: Picture) -> Image:
    """Raises `ValueError` for anything that is no picture."""
    if isinstance(picture, str | PathLike):
        return load_photo(Path(picture))
    if isinstance(picture, bytes | bytearray | memoryview):
        return decode_photo(bytes(picture))
    if not isinstance(picture, np.ndarray):
        found = type(picture).__name__
    elif picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
        found = f"a {picture.dtype} array of shape {picture.shape}"
    else:
        return picture
    raise ValueError(
        "The picture must be a path, a file's bytes, "
        f"or a height x width x 3 array of BGR uint8, not {found}."
    )


def load_photo(path: Path) -> Image:
    """The upright photo in a file."""
    return decode_photo(_content(path), str(path))


def measure_photo(path: Path) -> tuple[tuple[int, int], Turn]:
    """The upright photo's width and height, and how it was stored, from its header."""
    with _opened(_content(path), str(path)) as opened:
        turn = _turn(opened)
        # Pillow turns a TIFF by itself, and gives the size that it will have.
        on_its_side = turn.transposed and opened.format != "TIFF"
        return opened.size[::-1] if on_its_side else opened.size, turn


def decode_photo(content: bytes, name: str = "The photo") -> Image:
    """The upright photo in a file's bytes. `name` opens the sentence of any error."""
    with _opened(content, name) as opened:
        stored = _load(opened, content)
        to_srgb = _srgb_transform(stored, opened.info.get("icc_profile"))
        row_step, column_step, transposed = _turn(opened)
        width, height = stored.size
        upright = np.empty((width, height, 3) if transposed else (height, width, 3), np.uint8)
        as_stored = upright[::row_step, ::column_step]
        if transposed:
            as_stored = as_stored.swapaxes(0, 1)
        for top in range(0, height, _STRIP_ROWS):
            strip = stored.crop((0, top, width, min(top + _STRIP_ROWS, height)))
            rgb = np.asarray(_to_rgb(strip, to_srgb))
            as_stored[top : top + _STRIP_ROWS] = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
        return upright


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_PHOTO_BYTES + 1)
    except FileNotFoundError as error:
        raise PhotoError(f"{path} does not exist: check the name and the folder.") from error
    except IsADirectoryError as error:
        raise PhotoError(f"{path} is a folder: name the photos in it instead.") from error
    except OSError as error:
        raise PhotoError(
            f"{path} cannot be read ({error.strerror}): check its path and permissions."
        ) from error


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[PIL.Image.Image]:
    """Whatever fails while it is open becomes a `PhotoError`."""
    if not content:
        raise PhotoError(f"{name} is empty: save or copy the photo again.")
    if len(content) > MAX_PHOTO_BYTES:
        raise PhotoError(f"{name} is over {MAX_PHOTO_MEGABYTES} MB: save it as a smaller JPEG.")
    # Pillow warns of untidy metadata and of sizes that are within our own limit.
    with _decoding, warnings.catch_warnings(action="ignore"):
        try:
            with PIL.Image.open(io.BytesIO(content), formats=_FORMATS) as opened:
                if opened.width * opened.height > MAX_PHOTO_MEGAPIXELS * 1_000_000:
                    raise PIL.Image.DecompressionBombError
                yield opened
        except PIL.Image.DecompressionBombError as error:
            raise PhotoError(
                f"{name} is over {MAX_PHOTO_MEGAPIXELS} megapixels: save it at a smaller size."
            ) from error
        except PIL.UnidentifiedImageError as error:
            raise PhotoError(
                f"{name} is not a photo, or is damaged: use a whole picture, such as a JPEG."
            ) from error
        except MemoryError as error:
            raise PhotoError(f"{name} does not fit in memory: save it smaller.") from error
        except Exception as error:
            # Each of Pillow's dozens of decoders fails in its own way.
            raise PhotoError(f"{name} is cut short or damaged: save or copy it again.") from error


def _load(opened: PIL.Image.Image, content: bytes) -> PIL.Image.Image:
    """WebP and progressive JPEG take much less memory to decode in OpenCV."""
    if opened.format == "WEBP":
        return _decode_with_opencv(content)
    if opened.info.get("progressive") and opened.mode == "RGB":
        # OpenCV passes a truncated JPEG, so Pillow checks it at the smallest size.
        opened.draft("RGB", (1, 1))
        opened.load()
        return _decode_with_opencv(content)
    opened.load()
    return opened


def _decode_with_opencv(content: bytes) -> PIL.Image.Image:
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError("undecodable")
    height, width, channels = pixels.shape
    mode, order = ("RGBA", "BGRA") if channels == 4 else ("RGB", "BGR")
    return PIL.Image.frombytes(mode, (width, height), pixels, "raw", order)


def _turn(photo: PIL.Image.Image) -> Turn:
    """Damaged metadata is no reason to refuse a sound picture."""
    try:
        return _TURN_BY_EXIF[photo.getexif()[ExifTags.Base.Orientation]]
    except Exception:
        return _TURN_BY_EXIF[1]


def _srgb_transform(photo: PIL.Image.Image, profile: bytes | None) -> ColorTransform | None:
    """From the photo's own colors to those that the networks know. A bad profile is ignored."""
    if not profile:
        return None
    mode = photo.mode if photo.mode == "CMYK" else PIL.Image.getmodebase(photo.mode)
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode.replace("P", "RGB"), "RGB"
        )
    except ImageCms.PyCMSError:
        return None


def _to_rgb(strip: PIL.Image.Image, to_srgb: ColorTransform | None) -> PIL.Image.Image:
    if strip.mode.startswith("I"):
        # Pillow would clip 16-bit gray to white instead of scaling it.
        strip = PIL.Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    rgb = to_srgb.apply(strip.convert(to_srgb.input_mode)) if to_srgb else strip.convert("RGB")
    if not strip.has_transparency_data:
        return rgb
    flat = PIL.Image.new("RGB", strip.size, _BEHIND_TRANSPARENCY)
    flat.paste(rgb, mask=strip.convert("RGBA"))
    return flat
