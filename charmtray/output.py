"""How every command prints and fails."""

import io
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, TypeVar

import typer

# Where there is no terminal to draw a bar in, a line is printed after this many.
PROGRESS_STEP = 100

Item = TypeVar("Item")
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


def progress(items: Sequence[Item], doing: str) -> Iterator[Item]:
    """The items, while stderr shows how many have been dealt with."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    if sys.stderr.isatty() and len(items) > 1:
        with Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            # This prints above the bar, on stderr, so it would take the output out of a pipe.
            redirect_stdout=sys.stdout.isatty(),
        ) as bar:
            yield from bar.track(items, description=escape(doing))
        return
    for done, item in enumerate(items, 1):
        yield item
        if done % PROGRESS_STEP == 0:
            print_error(f"{doing}: {done} of {len(items)}")


def qr_code(link: str) -> str:
    """Drawn for the terminal."""
    import segno

    drawing = io.StringIO()
    # The compact form is drawn with block characters.
    segno.make_qr(link).terminal(drawing, compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    return drawing.getvalue()
