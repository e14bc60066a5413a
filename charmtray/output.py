"""How every command prints and fails."""

import io
import json
import sys
from collections.abc import Mapping
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print only JSON, an object a line.")]


class InputError(Exception):
    """Ends a command with its message: one sentence that names the cause and the cure."""

    exit_code = 1


class UsageError(InputError):
    """The options are missing, malformed or at odds with each other."""

    exit_code = 2


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def print_error(sentence: str) -> None:
    print(" ".join(sentence.splitlines()), file=sys.stderr, flush=True)


def qr_code(link: str) -> str:
    """Drawn for the terminal."""
    import segno

    drawing = io.StringIO()
    # The compact form is drawn with block characters.
    segno.make_qr(link).terminal(drawing, compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    return drawing.getvalue()
