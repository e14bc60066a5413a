"""How every small file is kept: whole, with a checksum, and with a spare copy beside it."""

import hashlib
import itertools
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from hardware import damage
from hardware.files import OWNER_ONLY, write_atomically

# More than the largest profile, and far less than a video that was put there by mistake.
MAX_BYTES = 64 * 1024 * 1024
# Once parsed, and found fault with, each of these takes hundreds of bytes.
MAX_MARKS = {b"{": 50_000, b"[": 50_000, b",": 500_000}

Value = TypeVar("Value", bound=BaseModel)
Fields = dict[str, Any]


class DamagedError(ValueError):
    """The file is not as it was written."""


class ChecksumError(DamagedError):
    """It is well formed, so somebody may have edited it."""


class SmallFile(Generic[Value]):
    """`parse` takes the file's JSON, and raises `ValueError` if it cannot be used.

    The copy is written first and holds the same, so it never brings back anything older than the
    file. Deleting a file is how people start afresh, unless it `comes_back`. Nothing that could
    not be used is ever written over: it gets a name such as `profile-old-1.json`.
    """

    def __init__(
        self,
        path: Path,
        parse: Callable[[str], Value],
        *,
        mode: int = OWNER_ONLY,
        durable: bool = True,
        comes_back: bool = False,
    ) -> None:
        self.path = Path(os.path.realpath(path))
        self._copy = self.path.with_name(f"{self.path.name}.copy")
        self._parse, self._mode, self._durable = parse, mode, durable
        self._comes_back = comes_back
        self._report = partial(damage.report, path)
        self._to_set_aside: tuple[Path, ...] = ()

    def peek(self) -> Value | None:
        """The value if it is in good order. Nothing is mended, so any program may call this."""
        with suppress(OSError, ValueError):
            return self._parse(json.dumps(self._fields_in(self.path)))
        return None

    def read(self) -> Value | None:
        """Mends what it can, and says so. None if there is no file.

        Raises `OSError` or `ValueError` if the copy is no use either, and then leaves both alone.
        """
        self._to_set_aside, spare = (), None
        with suppress(OSError, DamagedError):
            spare = self._fields_in(self._copy)
        try:
            fields = self._fields_in(self.path)
            if spare and "checksum" not in fields and _checksum(spare) in fields.values():
                raise DamagedError("The checksum's own name is damaged.")
            value = self._parse(json.dumps(fields))
        except (FileNotFoundError, NotADirectoryError):
            if self._comes_back and self._copy.exists():
                return self._restore(spare, DamagedError(f"{self.path} is missing."))
            self._set_copy_aside()
            return None
        except (OSError, ValueError) as fault:
            return self._restore(spare, fault)
        # The file may have been copied here, or be from a release that kept no checksum.
        if fields != spare:
            with suppress(OSError):
                self._copy.unlink(missing_ok=True)
                self._write(fields)
                if spare is None and "checksum" in fields:
                    self._report(f"{self.path.name} had no good spare copy, so one was made.")
        return value

    def load(self, or_else: str = "what it held is forgotten") -> Value | None:
        """As `read`, but where that would raise, this tells people `or_else` and gives None."""
        try:
            return self.read()
        except (OSError, ValueError):
            self._report(f"{self.path.name} is damaged and has no good spare copy, so {or_else}.")
            return None

    def write(self, value: Value, *, keep_old: bool = False) -> None:
        """Raises `OSError`. With `keep_old`, the file that is there is set aside."""
        if keep_old and not self._to_set_aside:
            self._to_set_aside = (self.path,)
        self._write(value.model_dump(mode="json"))

    def delete(self) -> None:
        """With all its copies, which may hold a secret."""
        for path in (self._copy, self.path, *self.path.parent.glob(f"{self.path.stem}-old-*")):
            path.unlink(missing_ok=True)

    def _encode(self, fields: Fields) -> bytes:
        return json.dumps(fields).encode()

    def _decode(self, content: bytes) -> object:
        # Unlike pydantic, `json` takes whatever encoding an editor saved the file in.
        return json.loads(content)

    def _fields_in(self, path: Path) -> Fields:
        fields = None
        if path.stat().st_size <= MAX_BYTES:
            content = path.read_bytes()
            if all(content.count(mark) <= most for mark, most in MAX_MARKS.items()):
                with suppress(ValueError, RecursionError):
                    fields = self._decode(content)
        if not isinstance(fields, dict):
            raise DamagedError(f"{path} is damaged.")
        if fields.get("checksum") not in (None, _checksum(fields)):
            raise ChecksumError(f"{path} is damaged.")
        return fields

    def _restore(self, spare: Fields | None, fault: Exception) -> Value:
        self._to_set_aside = (self.path, self._copy)
        if spare is None:
            raise fault
        value = self._parse(json.dumps(spare))
        self._to_set_aside = (self.path,)
        was = "damaged" if self.path.exists() else "missing"
        told = f"{self.path.name} was {was}, so its last good copy is used."
        with suppress(OSError):
            if kept := self._write(spare):
                told += f" What it held is kept as {kept}."
        if isinstance(fault, ChecksumError) and not self._comes_back:
            told += ' If you edited it, remove its "checksum" key and put it back.'
        self._report(told)
        return value

    def _set_copy_aside(self) -> None:
        """The next write would replace it, and the file may have been deleted by mistake."""
        with suppress(OSError):
            kept = self._copy.rename(next(self._free_names()))
            self._report(
                f"{self.path.name} was deleted, so it starts afresh. "
                f"To have it back, give that name to {kept} and restart."
            )

    def _write(self, fields: Fields) -> Path | None:
        """Gives the new name of the file that was there, if it was set aside."""
        content = self._encode(fields | {"checksum": _checksum(fields)})
        kept = dict(zip(filter(Path.exists, self._to_set_aside), self._free_names(), strict=False))
        for path in (self._copy, self.path):
            write_atomically(
                path, content, durable=self._durable, mode=self._mode, keep_old_as=kept.get(path)
            )
        self._to_set_aside = ()
        return kept.get(self.path)

    def _free_names(self) -> Iterator[Path]:
        names = (self.path.with_stem(f"{self.path.stem}-old-{n}") for n in itertools.count(1))
        return (name for name in names if not name.exists())


def _checksum(fields: Fields) -> str:
    """Of the values, so that an editor's spaces do no harm. `vision.profile` checks it too."""
    values = {name: value for name, value in fields.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
