import cv2
import numpy as np
import pytest

from rules.dice import Square
from vision.crops import CROP_PX, FACE_PX, crop
from vision.poses import decode_pose, encode_pose


@pytest.mark.parametrize("side", [20, 36, 70, 200])
@pytest.mark.parametrize("angle", [0, 25, 70])
def test_the_face_fills_the_middle_of_its_crop_upright(side, angle):
    image = np.zeros((500, 600, 3), np.uint8)
    corners = cv2.boxPoints(((310, 240), (side - 1, side - 1), angle))
    cv2.fillConvexPoly(image, (corners * 16).astype(np.int32), (255, 255, 255), cv2.LINE_8, 4)

    face = crop(image, Square(310, 240, side, angle))[..., 0] > 127

    margin = (CROP_PX - FACE_PX) // 2
    bounds = cv2.boundingRect(face.astype(np.uint8))
    assert bounds == pytest.approx((margin, margin, FACE_PX, FACE_PX), abs=2)


@pytest.mark.parametrize("place", [Square(-90, -90, 80), Square(900, 20, 300), Square(5, 5, 0.5)])
def test_a_place_outside_the_picture_still_gives_a_crop(place):
    assert (crop(np.full((40, 50, 3), 7, np.uint8), place) == 7).all()


def test_a_pose_survives_encoding():
    place, within = Square(104, 91, 40, 35), Square(100, 100, 33, 10)
    decoded = decode_pose(np.array(encode_pose(place, within), np.float32), within)
    assert vars(decoded) == pytest.approx(vars(place), abs=1e-3)
