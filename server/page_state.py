"""The station's state as the page is sent it."""

from dataclasses import asdict

from hardware.demo import FRAME_SIZE
from station.pictures import Picture
from station.state import DemoState, State


def page_state(boot: str, state: State) -> dict[str, object]:
    """A page drops a state whose `seq` is lower than one that it has from the same `boot`."""
    return {
        "boot": boot,
        "seq": state.number,
        "table": state.table.model_dump(mode="json"),
        "camera": {**asdict(state.camera), "moving": state.moving},
        "picture": state.picture and picture_json(state.picture),
        "demo": state.demo and _demo(state.demo),
        "notices": [{"key": about, "text": text} for about, text in state.notices.items()],
        "parts": state.parts,
    }


def picture_json(picture: Picture) -> dict[str, object]:
    return {**picture.model_dump(mode="json"), "url": f"/ui/rolls/{picture.roll}.jpg"}


def _demo(demo: DemoState) -> dict[str, object]:
    width, height = FRAME_SIZE
    dice = [
        {
            "id": die.id,
            "face": die.face,
            "color": die.color,
            "x": die.x / width,
            "y": die.y / height,
        }
        for die in demo.dice
    ]
    return {"dice": dice, "busy": demo.busy}
