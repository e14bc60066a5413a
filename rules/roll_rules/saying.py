"""The words that a rule says, with their blanks filled in."""

import re
from collections.abc import Mapping

from rules.roll_rules.formula import Value

BLANK_TO_FILL = re.compile(r"\{\s*([^{}]*?)\s*\}")


def label_of(name: str) -> str:
    words = re.sub("[-_]", " ", name)
    return words[:1].upper() + words[1:]


def filled(say: str, names: Mapping[str, Value]) -> str:
    return _with_plurals(BLANK_TO_FILL.sub(lambda blank: _text(names[blank[1]]), say))


def _text(value: Value) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _with_plurals(text: str) -> str:
    """An (s) or (es) is kept unless the number before it is 1."""
    plural = r"(\d+)(\D*?)\((e?s)\)"
    return re.sub(plural, lambda m: m[1] + m[2] + ("" if m[1] == "1" else m[3]), text)
