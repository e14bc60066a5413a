"""How every small JSON file is kept: whole, with a checksum, and with a good copy beside it."""

import hashlib
import itertools
import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from hardware.files import OWNER_ONLY, write_atomically

log = logging.getLogger(__name__)

# More than the largest profile, and far less than a video that was put there by mistake.
MAX_BYTES = 64 * 1024 * 1024

Value = TypeVar("Value", bound=BaseModel)
Fields = dict[str, Any]


class DamagedError(ValueError):
    """The file is not as it was written."""


class SmallFile(Generic[Value]):
    """`parse` takes the file's JSON, and raises `ValueError` if it cannot be used.

    The copy is written first and holds the same, so it never brings back anything older than the
    file. It only replaces a damaged file: deleting a file is how people start afresh.
    """

    def __init__(
        self,
        path: Path,
        parse: Callable[[str], Value],
        *,
        mode: int = OWNER_ONLY,
        durable: bool = True,
    ) -> None:
        self.path = Path(os.path.realpath(path))
        self.mended: str | None = None
        """What to tell people, if the last `read` had to use the copy."""
        self._copy = self.path.with_name(f"{self.path.name}.copy")
        self._parse, self._mode, self._durable = parse, mode, durable
        self._unusable = False

    def peek(self) -> Value | None:
        """The value if it is in good order. Nothing is mended, so any program may call this."""
        with suppress(OSError, ValueError):
            return self._parse(json.dumps(_fields_in(self.path)))
        return None

    def read(self) -> Value | None:
        """None if there is no file. Raises `OSError` or `ValueError`, and then leaves it alone."""
        self.mended, self._unusable = None, True
        try:
            fields = _fields_in(self.path)
        except FileNotFoundError:
            self._unusable = False
            return None
        except DamagedError as damage:
            return self._read_copy(damage)
        value = self._parse(json.dumps(fields))
        self._unusable = False
        # The file may have been copied here, or be from a release that kept no checksum.
        if "checksum" not in fields or not self._copy_holds(fields):
            with suppress(OSError):
                self._copy.unlink(missing_ok=True)
                self._write(fields)
        return value

    def write(self, value: Value, *, keep_old: bool = False) -> None:
        """Raises `OSError`. With `keep_old`, or if it could not be read, the file that is there
        gets a name such as `profile-old-1.json`."""
        self._write(value.model_dump(mode="json"), keep_old=keep_old)

    def delete(self) -> None:
        """With all its copies, which may hold a secret."""
        for path in (self.path, self._copy, *self.path.parent.glob(f"{self.path.stem}-old-*")):
            path.unlink(missing_ok=True)

    def _read_copy(self, damage: DamagedError) -> Value:
        try:
            fields = _fields_in(self._copy)
        except (OSError, DamagedError):
            raise damage from None
        value = self._parse(json.dumps(fields))
        self.mended = f"{self.path} was damaged, so its last good copy is used."
        log.warning(self.mended)
        with suppress(OSError):
            self._write(fields)
        return value

    def _copy_holds(self, fields: Fields) -> bool:
        with suppress(OSError, DamagedError):
            return _fields_in(self._copy) == fields
        return False

    def _write(self, fields: Fields, *, keep_old: bool = False) -> None:
        content = json.dumps(fields | {"checksum": _checksum(fields)}).encode()
        old = self._spare_name() if (keep_old or self._unusable) and self.path.exists() else None
        for path, old_as in ((self._copy, None), (self.path, old)):
            write_atomically(
                path, content, durable=self._durable, mode=self._mode, keep_old_as=old_as
            )
        self._unusable = False

    def _spare_name(self) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}-old-{n}") for n in itertools.count(1))
        return next(name for name in names if not name.exists())


def _fields_in(path: Path) -> Fields:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES)
    with suppress(ValueError, RecursionError):
        # Unlike pydantic, `json` takes whatever encoding an editor saved the file in.
        fields = json.loads(content)
        if isinstance(fields, dict) and fields.get("checksum") in (None, _checksum(fields)):
            return fields
    raise DamagedError(f"{path} is damaged.")


def _checksum(fields: Fields) -> str:
    """Of the values, so that an editor's spaces do no harm. `vision.profile` checks it too."""
    values = {name: value for name, value in fields.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
