"""Classification data sets: a folder for each face, with photos of one die that shows it."""

import os
import re
from functools import partial
from pathlib import Path

from rules.dice import Shape
from vision.labels.classes import ANY_DIE, class_name, face_of
from vision.labels.files import Folder, in_pixels
from vision.labels.records import LabelledDie, LabelledPhoto, tidy_name
from vision.photo import PHOTO_SUFFIXES

# What people and tools call folders whose photos are not sorted by face. Dates and counts too.
_NO_FACE = re.compile(
    r"train(ing)?|val(id(ation)?)?|test(ing)?|images?|imgs?|photos?|pictures?|data(set)?|raw|misc"
    r"|unlabell?ed|unsorted|unknown|others?|none|empty|background|.*\d{4}.*|[\d\W_]*\d[\d\W_]*"
    r"|d(\d+|%)(?![a-z]).*"
)
_OTHER_SHAPES = {shape.value: shape for shape in Shape if shape is not Shape.D6}


def read(folder: Folder) -> list[LabelledPhoto]:
    photos = folder.ending_in(*PHOTO_SUFFIXES)
    labels = {
        parent: _label(Path(os.path.abspath(parent)), is_root=parent == folder.root)  # noqa: PTH100
        for parent in {photo.parent for photo in photos}
    }
    return [in_pixels(photo, [labels[photo.parent]]) for photo in photos]


def _label(folder: Path, *, is_root: bool) -> LabelledDie:
    """Its face is the folder's name, if that could be the name of a new face.

    The root may be one face's, as a shell's * names them in turn, but is likelier to be unsorted.
    """
    labelled = partial(LabelledDie, box=(0, 0, 1, 1), whole_photo=True)
    if shape := _OTHER_SHAPES.get(tidy_name(folder.parent.name)):
        if folder.name in shape.faces:
            return labelled(face=folder.name, shape=shape)
        return labelled(face=None, class_name=f"{shape}-{folder.name}", shape=shape)
    name = class_name(folder.name, {it.name: it.name for it in folder.parent.iterdir()})
    if is_root and face_of(name) == ANY_DIE:
        name = "unsorted"
    is_new = name == folder.name and not is_root and not _NO_FACE.fullmatch(tidy_name(name))
    return labelled(face=name if is_new else None, class_name=name)
