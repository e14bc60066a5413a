"""A tray drawn with plain shapes, and a reader that knows the answer.

It tests the watcher's judgement apart from the networks, with gestures that the demo tray lacks.
"""

import itertools
import math
from collections import defaultdict, deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rules.dice import Reading, Square
from vision.watcher import Watcher

WIDTH, HEIGHT = 480, 360
SIDE = 34
OUTSIDE = (300, HEIGHT + 90)
FELT, WOOD, SLATE = (60, 105, 35), (75, 115, 160), (70, 70, 70)
SKIN = (130, 160, 215)
BODIES = {
    "red": (40, 40, 200),
    "blue": (190, 80, 30),
    "green": (70, 150, 40),
    "other": (225, 230, 235),
    "felt": FELT,
}
CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0)]


@dataclass(frozen=True)
class Cube:
    x: float
    y: float
    face: int
    color: str = "red"
    angle: float = 10.0

    def seen(self, **changes):
        place = Square(self.x, self.y, SIDE, self.angle)
        die = Reading(str(self.face), self.color, square=place, box=place.box, confidence=0.99)
        return replace(die, **changes)


class Stage:
    def __init__(self, floor=FELT, fps=30, **lying):
        self.dice = lying
        self.hand, self.skin = None, SKIN
        self.in_palm = set()
        self.shadow = None
        self.light = (1.0, 1.0, 1.0)
        self.offset = (0.0, 0.0)
        self.bands = None
        """For a time, the light on each row or column."""
        self.tamper = lambda dice: dice
        self.fps, self.time, self.reads, self.rolls = fps, 0.0, 0, []
        self.chance = np.random.default_rng(1)
        self._noise = self.chance.integers(5, size=(HEIGHT + 16, WIDTH, 3), dtype=np.uint8)
        self._floor = np.full((HEIGHT, WIDTH, 3), floor, np.uint8)
        cv2.rectangle(self._floor, (0, 0), (WIDTH, HEIGHT), (30, 45, 70), 30)
        self._shown = deque(maxlen=60)
        self.numbers = defaultdict(itertools.count(1).__next__)
        self.watcher = Watcher(self.read)
        self.rest()
        self.at_start = self.news()

    def news(self):
        """The rolls since the last call."""
        rolls, self.rolls = self.rolls, []
        return rolls

    def frame(self, image=None):
        self.image = self._paint() if image is None else image
        self._shown.append((self.image, self._visible()))
        self.time += 1 / self.fps
        self.watcher.follow(self.image, self.time)
        self.rolls += [self._numbered(pictured.roll) for pictured in self.watcher.rolls()]

    def _numbered(self, roll):
        """With ids that count from 1, as the dice first appear."""
        dice = tuple(replace(die, tray_id=self.numbers[die.tray_id]) for die in roll.dice)
        return replace(roll, dice=dice, taken_out=tuple(self.numbers[it] for it in roll.taken_out))

    def over(self, seconds):
        """Shares from 0 to 1, with a frame shown after each."""
        count = max(1, round(seconds * self.fps))
        for step in range(1, count + 1):
            yield step / count
            self.frame()

    def rest(self, seconds=0.7):
        for _ in self.over(seconds):
            pass

    def reach(self, to, seconds=0.25):
        start = self.hand or OUTSIDE
        for share in self.over(seconds):
            self.hand = between(start, to, share)

    def withdraw(self):
        self.reach(OUTSIDE)
        self.hand = None

    def fiddle(self, seconds=0.3):
        x, y = self.hand
        for share in self.over(seconds):
            self.hand = (x + 8 * math.sin(share * 4 * math.pi), y)

    def pick_up(self, name):
        self.reach((self.dice[name].x, self.dice[name].y))
        self.fiddle(0.15)
        del self.dice[name]

    def throw(self, start=OUTSIDE, **cubes):
        for share in self.over(0.5):
            self.tumble(start, cubes, share)

    def tumble(self, start, cubes, share):
        left = (1 - share) ** 1.5
        for name, cube in cubes.items():
            x, y = between((cube.x, cube.y), start, left)
            face = int(self.chance.integers(1, 7)) if left > 0.1 else cube.face
            self.dice[name] = Cube(x, y, face, cube.color, cube.angle + 400 * left)

    def slide(self, name, to, seconds=0.2, *, pushed=False, face=None):
        cube = self.dice[name]
        for share in self.over(seconds):
            x, y = between((cube.x, cube.y), to, share)
            shown = face if face and share > 0.5 else cube.face
            self.dice[name] = Cube(x, y, shown, cube.color, cube.angle + 20 * share)
            if pushed:
                self.hand = (x, y + 58)

    def move_tray(self, right, down):
        """Its rim only: the dice and the camera stay."""
        shift = np.array([[1, 0, right], [0, 1, down]], float)
        size = (WIDTH, HEIGHT)
        self._floor = cv2.warpAffine(self._floor, shift, size, borderMode=cv2.BORDER_REPLICATE)

    def _paint(self):
        image = self._floor.copy()
        for name, cube in self.dice.items():
            if name not in self.in_palm:
                _draw(image, cube)
        if self.shadow:
            shade = np.ones((HEIGHT, WIDTH), np.float32)
            cv2.circle(shade, tuple(map(round, self.shadow)), 90, 0.5, cv2.FILLED)
            image = (image * cv2.blur(shade, (25, 25))[..., None]).astype(np.uint8)
        self._hand_mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        if self.hand:
            x, y = map(round, self.hand)
            for picture, color in ((self._hand_mask, 1), (image, self.skin)):
                cv2.circle(picture, (x, y), 48, color, cv2.FILLED)
                cv2.line(picture, (x, y), (x + 40, y + 2 * HEIGHT), color, 56)
        for name in self.in_palm:
            _draw(image, self.dice[name])
        image = cv2.transform(image, np.diag(self.light))
        if any(self.offset):
            shift = np.array([[1, 0, self.offset[0]], [0, 1, self.offset[1]]], float)
            image = cv2.warpAffine(image, shift, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        if self.bands:
            image = (image * self.bands(self.time)).clip(0, 255).astype(np.uint8)
        top = self.chance.integers(16)
        return cv2.add(image, self._noise[top : top + HEIGHT])

    def read(self, image, _focus=None):
        self.reads += 1
        dice = next((dice for shown, dice in self._shown if shown is image), self._shown[-1][1])
        return self.tamper(list(dice))

    def _visible(self):
        dice = [
            replace(cube, x=cube.x + self.offset[0], y=cube.y + self.offset[1]).seen()
            for name, cube in self.dice.items()
            if 0 <= cube.y < HEIGHT and (name in self.in_palm or not self._is_under_hand(cube))
        ]
        in_view = [die for die in dice if die.square.sides_from_edge((HEIGHT, WIDTH)) > 0]
        return in_view if max(self.light) > 0.1 else []

    def _is_under_hand(self, cube):
        return self._hand_mask[int(cube.y), int(cube.x)]


def rolling_bands(depth, count, hertz, shape=(HEIGHT, 1, 1)):
    """As from a dimmed LED: so many bands in the picture, each place flickering at `hertz`."""
    lines = np.linspace(0, count, math.prod(shape), dtype=np.float32).reshape(shape)
    return lambda time: 1 + depth * np.sin(2 * np.pi * (lines + hertz * time))


def between(start, end, share):
    return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))


def _draw(image, cube):
    corners = cv2.boxPoints(((cube.x, cube.y), (SIDE, SIDE), cube.angle))
    cv2.fillConvexPoly(image, np.int32(corners * 16), BODIES[cube.color], cv2.LINE_AA, 4)
    if cube.color == "felt":  # Only its shaded sides part it from the floor.
        cv2.polylines(image, [np.int32(corners)], True, [0.6 * level for level in FELT], 3)
    ink = (20, 20, 20) if cube.color == "other" else (240, 240, 240)
    turn = complex(math.cos(math.radians(cube.angle)), math.sin(math.radians(cube.angle)))
    for pip in CORNERS[: cube.face // 2 * 2] + [(0, 0)] * (cube.face % 2):
        spot = complex(cube.x, cube.y) + complex(*pip) * turn * SIDE * 0.28
        center = (round(spot.real * 16), round(spot.imag * 16))
        cv2.circle(image, center, 54, ink, cv2.FILLED, cv2.LINE_AA, 4)
