"""Our own `labels.jsonl`, as people and their editors really save it."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from vision.labels.files import MOST_SET_BYTES, read_text
from vision.labels.records import LabelError, LabelledPhoto, LabelledVideo, Labels, blaming

LABELS_FILE = "labels.jsonl"

# Between records may lie blank lines, comments, code fences, an old end-of-file mark, the
# byte-order mark of a file that was appended, and the brackets and commas of a list.
_COMMENT_OR_RECORD = re.compile(r"(?:#|//|```).*|(?P<record>[^\s,\[\]\ufeff\x1a])")


def read(file: Path) -> Labels:
    labels: dict[Path, LabelledPhoto | LabelledVideo] = {}
    for where, record in _records(read_text(file, MOST_SET_BYTES), file):
        label = _parse(record, file.parent, where)
        if label.path in labels:
            raise LabelError(f"{where} labels {label.path.name} again: keep one line for it.")
        labels[label.path] = label
    if not labels:
        raise LabelError(f"{file} holds no labels: add a line for each photo.")
    return list(labels.values())


def write(photos: Sequence[LabelledPhoto]) -> str:
    lines = (
        {"image": photo.path.name, "dice": [die.model_dump(mode="json") for die in photo.dice]}
        for photo in photos
    )
    return "".join(json.dumps(line) + "\n" for line in lines)


def _records(text: str, file: Path) -> Iterator[tuple[str, object]]:
    """Each JSON value, with words for where it starts."""
    decoder, position, line, counted_to = json.JSONDecoder(), 0, 1, 0
    while found := _COMMENT_OR_RECORD.search(text, position):
        position = found.end()
        if not found["record"]:
            continue
        line, counted_to = line + text.count("\n", counted_to, position), position
        where = f"Line {line} of {file}"
        try:
            record, position = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too long or too deep")
            raise LabelError(f"{where} is not JSON ({cause}): mend or remove it.") from error
        yield where, record


def _parse(record: object, folder: Path, where: str) -> LabelledPhoto | LabelledVideo:
    fields = record if isinstance(record, dict) else {}
    kind = LabelledVideo if "video" in fields else LabelledPhoto
    name = fields.get("video", fields.get("image"))
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise LabelError(f'{where} names no photo: give it an "image" with the name of the file.')
    with blaming(where):
        return kind.model_validate({**fields, "path": _locate(folder, name)})


def _locate(folder: Path, name: str) -> Path:
    """A folder that has been through Windows or macOS spells its names another way."""
    tidy = name.strip().replace("\\", "/")
    spellings = [name, *(unicodedata.normalize(form, tidy) for form in ("NFC", "NFD"))]
    paths = [folder / spelling for spelling in spellings]
    # `read FOLDER --json` names photos from where it was run.
    if Path(tidy).absolute().is_relative_to(folder.absolute()):
        paths.append(Path(tidy))
    return next((path for path in paths if path.exists()), paths[0])
