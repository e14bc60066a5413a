import cv2
import numpy as np
import pytest

from calibration import advice
from calibration.corners import WHOLE_FRAME, propose_corners
from calibration.drift import Drift, DriftWatch, drift_in
from calibration.errors import CalibrationError
from calibration.measuring import white_gains
from hardware.demo import FRAME_SIZE, DemoTray, scene
from hardware.source import CameraSettings
from tests.calibration.trays import at_rest, measured, reader, thrown
from vision.profile import NEUTRAL, Profile

LEFT, TOP, RIGHT, BOTTOM = scene.FLOOR
FLOOR_CORNERS = ((LEFT, TOP), (RIGHT, TOP), (RIGHT, BOTTOM), (LEFT, BOTTOM))
FLOOR = tuple(map(tuple, np.array(FLOOR_CORNERS) / FRAME_SIZE))
WARM = (0.6, 0.85, 1.05)


def moved(frame, right=0, down=0, degrees=0, zoom=1):
    move = cv2.getRotationMatrix2D((480, 360), degrees, zoom)
    move[:, 2] += (right, down)
    return cv2.warpAffine(frame, move, FRAME_SIZE, borderMode=cv2.BORDER_REPLICATE), move


@pytest.mark.parametrize(("dice", "degrees"), [("", 0), ("red:1 " * 12, 0), ("red:1", 12)])
def test_the_corners_proposed_are_those_of_the_floor(dice, degrees):
    frame, move = moved(thrown(dice)[0], degrees=degrees, zoom=0.8)
    wanted = np.array(FLOOR_CORNERS) @ move[:, :2].T + move[:, 2]
    assert np.array(propose_corners(frame)) * FRAME_SIZE == pytest.approx(wanted, abs=14)


def test_the_corners_of_a_round_tray_leave_none_of_it_out():
    frame = cv2.circle(np.full((600, 800, 3), 200, np.uint8), (400, 300), 200, (40, 120, 30), -1)
    corners = (np.array(propose_corners(frame)) * (800, 600)).astype(np.float32)
    assert cv2.pointPolygonTest(corners, (400, 300), True) == pytest.approx(200, abs=10)


def test_with_no_floor_to_be_seen_the_whole_frame_is_proposed():
    blocks = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    assert propose_corners(np.kron(blocks, np.ones((20, 20, 1), np.uint8))) == WHOLE_FRAME


def test_dice_outside_the_corners_are_ignored_and_boxes_stay_in_the_frames_pixels():
    frame, lying = thrown()
    frame = cv2.resize(frame, None, fx=2, fy=2)
    widest_gap = int(np.argmax(np.diff([die.x for die in lying])))
    edge = (lying[widest_gap].x + 5) / FRAME_SIZE[0]
    tray = measured(frame, corners=((0, 0), (edge, 0), (edge, 1), (0, 1))).tray
    assert tray.die_px == pytest.approx(132, rel=0.12)
    dice, wanted = reader().fitted(Profile(tray=tray)).read(frame), reader().read(frame)
    assert [die.face for die in dice] == [die.face for die in lying[: widest_gap + 1]]
    for die, unfitted in zip(dice, wanted, strict=False):
        assert die.box == pytest.approx(unfitted.box, abs=8)


def test_a_picture_of_another_size_is_read_whole_and_that_is_said_once(caplog):
    tray = measured(corners=((0, 0), (0.5, 0), (0.5, 1), (0, 1))).tray
    fitted, frame = reader().fitted(Profile(tray=tray)), cv2.resize(thrown()[0], (800, 600))
    assert [len(fitted.read(frame)) for _ in range(2)] == [6, 6]
    assert caplog.text.count("another camera") == 1


