"""Switches the Pi off, and notices a weak power supply and heat."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from hardware.machine import bus

SENSORS = Path("/sys/class/hwmon")
# Where a Pi begins to slow down, in thousandths of a degree Celsius.
TOO_HOT = 80_000
# The voltage dips only for moments, and a warning must stay long enough to be read.
WARNING_LASTS_S = 120.0

LOW_VOLTAGE = (
    "The Pi's voltage is too low, which can stop the camera and damage the card: "
    "use the official power supply, or a shorter and thicker cable."
)
HEAT = "The Pi is too hot, so dice are read more slowly: give it air, a heat sink or a fan."


def power(method: Literal["PowerOff", "Reboot"]) -> None:
    logind, ask_for_password = "org.freedesktop.login1", False
    bus.call(logind, "/org/freedesktop/login1", f"{logind}.Manager.{method}", "b", ask_for_password)


class Warnings:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._seen_at: dict[str, float] = {}

    def look(self) -> list[str]:
        """What is wrong, or was lately. The kernel renews its alarm every two seconds."""
        now = self._clock()
        if _reading("rpi_volt", "in0_lcrit_alarm"):
            self._seen_at[LOW_VOLTAGE] = now
        if _reading("cpu_thermal", "temp1_input") >= TOO_HOT:
            self._seen_at[HEAT] = now
        return [warning for warning, at in self._seen_at.items() if now - at < WARNING_LASTS_S]


def _reading(sensor: str, file: str) -> int:
    """Zero where there is no such sensor."""
    for folder in SENSORS.glob("hwmon*"):
        with suppress(OSError, ValueError):
            if (folder / "name").read_bytes().strip() == sensor.encode():
                return int((folder / file).read_bytes())
    return 0
