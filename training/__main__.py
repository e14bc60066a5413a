"""The command line of `scripts/train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from training.errors import TrainingError
from vision.labels.records import LabelError
from vision.network import MODELS, ModelError
from vision.photo import PhotoError

ROOT = Path(__file__).parents[1]
CACHE = ROOT / ".cache" / "training"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def train(
    context: typer.Context,
    name: Annotated[str, typer.Option(help="A run of the same name is resumed.")] = "run",
    photos: Annotated[Path | None, typer.Option(help="Holds folders of labelled photos.")] = None,
    start: Annotated[Path, typer.Option(help="Holds the models to start from.")] = MODELS,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Ignore --start.")] = False,
    shards: Annotated[int, typer.Option(min=1, help="About 1,800 dice each.")] = 100,
    classifier_steps: Annotated[int, typer.Option(min=0)] = 3000,
    detector_steps: Annotated[int, typer.Option(min=0)] = 2500,
    numeral_steps: Annotated[int, typer.Option(min=0)] = 3000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    threads: Annotated[int, typer.Option(min=1)] = 1,
    bfloat16: Annotated[bool, typer.Option("--bfloat16", help="Faster on some CPUs.")] = False,
) -> None:
    """Render dice, train the networks and export them to ONNX."""
    if context.invoked_subcommand:
        return
    from training import run

    folder = CACHE / "runs" / name
    origin = None if from_scratch else start
    steps = {"detector": detector_steps, "classifier": classifier_steps, "numerals": numeral_steps}
    run.train(run.Plan(CACHE, folder, origin, photos, shards, steps, seed, threads, bfloat16))
    print(f"The models are in {folder}. Compare them with `scripts/train measure`.")


@app.command()
def measure(models: Annotated[Path, typer.Argument()] = MODELS) -> None:
    """Score models on renders whose seeds and fonts were not trained on."""
    from training.measure import print_figures

    print_figures(models, CACHE)


@app.command()
def fixtures() -> None:
    """Draw the images in tests/fixtures again."""
    from training.fixtures import write_fixtures

    write_fixtures(ROOT / "tests" / "fixtures", CACHE)


@app.command()
def sprites() -> None:
    """Draw the demo tray's dice again."""
    from training.sprites import write_sprites

    write_sprites(ROOT / "hardware" / "demo" / "sprites.png")


try:
    app(prog_name="scripts/train")
except (TrainingError, ModelError, LabelError, PhotoError) as error:
    sys.exit(str(error))
