"""`charmtray replay`: the rolls in a video."""

from pathlib import Path
from typing import Annotated

import typer

from charmtray.output import JsonFlag, print_json
from charmtray.reading import ProfileOption, describe, open_reader

app = typer.Typer()


@app.command()
def replay(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", readable=False, help="Such as an MP4.")],
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the rolls in a video, as the tray would have seen them."""
    from charmtray.watching import throws_in_video

    any_roll = False
    for roll in throws_in_video(video, open_reader(profile)):
        any_roll = True
        if as_json:
            print_json(
                {
                    "time": roll.time,
                    "rested": roll.rested,
                    "dice": [die.to_json() for die in roll.dice],
                    "unclear": [die.to_json() for die in roll.unclear],
                }
            )
            continue
        if roll.dice:
            print(f"{roll.time:7.2f} s  {describe(roll.dice)}")
        if roll.unclear:
            print(f"{roll.time:7.2f} s  thrown or only moved? {describe(roll.unclear)}")
    if not any_roll and not as_json:
        print("No rolls.")
