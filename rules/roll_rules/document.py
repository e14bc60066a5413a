"""A rule's TOML, with the line of each key, so that every mistake can be pointed at."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from rules.roll_rules.checker import suggestion
from rules.roll_rules.limits import MAX_ENTRIES, MAX_LENGTH, MAX_LINES, MAX_TEXT

T = TypeVar("T")

MAX_BYTES = 4 * MAX_LENGTH + 4

AS_MEANT = str.maketrans(
    {
        "\N{LEFT DOUBLE QUOTATION MARK}": '"',
        "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
        "\N{DOUBLE LOW-9 QUOTATION MARK}": '"',
        "\N{NO-BREAK SPACE}": " ",
        "\N{MINUS SIGN}": "-",
    }
)
"""What a tablet's keyboard or a word processor makes of TOML's punctuation."""

TOML_CURES = {
    "Invalid value": 'put words and formulas in "quotes", and write yes and no as true and false',
    "Cannot overwrite|Cannot declare|Duplicate": "this name is used twice, so rename or remove one",
    "Expected '='": "write name = value, with no space in the name, or put # before a comment",
    "Invalid statement": "remove this line, or put # before it to make it a comment",
    "Unclosed inline|Invalid initial": "keep { … } on one line, with commas between its parts",
    'Illegal character|Unterminated|Expected "\'"': "close the quotes on this line",
    "Expected newline": "put the whole value in \"double quotes\", and use 'single' ones inside",
}


class RuleError(ValueError):
    """A mistake in a rule. Its text names the line, the cause and the cure."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"Line {line}: {problem}.")
        self.line, self.problem = line, problem


def read_text(path: Path) -> str:
    """Raises `OSError` and `RuleError`. Of a file that is too long, it reads enough to tell."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        return content.decode("utf-8-sig", "replace" if len(content) > MAX_BYTES else "strict")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RuleError(line, "this is not UTF-8 text: save the file as UTF-8") from None


@dataclass(frozen=True)
class Section:
    """The whole document, or one of its tables."""

    lines: tuple[str, ...]
    entries: dict[str, Any]
    path: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str) -> "Section":
        lines = tuple(text[: MAX_LENGTH + 1].removeprefix("\N{BYTE ORDER MARK}").splitlines())
        if len(text) > MAX_LENGTH or len(lines) > MAX_LINES:
            raise RuleError(
                min(len(lines), MAX_LINES + 1),
                f"a rule has at most {MAX_LINES} lines and {MAX_LENGTH} characters: shorten it",
            )
        try:
            return cls(lines, _load(lines))
        except RuleError:
            lines = tuple(line.translate(AS_MEANT) for line in lines)
            return cls(lines, _load(lines))

    def error(self, key: str | None, problem: str) -> RuleError:
        """At this key or, where it is missing, at the start of the section."""
        path = (*self.path, key) if key is not None and key in self.entries else self.path
        # tomllib keeps no positions. An entry starts after the longest start that lacks it.
        before = 0
        for count in range(1, len(self.lines) + 1):
            try:
                found = _load(self.lines[:count])
            except RuleError:
                continue
            if _holds(found, path):
                break
            before = count
        return RuleError(before + 1, problem)

    def allow(self, keys: Iterable[str]) -> None:
        keys = list(keys)
        for key in self.entries:
            if key not in keys:
                cure = suggestion(key, keys)
                raise self.error(key, f"{key[:MAX_TEXT]} means nothing here: {cure}")

    def get(self, key: str, sort: type[T], default: T, example: str) -> T:
        found = self.entries.get(key, default)
        if type(found) is not sort:
            raise self.error(key, f"{key} cannot be that: write it as in {key} = {example}")
        return found

    def text(self, key: str, default: str, example: str, most: int = MAX_TEXT) -> str:
        found = " ".join(self.get(key, str, default, f'"{example}"').split())
        if len(found) > most:
            raise self.error(key, f"{key} takes up to {most} characters: shorten it")
        if any(unicodedata.category(character) == "Cc" for character in found):
            raise self.error(key, f"{key} holds a control character: remove it")
        return found or default

    def section(self, key: str, example: str) -> "Section":
        entries = self.entries.get(key, {})
        if not isinstance(entries, dict):
            raise self.error(key, f"{key} cannot be that: write it as in {example}")
        if len(entries) > MAX_ENTRIES:
            raise self.error(key, f"{key} has more than {MAX_ENTRIES} entries: remove some")
        return Section(self.lines, entries, (*self.path, key))


def _load(lines: tuple[str, ...]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except (ValueError, RecursionError) as error:
        place = re.search(r"\(at line (\d+)", str(error))
        cures = (cure for pattern, cure in TOML_CURES.items() if re.match(pattern, str(error)))
        cure = next(cures, "write name = value or a [heading], and close every bracket and quote")
        line = min(int(place[1]), len(lines)) if place else len(lines)
        raise RuleError(line, f"this cannot be read as TOML: {cure}") from None


def _holds(found: Any, path: tuple[str, ...]) -> bool:
    for key in path:
        if not isinstance(found, dict) or key not in found:
            return False
        found = found[key]
    return True
