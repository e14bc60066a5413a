"""The station's state as the page is sent it."""

from dataclasses import dataclass

from pydantic import BaseModel, with_config
from typing_extensions import TypedDict

from calibration.views import CalibrationState
from hardware.machine.wifi import WifiState
from station.camera import CameraStatus
from station.camera_controls import CameraChoiceState
from station.demo import DemoState
from station.recordings import RecordingsState
from station.state import State
from station.webhook.discord import DiscordState
from table.views.models import View


@dataclass(frozen=True, kw_only=True)
class CameraView(CameraStatus):
    moving: bool


class Notice(BaseModel):
    key: str
    text: str


class CommandsState(BaseModel):
    version: str
    """Changes with each of the tray's commands, entries apart."""


@with_config(extra="allow")
class Parts(TypedDict, total=False):
    """What the station's optional parts show, by the names that they give to `Station.show`."""

    commands: CommandsState
    calibration: CalibrationState
    camera: CameraChoiceState
    recordings: RecordingsState
    discord: DiscordState
    origins: list[str]
    """The sites that were allowed on the page."""
    wifi: WifiState


class PageState(BaseModel):
    """A page drops a state whose `seq` is lower than one that it has from the same `boot`."""

    boot: str
    seq: int
    table: View
    camera: CameraView
    demo: DemoState | None
    notices: list[Notice]
    parts: Parts


def page_state(boot: str, state: State) -> PageState:
    parts = dict(state.parts)
    return PageState.model_validate(
        {
            "boot": boot,
            "seq": state.number,
            "table": state.table,
            "camera": CameraView(**vars(state.camera), moving=state.moving),
            "demo": parts.pop("demo", None),
            "notices": [Notice(key=about, text=text) for about, text in state.notices.items()],
            "parts": parts,
        }
    )
