"""Remembers whether Check my dice has been offered, so that it is only offered once."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hardware.small_file import SmallFile


class _Answered(BaseModel):
    version: Literal[1] = 1


class Offer:
    def __init__(self, path: Path) -> None:
        self._file = SmallFile(path, _Answered.model_validate_json)
        self.is_open = self._file.load("Check my dice is offered again") is None

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            # On a full disk it is made once more after a restart, which does no harm.
            with suppress(OSError):
                self._file.write(_Answered())
