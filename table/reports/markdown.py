"""An outcome as it is told to those who were not at the table."""

import re
from collections.abc import Mapping

from rules.dice import Source
from table.facts import Entry, Origin
from table.views.log import outcome_parts

ORIGIN_WORDS: Mapping[Origin, str] = {
    "typed": "typed",
    "misread": "corrected",
    "count_as": "GM's call",
}

# All that has a meaning within a line, to CommonMark, GitHub or Discord. A link needs its "://".
MARKUP = re.compile(r"[\\`*_\[\]<>#|~$@]|&(?=#?\w+;)|:(?=\S)|(?<=www)\.")


def caveats(entry: Entry) -> list[str]:
    """Each way in which its dice were not simply thrown and read by the camera."""
    sources = [die.source.value for die in entry.dice if die.source is not Source.CAMERA]
    origins = [ORIGIN_WORDS[die.origin] for die in entry.dice if die.origin in ORIGIN_WORDS]
    return list(dict.fromkeys(sources + origins))


def escaped(text: str) -> str:
    """Markdown that shows as this text, anywhere but at the start of a line."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def in_markdown(entry: Entry) -> str:
    """The sentence of a plain roll, or that of an outcome with its verdict in bold."""
    text = escaped(entry.text)
    if entry.kind == "outcome":
        before, verdict, after = outcome_parts(entry)
        gap = " " * after.startswith(" ")
        text = f"{escaped(before)} **{escaped(verdict)}**{gap}{escaped(after)}"
    notes = caveats(entry)
    return f"{text} ({', '.join(notes)})" if notes else text
