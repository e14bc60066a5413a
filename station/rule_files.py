"""The rules that players have written, as files in a folder, beside the presets."""

import itertools
import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hardware import damage
from hardware.files import ANYONE, write_atomically
from hardware.small_file import SmallFile
from rules.roll_rules.document import RuleError, read_text
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from table.errors import RefusedError, StaleError, StorageError
from table.limits import MAX_ID_LENGTH
from table.model import Model

SUFFIX = ".toml"
MAX_FILES = 100
MAX_STEM = 40


class RuleEntry(Model):
    id: str
    """A preset's, or the name of a file."""
    own: bool
    name: str
    about: str = ""
    text: str
    """As it stands, with any mistake."""
    playable: str | None
    """The last text that had no mistake."""
    problem: str | None = None


class _Spares(BaseModel):
    """The last good text of each file. People edit those, so they can carry no checksum."""

    version: Literal[1] = 1
    texts: dict[str, str] = {}


class RuleFiles:
    """One thread may save and delete, and any may read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[str, tuple[object, RuleEntry]] = {}
        """By id: what its file's size and times were, and what it held."""
        self._spares = SmallFile(folder.with_name("rule-spares.json"), _Spares.model_validate_json)
        self._good_texts = (self._spares.load("it is made again") or _Spares()).texts
        self._lock = threading.Lock()
        for name in self._names()[:MAX_FILES]:
            if (entry := self.entry(name)) and entry.problem and entry.playable:
                told = f"The rule file {name} has a mistake, so its last good text is played."
                damage.report(folder / name, told)

    def entries(self) -> list[RuleEntry]:
        presets = [_playable(rule_id, preset(rule_id).source, own=False) for rule_id in PRESETS]
        found = filter(None, map(self.entry, self._names()[:MAX_FILES]))
        return [*sorted(found, key=lambda entry: entry.name.casefold()), *presets]

    def entry(self, rule_id: str) -> RuleEntry | None:
        """One of the players' own, as its file now has it."""
        if rule_id not in self._names():
            return None
        path = self.folder / rule_id
        known, before = self._read.get(rule_id, (None, None))
        text, stamp = "", None
        try:
            status = path.stat()
            stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
            if before and stamp == known:
                return before
            text = read_text(path)
            entry = _playable(rule_id, text)
            self._keep_spare(rule_id, text)
        except (RuleError, OSError) as error:
            problem = str(error)
            if isinstance(error, OSError):
                problem = f"It cannot be read ({error.strerror}): check its owner and permissions."
            entry = self._spare(rule_id).but(text=text, problem=problem)
        self._read[rule_id] = stamp, entry
        return entry

    def save(self, text: str, rule_id: str | None = None, replacing: str | None = None) -> str:
        """Gives the id. `replacing` is the text that the edit began from. Raises `TableError`."""
        try:
            name = parse(text).name
        except RuleError as error:
            raise RefusedError(str(error)) from None
        entry = self.entry(rule_id or "")
        if entry and entry.text not in (replacing, text):
            raise StaleError("Someone else has changed this rule meanwhile: save yours as a copy.")
        # A retry, or a second tap, must not leave two copies.
        same = (one for one in map(self.entry, self._names()) if one and one.text == text)
        entry = entry or next(same, None)
        path = self.folder / (entry.id if entry else self._free_name(name))
        try:
            self.folder.mkdir(exist_ok=True)
            write_atomically(path, text.encode(), mode=ANYONE)
        except OSError as error:
            raise StorageError(
                f"The rule was not saved ({error.strerror}): check the disk, and try again."
            ) from error
        self._keep_spare(path.name, text)
        return path.name

    def delete(self, entry: RuleEntry) -> None:
        try:
            (self.folder / entry.id).unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(
                f"The rule was not deleted ({error.strerror}): check the disk, and try again."
            ) from error

    def _keep_spare(self, rule_id: str, text: str) -> None:
        """Those of files that are gone are dropped."""
        with self._lock, suppress(OSError):
            if self._good_texts.get(rule_id) != text:
                texts = self._good_texts | {rule_id: text}
                self._good_texts = {name: texts[name] for name in self._names() if name in texts}
                self._spares.write(_Spares(texts=self._good_texts))

    def _spare(self, rule_id: str) -> RuleEntry:
        with suppress(KeyError, RuleError):
            return _playable(rule_id, self._good_texts[rule_id])
        return RuleEntry(id=rule_id, own=True, name=Path(rule_id).stem, text="", playable=None)

    def _names(self) -> list[str]:
        # A Mac leaves a hidden "._" file beside each one that it copies.
        return sorted(
            path.name
            for path in self.folder.glob("[!.]*")
            if path.suffix.lower() == SUFFIX
            and path.name.isprintable()
            and len(path.name) <= MAX_ID_LENGTH
            and path.is_file()
        )

    def _free_name(self, name: str) -> str:
        taken = {one.casefold() for one in self._names()}
        if len(taken) >= MAX_FILES:
            raise RefusedError(f"The tray holds {MAX_FILES} rules of your own: delete one first.")
        stem = "-".join(re.findall(r"\w+", name.casefold()))[:MAX_STEM] or "rule"
        names = (f"{stem}{f'-{n}' if n > 1 else ''}{SUFFIX}" for n in itertools.count(1))
        return next(one for one in names if one not in taken)


def _playable(rule_id: str, text: str, *, own: bool = True) -> RuleEntry:
    rule = parse(text)
    return RuleEntry(
        id=rule_id, own=own, name=rule.name, about=rule.about, text=text, playable=text
    )
