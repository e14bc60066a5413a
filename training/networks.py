"""The networks. Pixels are BGR values from 0 to 255, as batch x 3 x height x width.

Widths are multiples of 16, the block that CPU convolution kernels work in.
"""

from collections.abc import Callable
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.classes import COLORS, FACES, NUMERALS, SHAPES
from vision.classifier import CLASSIFIER_FILE
from vision.crops import CROP_PX
from vision.numerals import NUMERALS_FILE
from vision.tops import SPOTS, TURNS


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(width, width), _conv(width, width)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.body(features))


class DetectorNetwork(nn.Module):
    """For each 4 x 4 cell: a top face's logit, then its pose as `vision.poses` encodes it."""

    inputs = ("pixels",)
    outputs = ("cells",)
    weights = file = "detector.onnx"

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 48, 2), _conv(48, 48)
        )
        self.coarse = nn.Sequential(_conv(48, 64, 2), _Residual(64), _conv(64, 48, kernel=1))
        self.merge = _conv(48, 48)
        self.head = nn.Conv2d(48, 6 * 4, 1)
        with torch.no_grad():  # Nearly every cell is empty.
            self.get_parameter("head.bias")[:4] = -4

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        # The root evens out contrast between bright and dim parts of the tray.
        fine = self.fine((pixels + 4).sqrt() / 4 - 2.5)
        merged = self.merge(fine + functional.interpolate(self.coarse(fine), scale_factor=2.0))
        return (functional.pixel_shuffle(self.head(merged), 2),)


class CropNetwork(nn.Module):
    """Takes a crop, and hints at how it lies in its picture."""

    weights: str
    """The file that keeps it at full precision, for training. `file` is what the reader runs."""
    file: str
    inputs: tuple[str, str]
    hints: int
    widths: ClassVar[dict[str, int]]

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_conv(3, 32, 2), _conv(32, 48, 2))
        self.early = nn.Sequential(_Residual(48), _conv(48, 96, 2))
        self.bearing = nn.Linear(self.hints, 96, bias=False)
        self.late = nn.Sequential(
            _Residual(96),
            _conv(96, 128, 2),
            _conv(128, 128),
            _Residual(128),
            _conv(128, 64, kernel=1),
            nn.Flatten(),
            nn.Linear(64 * (CROP_PX // 16) ** 2, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(inplace=True),
        )
        self.head = nn.Linear(192, sum(self.widths.values()))
        self.outputs = tuple(self.widths)

    def forward(self, pixels: Tensor, hints: Tensor) -> tuple[Tensor, ...]:
        # Dividing by brightness removes exposure, and leaves hue and saturation.
        brightness = pixels.mean(dim=(1, 2, 3), keepdim=True) + 25
        early = self.early(self.stem((pixels / brightness + 0.03).sqrt() * 4 - 3.5))
        features = self.late(early + self.bearing(hints)[:, :, None, None])
        return tuple(self.head(features).split(list(self.widths.values()), dim=1))


class ClassifierNetwork(CropNetwork):
    """`up` points to the top of the picture. From a chair, that tells a top face from a side."""

    weights, file = "full/classifier.onnx", CLASSIFIER_FILE
    inputs, hints = ("pixels", "up"), 2
    widths: ClassVar = {
        "faces": len(FACES),
        "colors": len(COLORS),
        "die": 1,
        "cocked": 1,
        "pose": 5,
        "lean": 2,
        "hidden": 1,
        "shapes": len(SHAPES),
    }


class NumeralNetwork(CropNetwork):
    """Reads the other shapes. `vision.tops` explains its bearings, spots and turns."""

    weights, file = "full/numerals.onnx", NUMERALS_FILE
    inputs, hints = ("pixels", "bearings"), 4
    widths: ClassVar = {
        "shapes": len(SHAPES),
        "numerals": len(NUMERALS),
        "spots": len(SPOTS),
        "turns": len(TURNS),
        "pose": 3,
        "steepness": 1,
    }


class ScoreNetwork(nn.Module):
    """A logit for each row of evidence: a weighted sum, and a small layer for how they interact."""

    inputs = ("evidence",)
    outputs = ("logits",)

    def __init__(self, mean: Tensor, deviation: Tensor) -> None:
        super().__init__()
        self.mean: Tensor = nn.Buffer(mean)
        self.deviation: Tensor = nn.Buffer(deviation)
        self.direct = nn.Linear(len(mean), 1)
        self.inner = nn.Linear(len(mean), 16)
        self.outer = nn.Linear(16, 1)

    def forward(self, evidence: Tensor) -> tuple[Tensor, ...]:
        scaled = (evidence - self.mean) / self.deviation
        return ((self.direct(scaled) + self.outer(self.inner(scaled).tanh()))[:, 0],)


Network = DetectorNetwork | CropNetwork
Forward = Callable[..., tuple[Tensor, ...]]
