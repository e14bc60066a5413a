"""COCO: one JSON file for each split, which lists its photos, classes and boxes."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from vision.labels.classes import class_name
from vision.labels.files import MOST_SET_BYTES, Folder, in_pixels, line_of, read_text
from vision.labels.records import (
    LabelError,
    LabelledDie,
    LabelledPhoto,
    LabelRecord,
    SizedPhoto,
    fault_in,
)

_IMAGES = r'"images"\s*:\s*\['
# A key that each entry of these lists has once, and by which its line can be found.
_MARKS = {"images": '"file_name"', "annotations": '"image_id"'}


class _Image(LabelRecord):
    id: str
    file_name: str
    width: float | None = None
    height: float | None = None


class _Category(LabelRecord):
    id: str
    name: str


class _Annotation(LabelRecord):
    image_id: str
    category_id: str
    bbox: tuple[float, float, float, float] | tuple[()] = ()
    segmentation: object = None
    iscrowd: bool = False


class _File(LabelRecord):
    images: list[_Image] = Field(fail_fast=True)
    categories: tuple[_Category, ...] = Field(default=(), fail_fast=True)
    annotations: Annotated[list[_Annotation], Field(fail_fast=True)] | None = None
    """A split that is kept for testing may have none."""


def read(folder: Folder) -> list[LabelledPhoto]:
    # Several files may label one photo, such as a split's and the whole set's.
    photos = {
        photo.path: photo
        for file in folder.ending_in(".json")
        if re.search(_IMAGES, text := read_text(file, MOST_SET_BYTES, f'{_IMAGES}|"image_id"'))
        for photo in _photos(file, text, folder)
    }
    return list(photos.values())


def write(photos: Sequence[SizedPhoto], classes: Sequence[str]) -> Iterator[tuple[str, str]]:
    images: list[object] = []
    annotations: list[object] = []
    for number, photo in enumerate(photos, 1):
        size = {"width": photo.width, "height": photo.height}
        images.append({"id": number, "file_name": photo.path.name, **size})
        for die in photo.dice:
            left, top, right, bottom = die.box
            if die.face:
                annotations.append(
                    {
                        "id": len(annotations) + 1,
                        "image_id": number,
                        "category_id": classes.index(die.as_class) + 1,
                        "bbox": [left, top, right - left, bottom - top],
                        "area": (right - left) * (bottom - top),
                        "iscrowd": 0,
                        "attributes": {"color": die.color, "confirmed": die.confirmed},
                    }
                )
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, 1)]
    lists = {"categories": categories, "images": images, "annotations": annotations}
    yield "_annotations.coco.json", json.dumps({"info": {}, "licenses": [], **lists})


def _photos(file: Path, text: str, folder: Folder) -> Iterator[LabelledPhoto]:
    def wrong(part: object, index: object, fault: str) -> LabelError:
        if part not in _MARKS or not isinstance(index, int):
            return LabelError(f"{file} {fault}: mend it.")
        line = line_of(text, _MARKS[str(part)], index)
        return LabelError(f"Line {line} of {file} (entry {index + 1} of {part}) {fault}: mend it.")

    try:
        listed = _File.model_validate(json.loads(text))
    except ValidationError as error:
        part, index, *_ = *error.errors()[0]["loc"], None, None
        raise wrong(part, index, f"is wrong{fault_in(error)}") from error
    except (ValueError, RecursionError) as error:
        where = f"Line {getattr(error, 'lineno', 1)} of {file}"
        raise LabelError(f"{where} is not JSON: mend it, or export it again.") from error
    if listed.annotations is None:
        return
    classes = {category.id: category.name for category in listed.categories}
    dice: dict[str, list[LabelledDie]] = {image.id: [] for image in listed.images}
    for index, each in enumerate(listed.annotations):
        if each.image_id not in dice or each.category_id not in classes:
            raise wrong("annotations", index, "names an image or a category that is not listed")
        name = class_name(each.category_id, classes) + (" (crowd)" if each.iscrowd else "")
        try:
            dice[each.image_id].append(LabelledDie(box=_box(each), face=None, class_name=name))
        except (ValueError, TypeError) as error:
            raise wrong("annotations", index, "has no box with a width and a height") from error
    for index, image in enumerate(listed.images):
        if not (path := folder.photo(image.file_name, file)):
            raise wrong("images", index, f"names {image.file_name}, which is not in the folder")
        yield in_pixels(path, dice[image.id], (image.width or 0, image.height or 0))


def _box(annotation: _Annotation) -> tuple[float, float, float, float]:
    polygons = annotation.segmentation if isinstance(annotation.segmentation, list) else []
    # Some tools give a polygon a box of zeros.
    if annotation.bbox and (all(annotation.bbox[2:]) or not any(polygons)):
        left, top, width, height = annotation.bbox
        return left, top, left + width, top + height
    numbers = [number for polygon in polygons for number in polygon]
    return min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2])
