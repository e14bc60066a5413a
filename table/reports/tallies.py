"""Sorts the faces that were thrown by the kind of die that they are on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.charm import CharmOn
from rules.dice import CHARM, COLORS, FACES, NUMBERS, Kind, Shape

Counts = Mapping[tuple[str, str], int]
"""By color and face."""


@dataclass(frozen=True)
class Tally:
    """The throws of one color of one kind of die."""

    color: str
    kind: str | None
    """A taught die's name. None for numbered dice, with or without a symbol."""
    faces: tuple[str, ...]
    repeats: tuple[int, ...]
    """On how many sides each face is."""
    counts: tuple[int, ...]
    symbols: int = 0
    """How many charms are among the counts of `symbol_counts_as`."""
    symbol_counts_as: CharmOn = CharmOn.SIX
    shared: bool = False
    """Dice of another kind in this color have some of its faces, and are in its counts."""
    shape: Shape = Shape.D6

    @property
    def throws(self) -> int:
        return sum(self.counts)

    @property
    def sides(self) -> int:
        return sum(self.repeats)


def tallies(by_shape: Mapping[Shape, Counts], kinds: Sequence[Kind]) -> list[Tally]:
    found: list[Tally] = []
    for shape, counts in by_shape.items():
        for color in dict.fromkeys([*COLORS, *sorted(color for color, _ in counts)]):
            seen = Counter({face: count for (its, face), count in counts.items() if its == color})
            if shape is Shape.D6:
                found += _of_color(color, +seen, kinds)
            else:
                each = tuple(seen[face] for face in shape.faces)
                found.append(Tally(color, None, shape.faces, (1,) * len(each), each, shape=shape))
    return [tally for tally in found if tally.throws and len(tally.faces) > 1]


def _of_color(color: str, seen: Counter[str], kinds: Sequence[Kind]) -> Iterator[Tally]:
    """A face does not say which die it is on, so a kind is known by the faces that only it has."""
    # Two sets may each hold such a die, as Fate dice are.
    by_faces = {tuple(sorted(side.face for side in kind.sides)): kind for kind in kinds}
    symbols = seen.keys() - {*FACES}
    possible = [kind for kind in by_faces.values() if symbols.intersection(kind.faces)]
    unique = {face for face in symbols if sum(face in kind.faces for kind in possible) == 1}
    thrown = [kind for kind in possible if unique.intersection(kind.faces)] or possible
    numbered = [kind for kind in thrown if _is_numbered(kind)]
    others = [kind for kind in thrown if kind not in numbered]

    holders = Counter(face for kind in others for face in kind.faces)
    if numbered or any(face in FACES and not holders[face] for face in seen):
        own_faces = {*FACES, *(face for kind in numbered for face in kind.faces)}
        yield _numbered(color, seen, numbered, shared=bool(own_faces & holders.keys()))
        holders.update(own_faces)
    for kind in others:
        sides = Counter(side.face for side in kind.sides)
        counts = tuple(seen[face] for face in sides)
        shared = any(holders[face] > 1 for face in sides)
        yield Tally(color, kind.name, tuple(sides), tuple(sides.values()), counts, shared=shared)


def _is_numbered(kind: Kind) -> bool:
    """Whether it is a numbered die with symbols in place of some of its numbers."""
    numbers = {str(side.number) for side in kind.sides}
    return numbers == {*NUMBERS} and bool(numbers & {*kind.faces})


def _numbered(color: str, seen: Counter[str], kinds: Sequence[Kind], *, shared: bool) -> Tally:
    shown_by = {number: [number] for number in NUMBERS}
    symbols = {s.face: s.number for kind in kinds for s in kind.sides if s.face not in FACES}
    for face, number in symbols.items():
        shown_by[str(number)].append(face)
    ones, sixes = (sum(seen[face] for face in shown_by[number]) for number in ("1", "6"))
    # The dice themselves show which number they lack. The table's setting may be another's.
    charm_on = CharmOn.ONE if ones < sixes else CharmOn.SIX
    shown_by[str(int(charm_on))].append(CHARM)
    return Tally(
        color=color,
        kind=None,
        faces=tuple(max(faces, key=seen.__getitem__) for faces in shown_by.values()),
        repeats=(1,) * len(NUMBERS),
        counts=tuple(sum(seen[face] for face in faces) for faces in shown_by.values()),
        symbols=seen[CHARM],
        symbol_counts_as=charm_on,
        shared=shared,
    )
