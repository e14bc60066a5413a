"""The station's state as the page is sent it."""

from dataclasses import asdict

from station.pictures import Picture
from station.state import State


def page_state(boot: str, state: State) -> dict[str, object]:
    """A page drops a state whose `seq` is lower than one that it has from the same `boot`."""
    parts = {name: part.model_dump(mode="json") for name, part in state.parts.items()}
    return {
        "boot": boot,
        "seq": state.number,
        "table": state.table.model_dump(mode="json"),
        "camera": {**asdict(state.camera), "moving": state.moving},
        "picture": state.picture and picture_json(state.picture),
        "demo": parts.pop("demo", None),
        "notices": [{"key": about, "text": text} for about, text in state.notices.items()],
        "parts": parts,
    }


def picture_json(picture: Picture) -> dict[str, object]:
    return {**picture.model_dump(mode="json"), "url": f"/ui/rolls/{picture.roll}.jpg"}
