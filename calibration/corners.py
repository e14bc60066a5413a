"""Proposes the corners of the tray's floor."""

import cv2
import numpy as np
from cv2.typing import MatLike
from pydantic import TypeAdapter, ValidationError

from vision.profile import Corners
from vision.seen import Image

WORKING_WIDTH_PX = 240
# In Lab levels, with lightness halved since lamps and walls shade the floor.
SAME_FLOOR_LEVELS = 14
LAB_WEIGHTS = (0.5, 1, 1)
# Less of the frame than this is a coaster or a logo, not the floor.
LEAST_FLOOR_SHARE = 0.15
# Four corners that hold less of the floor than this cut into it: the tray is round, or six-sided.
HELD_SHARE = 0.95
# Just inside the frame, where a finger can reach them.
WHOLE_FRAME = ((0.02, 0.02), (0.98, 0.02), (0.98, 0.98), (0.02, 0.98))


def propose_corners(frame: Image) -> Corners:
    """Clockwise from the top left, round what has the color of the frame's middle."""
    size = (WORKING_WIDTH_PX, max(4, WORKING_WIDTH_PX * frame.shape[0] // frame.shape[1]))
    small = cv2.medianBlur(cv2.resize(frame, size, interpolation=cv2.INTER_AREA), 3)
    lab = cv2.cvtColor(small, cv2.COLOR_BGR2LAB) * np.array(LAB_WEIGHTS)
    middle = np.s_[size[1] // 4 : -size[1] // 4, size[0] // 4 : -size[0] // 4]
    alike = np.linalg.norm(lab - np.median(lab[middle], axis=(0, 1)), axis=2) < SAME_FLOOR_LEVELS
    # The edge between a wall and the table can pass through the floor's color.
    solid = cv2.morphologyEx(alike.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    patches = np.asarray(cv2.connectedComponents(solid, connectivity=4)[1], int)
    patch = np.bincount(patches[middle].ravel(), solid[middle].ravel()).argmax()
    floor = patches == patch
    if not patch or floor.mean() < LEAST_FLOOR_SHARE:
        return WHOLE_FRAME
    points = (_four_corners(cv2.convexHull(cv2.findNonZero(floor.astype(np.uint8)))) + 0.5) / size
    offsets = points - points.mean(axis=0)
    clockwise = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    try:
        return TypeAdapter(Corners).validate_python(clockwise.clip(0, 1).round(4).tolist())
    except ValidationError:
        return WHOLE_FRAME


def _four_corners(hull: MatLike) -> MatLike:
    corners = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True).reshape(-1, 2)
    if len(corners) == 4 and cv2.contourArea(corners) >= HELD_SHARE * cv2.contourArea(hull):
        return corners
    return cv2.boxPoints(cv2.minAreaRect(hull))
