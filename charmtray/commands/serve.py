"""`charmtray serve`: run the tray and its page."""

import os
import re
import signal
import sys
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
import typer

from charmtray.output import InputError, UsageError
from charmtray.reading import path_option

DEFAULT_HOST = "0.0.0.0"
DEFAULT_PORT = 8000
# Can go into a header and a link as it is, and be typed on any keyboard.
USABLE_CODE = re.compile(r"(?=.*[A-Za-z0-9])[ -~]{1,64}")
# The installer's service sets this, and has the rights to manage the Wi-Fi and the power.
MANAGES_PI = "CHARMTRAY_MANAGES_PI"

DataOption = Annotated[
    Path | None, path_option("DIR", "Where campaigns, pictures and the table code are kept.")
]


def data_folder(given: Path | None) -> Path:
    try:
        return (given or platformdirs.user_data_path("charmtray", appauthor=False)).expanduser()
    except RuntimeError as error:
        raise InputError(
            f"There is no home folder for {given or 'this user'}: give --data a full path."
        ) from error


def serve(
    camera: Annotated[
        str,
        typer.Option(
            metavar="CHOICE",
            help="Where the frames come from: auto, pi, usb:N, browser (a phone), demo, none, "
            "the URL of an MJPEG or RTSP stream, or a video file.",
        ),
    ] = "auto",
    mirror: Annotated[
        bool, typer.Option("--mirror", help="Flip a camera's picture that is mirrored.")
    ] = False,
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on.")
    ] = DEFAULT_HOST,
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="0 takes any free port.")
    ] = DEFAULT_PORT,
    https_port: Annotated[
        int | None,
        typer.Option(metavar="P", min=0, max=65535, help="For a phone's camera; by default 8443."),
    ] = None,
    data: DataOption = None,
    code: Annotated[
        str | None,
        typer.Option("--code", metavar="CODE", help="Set the table code instead of a random one."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A further name by which devices reach this machine."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may read rolls, given the token."),
    ] = None,
    webhook: Annotated[
        str | None, typer.Option(metavar="URL", help="Post each settled outcome to this address.")
    ] = None,
    webhook_format: Annotated[
        Literal["json", "discord"] | None,
        typer.Option(help="By default discord for an address at Discord, and json for any other."),
    ] = None,
    webhook_rolls: Annotated[
        bool, typer.Option("--webhook-rolls", help="Post plain rolls too.")
    ] = False,
) -> None:
    """Watch the tray and serve the page to the local network."""
    if code is not None and not USABLE_CODE.fullmatch(code):
        raise UsageError("That --code cannot be used: give up to 64 letters (A to Z) and digits.")
    if (webhook_format or webhook_rolls) and webhook is None:
        raise UsageError("The webhook has no address to post to: give --webhook URL too.")
    folder = data_folder(data)
    # Loading takes seconds on a Pi, and a stop during them is as clean as a later one.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    from charmtray import serving
    from hardware.machine.radio import Radio
    from hardware.machine.wifi import WifiKeeper
    from server.origins import origin_of
    from station.webhook.target import Target
    from table.errors import RefusedError

    try:
        origins = [origin_of(address) for address in allow_origin or ()]
    except RefusedError as error:
        raise UsageError(f"--allow-origin {error}") from error
    try:
        target = None if webhook is None else Target.of(webhook, webhook_format, webhook_rolls)
    except RefusedError as error:
        raise UsageError(str(error)) from error
    serving.serve(
        serving.Options(
            camera,
            host or DEFAULT_HOST,
            port,
            folder,
            code,
            allow_host or [],
            target,
            origins,
            mirror=mirror,
            https_port=https_port,
            wifi=WifiKeeper(Radio()) if os.environ.get(MANAGES_PI) == "yes" else None,
        )
    )
