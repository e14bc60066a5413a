"""How every command prints and fails."""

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
