"""Reads a folder's `labels.jsonl`, as people and their editors really save it."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterator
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

from rules.dice import Color, Face

LABELS_FILE = "labels.jsonl"

# Between records: blank lines, comments, code fences, an old end-of-file mark, the byte-order mark
# of a file that was appended, and the brackets and commas of a list.
_FILLER = re.compile(r"(?:[\s,\[\]\ufeff\x1a]|(?:#|//|```).*)*")


class LabelError(Exception):
    """Its message is one sentence for the user."""


def _tidy(word: object) -> object:
    """3, 3.0, "3" and " Red" all say what they mean, and an empty word says nothing."""
    if isinstance(word, int | float):
        return str(word).removesuffix(".0")
    return (word.strip().lower() or None) if isinstance(word, str) else word


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class LabelledDie(_Record):
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, often loosely round the whole die."""
    face: Annotated[Face | None, BeforeValidator(_tidy)]
    """`None` for a die that is not scored."""
    color: Annotated[Color | None, BeforeValidator(_tidy)] = None
    confirmed: bool | None = None
    """Whether a person confirmed this label, or `None` if the labels do not say."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        left, top, right, bottom = self.box
        if right <= left or bottom <= top:
            raise ValueError("the box must be left, top, right, bottom")
        return self


class LabelledPhoto(_Record):
    path: Path
    dice: tuple[LabelledDie, ...]


class Rest(_Record):
    start: float
    end: float
    """Seconds into the video at which the dice stopped, and at which they were next touched."""
    faces: tuple[Annotated[Face, BeforeValidator(_tidy)], ...] = Field(min_length=1)
    colors: tuple[Annotated[Color, BeforeValidator(_tidy)], ...] | None = None


class LabelledVideo(_Record):
    path: Path
    rests: tuple[Rest, ...]


def load_labels(folder: Path) -> list[LabelledPhoto | LabelledVideo]:
    """The labels in a folder, in their order. `folder` may also be the labels file itself."""
    file = (
        folder if folder.is_file() and folder.suffix.lower() == ".jsonl" else folder / LABELS_FILE
    )
    try:
        text = _decode(file.read_bytes())
    except OSError as error:
        raise LabelError(
            f"{file} cannot be read ({error.strerror}): name a folder that holds a {LABELS_FILE}."
        ) from error
    labels: dict[Path, LabelledPhoto | LabelledVideo] = {}
    for where, record in _records(text, file):
        label = _parse(record, file.parent, where)
        if label.path in labels:
            raise LabelError(f"{where} labels {label.path.name} again: keep one line for it.")
        labels[label.path] = label
    if not labels:
        raise LabelError(f"{file} holds no labels: add a line for each photo.")
    return list(labels.values())


def _decode(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    return re.sub(r"\r\n?", "\n", text)


def _records(text: str, file: Path) -> Iterator[tuple[str, object]]:
    """Each JSON value, with words for where it starts."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while (filler := _FILLER.match(text, position)) and filler.end() < len(text):
        line += filler.group().count("\n")
        where = f"Line {line} of {file}"
        try:
            record, position = decoder.raw_decode(text, filler.end())
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too long or too deep")
            raise LabelError(f"{where} is not JSON ({cause}): mend or remove it.") from error
        line += text.count("\n", filler.end(), position)
        yield where, record


def _parse(record: object, folder: Path, where: str) -> LabelledPhoto | LabelledVideo:
    fields = record if isinstance(record, dict) else {}
    kind = LabelledVideo if "video" in fields else LabelledPhoto
    name = fields.get("video", fields.get("image"))
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise LabelError(f'{where} names no photo: give it an "image" with the name of the file.')
    try:
        return kind.model_validate({**fields, "path": _locate(folder, name)})
    except ValidationError as error:
        fault = error.errors()[0]
        field = " ".join(str(p + 1) if isinstance(p, int) else p for p in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise LabelError(f"{where} is wrong at '{field}' ({cause}): mend it.") from error


def _locate(folder: Path, name: str) -> Path:
    """A folder that has been through Windows or macOS spells its names another way."""
    tidy = name.strip().replace("\\", "/")
    spellings = [name, *(unicodedata.normalize(form, tidy) for form in ("NFC", "NFD"))]
    paths = [folder / spelling for spelling in spellings]
    return next((path for path in paths if path.exists()), paths[0])
