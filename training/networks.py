"""The two networks. Both take BGR values from 0 to 255, as batch x 3 x height x width.

Widths are multiples of 16, the block that CPU convolution kernels work in.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.classes import COLORS, FACES
from vision.crops import CROP_PX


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

    outputs = ("cells",)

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


class ClassifierNetwork(nn.Module):
    outputs = ("faces", "colors", "die", "cocked", "pose", "lean", "hidden")
    _widths = (len(FACES), len(COLORS), 1, 1, 5, 2, 1)

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            _conv(3, 32, 2),
            _conv(32, 48, 2),
            _Residual(48),
            _conv(48, 96, 2),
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
        self.head = nn.Linear(192, sum(self._widths))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        # Dividing by brightness removes exposure, and leaves hue and saturation.
        brightness = pixels.mean(dim=(1, 2, 3), keepdim=True) + 25
        features = self.features((pixels / brightness + 0.03).sqrt() * 4 - 3.5)
        return tuple(self.head(features).split(self._widths, dim=1))


Network = DetectorNetwork | ClassifierNetwork
Forward = Callable[[Tensor], tuple[Tensor, ...]]
