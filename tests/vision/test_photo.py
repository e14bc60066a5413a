import io
import random
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from vision.photo import MAX_PHOTO_BYTES, PhotoError, decode_photo, load_photo

# The same quadrants, stored on their side with a rotation as a phone stores them.
HEIC = Path(__file__).parents[1] / "fixtures" / "photos" / "quadrants-rotated.heic"
QUADRANTS_RGB = np.array([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (240,) * 3]], np.uint8)


def quadrants(height=600, width=400):
    return Image.fromarray(QUADRANTS_RGB).resize((width, height), Image.Resampling.NEAREST)


def saved(picture, form, **options):
    file = io.BytesIO()
    picture.save(file, form, **options)
    return file.getvalue()


def assert_shows(image, picture):
    expected = np.asarray(picture.convert("RGB"))[..., ::-1]
    assert image.dtype == np.uint8 and image.flags.c_contiguous
    assert image.shape == expected.shape
    assert np.abs(image.astype(int) - expected).mean() < 4


@pytest.mark.parametrize(
    ("form", "mode"),
    [
        *(("JPEG", mode) for mode in ("RGB", "L", "CMYK")),
        *(("PNG", mode) for mode in ("RGB", "RGBA", "L", "LA", "P")),
        *(("WEBP", mode) for mode in ("RGB", "RGBA")),
        ("TIFF", "CMYK"),
        *((form, "RGB") for form in ("BMP", "AVIF", "GIF", "JPEG2000", "PPM", "QOI", "TGA")),
    ],
)
def test_every_format_and_mode_gives_the_same_picture(form, mode):
    picture = quadrants().convert(mode)
    assert_shows(decode_photo(saved(picture, form)), picture)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", range(10))
def test_any_exif_rotation_is_undone(form, orientation):
    picture = quadrants()
    exif = picture.getexif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(picture)
    assert_shows(decode_photo(saved(picture, form, exif=exif)), upright)


def test_a_progressive_jpeg_is_turned_upright_at_full_size():
    picture = quadrants()
    exif = picture.getexif()
    exif[0x0112] = 6
    content = saved(picture, "JPEG", exif=exif, progressive=True)
    assert_shows(decode_photo(content), ImageOps.exif_transpose(picture))


def test_heic_is_turned_upright_once():
    assert_shows(load_photo(HEIC), quadrants(64, 96))


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_sixteen_bits_are_scaled_not_clipped(mode):
    picture = quadrants().convert(mode)
    deep = np.asarray(picture).astype(np.uint16) * 257
    _, content = cv2.imencode(".png", deep[..., ::-1] if mode == "RGB" else deep)
    assert_shows(decode_photo(content.tobytes()), picture)


def test_what_is_transparent_is_not_seen():
    picture = quadrants()
    picture.putalpha(0)
    assert (decode_photo(saved(picture, "PNG")) == 128).all()


@pytest.mark.parametrize(
    ("form", "mode", "options"),
    [
        ("JPEG", "RGB", {}),
        ("JPEG", "RGB", {"progressive": True}),
        ("PNG", "RGBA", {}),
        ("PNG", "P", {}),
        ("WEBP", "RGB", {}),
        ("AVIF", "RGB", {}),
    ],
)
def test_a_color_profile_is_honored(form, mode, options):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = (
        srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    )
    stored = Image.merge("RGB", quadrants().split()[::-1])
    stored = stored.quantize() if mode == "P" else stored.convert(mode)
    content = saved(stored, form, icc_profile=red_for_blue, **options)
    assert_shows(decode_photo(content), quadrants())


def test_damaged_metadata_does_not_spoil_a_photo():
    picture = quadrants().convert("CMYK")
    content = saved(picture, "JPEG", exif=b"Exif\0\0II*\0\xff\xff", icc_profile=b"nonsense")
    assert_shows(decode_photo(content), picture)


def test_the_name_does_not_matter(tmp_path):
    path = tmp_path / "Dés à jouer (1).JPG"
    path.write_bytes(saved(quadrants(), "PNG"))
    assert_shows(load_photo(path), quadrants())


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Dear diary", "is not a photo"),
        (saved(quadrants(8, 8), "EPS"), "is not a photo"),
        (png_header(12_000, 10_001), "over 120 megapixels"),
        (png_header(60_000, 60_000), "over 120 megapixels"),
        (png_header(12_000, 10_000), "cut short"),
    ],
    ids=["empty", "text", "PostScript", "just too large", "far too large", "at the limit"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    path = tmp_path / "roll.jpg"
    path.write_bytes(content)
    with pytest.raises(PhotoError, match=f"roll.jpg .*{cause}"):
        load_photo(path)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_PHOTO_BYTES + 1)
    for name, cause in [("gone.jpg", "does not exist"), ("", "is a folder"), ("huge.jpg", "64 MB")]:
        with pytest.raises(PhotoError, match=cause):
            load_photo(tmp_path / name)


def whole_files():
    picture = quadrants(64, 96)
    plain = [saved(picture, form) for form in ("JPEG", "PNG", "WEBP", "AVIF")]
    return [*plain, saved(picture, "JPEG", progressive=True), HEIC.read_bytes()]


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_truncated_photo_is_refused_quietly(share, capfd):
    for content in whole_files():
        with pytest.raises(PhotoError, match="damaged"):
            decode_photo(content[: int(len(content) * share)])
    assert capfd.readouterr().err == ""


def test_flipped_bytes_give_a_picture_or_a_photo_error():
    chance, refused = random.Random(0), 0
    for content in whole_files() * 50:
        damaged = bytearray(content)
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        try:
            assert decode_photo(bytes(damaged)).shape[2] == 3
        except PhotoError:
            refused += 1
    assert refused > 0
