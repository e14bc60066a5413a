"""The arrays that pictures and the networks' answers come in."""

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Height x width x 3, in BGR order."""

Floats = NDArray[np.float32]
