"""The command line: gathers the commands, and turns every failure into one sentence."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from charmtray import __version__
from charmtray.commands import check, doctor, eval, odds, read, replay, rule, serve, teach
from charmtray.output import InputError, UsageError, print_error

DEFAULT_COMMAND = "serve"
HELP_FLAGS = ["--help", "-h"]
OWN_FLAGS = [*HELP_FLAGS, "--version"]
# By the shell's convention, 128 plus the number of the signal.
BROKEN_PIPE_EXIT = 141

app = typer.Typer(
    help="Reads real dice with a camera and referees the game. With no command, it serves.",
    add_completion=False,
    context_settings={"help_option_names": HELP_FLAGS},
    pretty_exceptions_enable=False,
)
check.app.command("rule")(rule.check_rule)
odds.app.command("rule")(rule.rule_odds)
app.command()(serve.serve)
app.command()(read.read)
app.command()(replay.replay)
app.command("eval")(eval.evaluate)
app.command()(teach.teach)
app.command()(doctor.doctor)
app.add_typer(check.app)
app.add_typer(odds.app)


@app.callback(invoke_without_command=True)
def _own_options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"charmtray {__version__}")
        raise typer.Exit


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in OWN_FLAGS):
        arguments = [DEFAULT_COMMAND, *arguments]
    try:
        return app(arguments, prog_name="charmtray", standalone_mode=False) or 0
    except InputError as error:
        print_error(str(error))
        return error.exit_code
    except typer.TyperException as error:
        print_error(_usage_sentence(error))
        return UsageError.exit_code
    except BrokenPipeError:
        # Whoever read our output has gone. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE_EXIT
    except OSError as error:
        subject = error.filename or "the output"
        print_error(f"Cannot use {subject} ({error.strerror or error}): check it and try again.")
        return InputError.exit_code
    except _refusals() as error:
        print_error(str(error))
        return InputError.exit_code


def _refusals() -> tuple[type[Exception], ...]:
    """Errors whose message is a sentence for the user. Their modules are slow to load."""
    from calibration.errors import CalibrationError
    from hardware.source import CameraError
    from vision.labels.records import LabelError
    from vision.network import ModelError
    from vision.photo import PhotoError
    from vision.profile import ProfileError

    return CalibrationError, CameraError, LabelError, ModelError, PhotoError, ProfileError


def _usage_sentence(error: typer.TyperException) -> str:
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "charmtray"
    cause = " ".join(error.format_message().split()).replace("Value error, ", "").rstrip(".")
    return f"{cause}; see '{command} --help'."


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name need not be printable in the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
