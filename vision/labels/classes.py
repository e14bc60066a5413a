"""Which face each class of a data set stands for."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from rules.dice import BLANK, COLORS, FACES, NUMBERS
from vision.labels.records import LabelledDie, LabelledPhoto, LabelledVideo, Labels, Rest, tidy_name

ANY_DIE = "dice"
"""Stands for a face in a class that says only where the dice are."""

_SPELLED = dict(zip(("one", "two", "three", "four", "five", "six"), NUMBERS, strict=True))
# A letter after d6 tells pipped dice from numbered ones, as in d6p-3.
_DIE = re.compile(r"(?<![a-z0-9])(?:d6[a-z]?(?![a-z0-9])|(?:dices?|die)(?![a-z]))")
_INDEX = "class "
_FILLERS = {"face", "side", "top", "pip", "pips", "dot", "dots", "number", "value"}


def face_of(name: str, faces: Collection[str] = ()) -> str | None:
    """The face that a name such as `3`, `Three` or `d6-3` means, or `ANY_DIE`."""
    name = tidy_name(name)
    words = re.findall(r"[^\W\d_]+|\d+|^-|[^\w\s.-]", _DIE.sub(" ", name))
    if not words and _DIE.search(name):
        return ANY_DIE
    rest = " ".join(word for word in words if word not in _FILLERS)
    known = {tidy_name(face): face for face in (*FACES, BLANK, *faces)}
    return known.get(name) or known.get(_SPELLED.get(rest, rest))


def class_name(key: str, listed: Mapping[str, str]) -> str:
    """The name of a class in a data set's list. A class that is only numbered says nothing of its
    face, since 0 to 5 may stand for 1 to 6."""
    name, names = listed.get(key, key), listed.values()
    from_zero = not listed or ("0" in names and "6" not in names)
    return _INDEX + name if from_zero and name.isdigit() else name


def with_names(
    labels: Labels, classes: Mapping[str, str], taught: Collection[str], new_faces: bool
) -> Labels:
    """Give each class its face. Case does not matter: a name is spelled as the reader spells it,
    or else as it first was."""
    given = {tidy_name(name): face_of(to, taught) or to.strip() for name, to in classes.items()}
    meanings = {
        name: given.get(name) or given.get(name.removeprefix(_INDEX)) or face_of(name, taught)
        for name in {die.class_name for die in _dice(labels) if die.class_name}
    }
    # Beside classes of faces, "dice" is a second box round the same die.
    has_faces = not {*meanings.values()} <= {ANY_DIE, None}
    spellings = {tidy_name(name): name for name in (*taught, *FACES, BLANK, *COLORS)}

    def spelled(name: str) -> str:
        return spellings.setdefault(tidy_name(name), name)

    def die(it: LabelledDie) -> LabelledDie:
        own = tidy_name(it.face or "")
        face = meanings[it.class_name] if it.class_name else given.get(own, it.face)
        face = (face or (it.face if new_faces else None)) if it.has_size else None
        any_face = False
        if face and tidy_name(face) == ANY_DIE:
            face, any_face = None, not has_faces or (it.class_name or own) in given
        face, color = face and spelled(face), it.color and spelled(it.color)
        return it.model_copy(update={"face": face, "color": color, "any_face": any_face})

    def rest(it: Rest) -> Rest:
        faces, colors = tuple(map(spelled, it.faces)), it.colors and tuple(map(spelled, it.colors))
        return it.model_copy(update={"faces": faces, "colors": colors})

    return [
        each.model_copy(update={"dice": tuple(map(die, each.dice))})
        if isinstance(each, LabelledPhoto)
        else each.model_copy(update={"rests": tuple(map(rest, each.rests))})
        for each in labels
    ]


def unscored_classes(labels: Labels) -> dict[str, int]:
    """How many boxes each class has that stands for no face."""
    unscored = (die for die in _dice(labels) if die.has_size and not die.scored)
    names = (die.class_name for die in unscored if die.class_name)
    return dict(sorted(Counter(names).items()))


def is_left_out(labelled: LabelledPhoto | LabelledVideo) -> bool:
    """Whether it is a photo in a folder whose name stands for no face."""
    return any(die.whole_photo and not die.scored for die in _dice([labelled]))


def boxes_of_no_size(labels: Labels) -> dict[str, int]:
    """How many each photo has."""
    return Counter(it.path.name for it in labels for die in _dice([it]) if not die.has_size)


def absent_classes(labels: Labels, names: Iterable[str]) -> list[str]:
    """Those of these names that no label has, which may be misspelled."""
    used = {(die.class_name or "").removeprefix(_INDEX) for die in _dice(labels)}
    used |= {die.class_name or "" for die in _dice(labels)}
    # Our own labels have no classes, and their faces have been renamed by now.
    return [name for name in names if tidy_name(name) not in used] if any(used) else []


def _dice(labels: Labels) -> Iterator[LabelledDie]:
    return (die for each in labels if isinstance(each, LabelledPhoto) for die in each.dice)
