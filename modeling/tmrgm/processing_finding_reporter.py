"""A film as the finding reporter reads it: the same whatever its size, brightness and contrast."""

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from .studies import StudyProcessor

_MEAN, _STD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])  # ImageNet's
_KNOTS = 17
_SMALLEST_SIDE = 96
_FEWEST_GREYS = 8
_MOST_COLOUR = 12  # grey levels by which a pixel's channels differ on average, once any tint is taken out


class FindingReporterProcessor(StudyProcessor):
    def __init__(self, size: int = 252) -> None:
        super().__init__()
        self.size = size

    def pixels(self, image: Image.Image) -> Tensor:
        resized = image.convert("L").convert("F").resize((self.size, self.size), Image.Resampling.BICUBIC)
        grey = torch.from_numpy(_equalised(np.asarray(resized)))
        return (grey - _MEAN[:, None, None]) / _STD[:, None, None]

    def objection(self, image: Image.Image) -> str | None:
        if min(image.size) < _SMALLEST_SIDE:
            return f"too small to read: under {_SMALLEST_SIDE} pixels on a side"
        colours = np.asarray(image.resize((64, 64)).convert("RGB"), np.float32)
        grey = colours.mean(-1, keepdims=True)
        if np.ptp(np.percentile(grey, (2, 98))) < _FEWEST_GREYS:
            return "not a chest radiograph: the image is blank"
        tint = colours.sum((0, 1)) / grey.sum()  # a photographed or scanned film is often blue
        if np.ptp(colours - grey * tint, axis=-1).mean() > _MOST_COLOUR:
            return "not a chest radiograph: the image is in colour"
        return None


def _equalised(grey: NDArray[np.float32]) -> NDArray[np.float32]:
    """Spread the greys of the centre evenly over 0 to 1. The edges hold borders and labels, so they have no say."""
    margin = len(grey) // 10
    knots = np.quantile(grey[margin:-margin, margin:-margin], np.linspace(0.002, 0.998, _KNOTS))
    least_gap = max(knots[-1] - knots[0], 1) / 64  # or a flat background's noise would be blown up
    levels = np.append(0, np.minimum(1, np.diff(knots) / least_gap).cumsum())
    return np.interp(grey, knots, levels / max(levels[-1], 1)).astype(np.float32)


FindingReporterProcessor.register_for_auto_class()