def test_paper_undoes_a_lamps_tint():
    gains = white_gains(thrown("", light=WARM, paper=True)[0], thrown("", light=WARM)[0], FLOOR)
    assert np.array(gains) * WARM == pytest.approx([np.mean(WARM)] * 3, rel=0.02)
    frame, lying = thrown(light=WARM)
    fitted = reader().fitted(Profile(tray=measured(frame, gains=gains).tray))
    assert [die.color for die in fitted.read(frame)] == [die.color for die in lying]
    assert white_gains(thrown("", paper=True)[0], thrown("")[0], FLOOR) == NEUTRAL


@pytest.mark.parametrize(
    ("light", "paper", "cure"),
    [
        ((1, 1, 1), False, "lay a sheet"),
        ((2, 3, 2.2), False, "lay a sheet"),
        ((0.2, 0.2, 0.2), True, "more light"),
        ((1.3, 1.3, 1.3), True, "too bright"),
    ],
)
def test_what_is_no_measurable_paper_is_refused(light, paper, cure):
    with pytest.raises(CalibrationError, match=cure):
        white_gains(thrown("", light=light, paper=paper)[0], thrown("", light=light)[0], FLOOR)


def glaring(frame):
    glow = cv2.circle(np.zeros_like(frame), (480, 130), 70, (255, 255, 255), -1)
    return [cv2.add(frame, cv2.blur(glow, (31, 31)))]


@pytest.mark.parametrize(
    ("spoil", "wanted"),
    [
        (lambda frame: [frame, thrown()[0]], []),
        (lambda frame: [frame // 4], [advice.TOO_DARK]),
        (glaring, [advice.GLARE]),
        (lambda frame: [cv2.GaussianBlur(frame, (0, 0), 3.5)], [advice.BLURRED]),
        (lambda frame: [cv2.resize(frame, (500, 375), interpolation=3)], [advice.TOO_SMALL]),
        (lambda frame: [frame, moved(frame, 1, -3)[0], frame], [advice.SHAKING]),
    ],
)
def test_each_fault_gets_its_own_advice_and_no_other(spoil, wanted):
    assert measured(*spoil(thrown()[0])).advice == wanted


def test_a_camera_that_makes_up_for_darkness_with_gain_is_still_too_dark():
    assert measured(settings=CameraSettings(gain=12)).advice == [advice.TOO_DARK]


def test_a_tray_with_no_dice_says_so_and_what_may_hide_them():
    with pytest.raises(CalibrationError, match=r"No dice were found.*too dark"):
        measured(thrown("", light=(0.2, 0.2, 0.2))[0])


@pytest.fixture(scope="module")
def tray():
    return measured().tray


def test_dice_hands_paper_and_a_slight_tremble_are_no_drift(tray):
    demo = DemoTray()
    demo.show_hand()
    frames = [thrown("")[0], thrown("red:1 " * 30)[0], thrown(paper=True)[0], at_rest(demo)]
    frames += [moved(thrown()[0], 4, 4)[0], thrown(light=(0.85, 0.85, 0.9))[0]]
    assert [drift_in(frame, tray) for frame in frames] == [None] * 6


@pytest.mark.parametrize(
    "move", [{"right": 30}, {"down": -30}, {"degrees": 8}, {"zoom": 0.9}, {"right": 200}]
)
def test_a_moved_camera_is_noticed(tray, move):
    assert drift_in(moved(thrown(seed=2)[0], **move)[0], tray) is Drift.MOVED


@pytest.mark.parametrize("light", [(0.5, 0.5, 0.5), (1.8, 1.8, 1.8), WARM, (0, 0, 0)])
def test_changed_light_is_noticed_and_not_taken_for_a_move(tray, light):
    assert drift_in(thrown(seed=2, light=light)[0], tray) is Drift.LIGHT


def test_drift_is_told_only_while_it_lasts(tray):
    watch, usual, dim = DriftWatch(tray), thrown()[0], thrown(light=(0.5, 0.5, 0.5))[0]
    told = []
    for second, frame in enumerate([dim] * 2 + [usual] + [dim] * 4 + [usual] * 4):
        watch.feed(frame, second)
        told.append(watch.drift)
    assert told == [None] * 6 + [Drift.LIGHT] * 4 + [None]
