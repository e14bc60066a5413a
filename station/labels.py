"""What players' corrections in the journal say that dice really showed."""

from collections.abc import Iterable
from dataclasses import replace

from calibration.teaching import Label
from table.facts import Correction

DieKey = tuple[str, int]
"""A roll's id, and a die's position in it."""


def key_of(said: Correction) -> DieKey:
    return said.roll_id, said.index


def labels_of(corrections: Iterable[Correction]) -> dict[DieKey, Label]:
    """A die keeps its color when it is thrown again, so a later word on that holds for each throw.

    "Count it as" says nothing of what a die shows, but to put it back as it was read takes back
    what was said.
    """
    labels: dict[DieKey, Label] = {}
    misread: dict[DieKey, Correction] = {}
    for said in corrections:
        key = key_of(said)
        if said.kind == "misread":
            labels[key], misread[key] = _amended(labels.get(key, Label()), said), said
        elif key in labels and labels[key].face != said.face == said.read_face:
            labels[key] = replace(labels[key], face=None, kind=None)
        if not said.color:
            continue
        for other, earlier in misread.items():
            if labels[other].color not in (None, said.color) and _is_same_die(earlier, said):
                if said.kind == "misread":
                    labels[other] = replace(labels[other], color=said.color)
                elif said.color == earlier.read_color:
                    labels[other] = replace(labels[other], color=None)
    return labels


def _amended(earlier: Label, said: Correction) -> Label:
    face = said.face or (earlier.face if said.shape is earlier.shape else None)
    kind = (said.die_kind.name if said.die_kind else None) if said.face else earlier.kind
    return Label(face, said.color or earlier.color, not said.removed, kind, said.shape)


def _is_same_die(earlier: Correction, later: Correction) -> bool:
    followed = later.tray_id is not None and later.tray_id == earlier.tray_id
    rerolled = f"{earlier.roll_id}:{earlier.index}" in later.other_throws
    return key_of(earlier) == key_of(later) or followed or rerolled
