"""The last good text of each rule file. People edit those, so they can carry no checksum."""

import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hardware.small_file import SmallFile


class _Saved(BaseModel):
    version: Literal[1] = 1
    texts: dict[str, str] = {}


class RuleSpares:
    """Safe from any thread."""

    def __init__(self, path: Path) -> None:
        self._file = SmallFile(path, _Saved.model_validate_json)
        self._lock = threading.Lock()
        self.texts = (self._file.load("it is made again") or _Saved()).texts
        """By the name of the rule's file."""

    def note(self, name: str, text: str, present: Collection[str]) -> None:
        """Those whose files are no longer `present` go."""
        with self._lock, suppress(OSError):
            if self.texts.get(name) != text:
                others = {key: each for key, each in self.texts.items() if key in present}
                self.texts = others | {name: text}
                self._file.write(_Saved(texts=self.texts))
