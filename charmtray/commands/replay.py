"""`charmtray replay`: the rolls in a video."""

from pathlib import Path
from typing import Annotated

from charmtray.output import JsonFlag, print_json
from charmtray.reading import ProfileOption, open_reader, path_argument


def replay(
    video: Annotated[Path, path_argument("VIDEO", "Such as an MP4.")],
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the rolls in a video, as the tray would have seen them."""
    from charmtray.watching import throws_in_video

    any_roll = False
    for roll in throws_in_video(video, open_reader(profile)):
        any_roll = True
        if as_json:
            print_json(roll.to_json())
        else:
            print(roll)
    if not any_roll and not as_json:
        print("No rolls.")
