"""What labels say, whichever format they came in."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from rules.dice import Shape

MOST_DICE = 1000
"""In one photo or one rest."""


class LabelError(Exception):
    """Its message is one sentence for the user."""


def _tidy(word: object) -> object:
    """3, 3.0 and " 3" all say what they mean, and an empty word says nothing."""
    if isinstance(word, int | float) and not isinstance(word, bool):
        return str(word).removesuffix(".0")
    return (_spaced(word) or None) if isinstance(word, str) else word


def _tidy_class(word: object) -> object:
    return _tidy(tidy_name(word) if isinstance(word, str) else word)


def _tidy_shape(word: object) -> object:
    return _tidy_class(word) or Shape.D6


def _spaced(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def tidy_name(name: str) -> str:
    """What names are compared by."""
    return _spaced(name).lower()


class LabelRecord(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class LabelledDie(LabelRecord):
    box: tuple[float, float, float, float]
    """Left, top, right and bottom: round the whole die, its top face or only its pips."""
    face: Annotated[str | None, BeforeValidator(_tidy)]
    """`None` where the face is not known."""
    color: Annotated[str | None, BeforeValidator(_tidy)] = None
    shape: Annotated[Shape, BeforeValidator(_tidy_shape)] = Shape.D6
    confirmed: bool | None = None
    """Whether a person confirmed this label, or `None` if the labels do not say."""
    class_name: Annotated[str | None, BeforeValidator(_tidy_class)] = Field(
        default=None, exclude=True
    )
    """What a data set in another format calls it."""
    any_face: bool = Field(default=False, exclude=True)
    """The label says only that a die lies here."""
    whole_photo: bool = Field(default=False, exclude=True)
    """The label says only what the photo shows, so its box is the whole of that."""
    doubts: object = Field(default=None, exclude=True)
    """Only the reader's own output has them."""

    @property
    def scored(self) -> bool:
        return self.face is not None or self.any_face

    @property
    def has_size(self) -> bool:
        """A stray click in a labelling tool leaves a box that has none."""
        left, top, right, bottom = self.box
        return left < right and top < bottom

    @property
    def as_class(self) -> str:
        """Other formats know no shapes, and a d8's 5 must not pass for a d6's."""
        return f"{self.face}" if self.shape is Shape.D6 else f"{self.shape}:{self.face}"

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        left, top, right, bottom = self.box
        if right < left or bottom < top:
            raise ValueError("the box must be left, top, right, bottom")
        return self


class LabelledPhoto(LabelRecord):
    path: Path
    dice: tuple[LabelledDie, ...] = Field(max_length=MOST_DICE, fail_fast=True)
    unlabelled_shapes: bool = False
    """It shows dice of other shapes than the d6, which have no labels."""


class SizedPhoto(LabelledPhoto):
    width: int
    height: int


_Names = Annotated[
    tuple[Annotated[str, BeforeValidator(_tidy)], ...], Field(max_length=MOST_DICE, fail_fast=True)
]


class Rest(LabelRecord):
    start: float
    end: float
    """Seconds into the video at which the dice stopped, and at which they were next touched."""
    faces: _Names = Field(min_length=1)
    colors: _Names | None = None


class LabelledVideo(LabelRecord):
    path: Path
    rests: tuple[Rest, ...] = Field(fail_fast=True)


Labels = Sequence[LabelledPhoto | LabelledVideo]


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """Turn a record's complaint into a sentence that starts with `where`."""
    try:
        yield
    except ValidationError as error:
        raise LabelError(f"{where} is wrong{fault_in(error)}: mend it.") from error


def fault_in(error: ValidationError) -> str:
    fault = error.errors()[0]
    field = " ".join(str(part + 1) if isinstance(part, int) else part for part in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f" at '{field}' ({cause})" if field else f" ({cause})"
