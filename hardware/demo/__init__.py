"""A simulated tray, for trying Charmtray with no camera and for tests."""

from hardware.demo.scene import COLORS, FACES, FLOOR_CORNERS, FRAME_SIZE, KINDS, DemoDie, LyingDie
from hardware.demo.tray import DemoError, DemoTray

__all__ = [
    "COLORS",
    "FACES",
    "FLOOR_CORNERS",
    "FRAME_SIZE",
    "KINDS",
    "DemoDie",
    "DemoError",
    "DemoTray",
    "LyingDie",
]
