"""`charmtray doctor`: find what is wrong with this machine, and say how to fix it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from charmtray.commands.serve import DEFAULT_HOST, DEFAULT_PORT, DataOption, data_folder
from charmtray.output import InputError, JsonFlag, print_json, qr_code

# As hardware/install.sh leaves them.
SERVICE_UNIT = Path("/etc/systemd/system/charmtray.service")
SERVICE_DATA = Path("/var/lib/charmtray")


def doctor(
    camera: Annotated[str, typer.Option(metavar="CHOICE", help="As for serve.")] = "auto",
    host: Annotated[str, typer.Option(metavar="H", help="As for serve.")] = DEFAULT_HOST,
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="As for serve.")
    ] = DEFAULT_PORT,
    data: DataOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the models, camera, storage and port, time a read, and print the pairing link."""
    from charmtray.checkup import check_up

    folder = data_folder(data or (SERVICE_DATA if SERVICE_UNIT.exists() else None))
    checkup = check_up(camera, host or DEFAULT_HOST, port, folder)
    if as_json:
        print_json(asdict(checkup))
    else:
        for finding in checkup.findings:
            print(f"{finding.state:<5}  {finding.subject:<7}  {finding.text}")
        if checkup.card:
            print("\nPrint the card with the Pi's own Wi-Fi now, and stick it on the tray:")
            print(checkup.card)
        if checkup.link:
            print("\nTo pair a tablet, scan this or open the link on it while Charmtray runs:")
            print(qr_code(checkup.link), checkup.link, sep="")
    faults = [finding.subject for finding in checkup.findings if finding.state == "fault"]
    if faults:
        raise InputError(f"The check failed for {', '.join(faults)}; the report gives the cure.")
