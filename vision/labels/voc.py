"""Pascal VOC: an XML file for each photo, as labelImg writes it."""

from pathlib import Path
from xml.etree import ElementTree

from vision.labels.files import MOST_PHOTO_BYTES, Folder, in_pixels, line_of, read_text
from vision.labels.records import (
    MOST_DICE,
    LabelError,
    LabelledDie,
    LabelledPhoto,
    LabelRecord,
    blaming,
)


class _Size(LabelRecord):
    width: float = 0
    height: float = 0


class _Object(LabelRecord):
    name: str
    xmin: float
    ymin: float
    xmax: float
    ymax: float
    difficult: str = "0"


def read(folder: Folder) -> list[LabelledPhoto]:
    return [photo for file in folder.ending_in(".xml") if (photo := _photo(file, folder))]


def _photo(file: Path, folder: Folder) -> LabelledPhoto | None:
    text = read_text(file, MOST_PHOTO_BYTES)
    if "<!ENTITY" in text:
        # A few lines of them can stand for gigabytes.
        raise LabelError(f"{file} defines XML entities, which labels do not need: remove them.")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise LabelError(f"Line {error.position[0]} of {file} is not XML: mend it.") from error
    if root.tag != "annotation":
        return None
    # People rename a photo and its labels together, and the name within goes stale.
    path = folder.photo(file.name, file) or folder.photo(root.findtext("filename", ""), file)
    if path is None:
        raise LabelError(f"{file} labels a photo that is not there: add it, or remove the file.")
    dice = []
    for index, element in enumerate(root.findall("object")[: MOST_DICE + 1]):
        line = line_of(text, r"<object\b", index)
        with blaming(f"Line {line} of {file}"):
            each = _Object.model_validate(_texts(element) | _texts(element.find("bndbox")))
            name = each.name + (" (difficult)" if each.difficult == "1" else "")
            box = each.xmin, each.ymin, each.xmax, each.ymax
            dice.append(LabelledDie(box=box, face=None, class_name=name))
    with blaming(f"Line {line_of(text, '<size', 0)} of {file}"):
        size = _Size.model_validate(_texts(root.find("size")))
    return in_pixels(path, dice, (size.width, size.height))


def _texts(element: ElementTree.Element | None) -> dict[str, str]:
    children = [] if element is None else list(element)
    return {child.tag: text for child in children if (text := (child.text or "").strip())}
