"""A simulated tray, for trying Charmtray with no camera and for tests."""

from hardware.demo.scene import COLORS, FACES, FLOOR_CORNERS, FRAME_SIZE, DemoDie, LyingDie
from hardware.demo.tray import DemoError, DemoTray

__all__ = [
    "COLORS",
    "FACES",
    "FLOOR_CORNERS",
    "FRAME_SIZE",
    "DemoDie",
    "DemoError",
    "DemoTray",
    "LyingDie",
]
