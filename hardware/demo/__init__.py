"""A simulated tray, for trying Charmtray with no camera and for tests."""

from hardware.demo.scene import COLORS, FRAME_SIZE, KINDS, DemoDie
from hardware.demo.tray import DemoError, DemoTray

__all__ = ["COLORS", "FRAME_SIZE", "KINDS", "DemoDie", "DemoError", "DemoTray"]
