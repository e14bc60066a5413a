"""Describes the station's state for the page, with the parts that the station knows nothing of."""

from pydantic import BaseModel
from typing_extensions import TypedDict

from calibration.views import CalibrationState
from hardware.demo.tray import DemoState
from hardware.machine.wifi import WifiState
from station.camera_controls import CameraChoiceState
from station.state import State
from station.webhook.sender import Delivery


class CommandsState(BaseModel):
    version: str
    """Changes with each of the tray's commands, entries apart."""


class Parts(TypedDict, total=False):
    """What the station's optional parts show, by the names that they give to `Station.show`."""

    commands: CommandsState
    calibration: CalibrationState
    camera: CameraChoiceState
    demo: DemoState
    recordings: int
    """How many throws are kept at full size."""
    discord: Delivery
    webhook: Delivery
    wifi: WifiState


class PageState(State):
    parts: Parts
