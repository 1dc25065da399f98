"""Glyphs with the faults that a rough in-between has, for the denoiser to mend."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from nets import FLOW, SIDE, halfway, pixel_centres

MISALIGNMENT = 3.0  # pixels
SWELLING = 0.9  # as a share of half the thickest stroke
WOBBLE = 0.25  # pixels


def damaged(fields: Tensor) -> Tensor:
    """The fields with pinched, broken, swollen and lumpy strokes in places."""

    def smooth(channels: int, cells: int, side: int) -> Tensor:
        noise = torch.randn(len(fields), channels, cells, cells, device=fields.device)
        return F.interpolate(noise, size=side, mode="bicubic")

    def places(side: int) -> Tensor:
        return (smooth(1, 5, side) - 0.2).clamp(0, 1)

    # A sketch's own fault: two forms that did not quite meet, cross-faded. The glyph is their true middle.
    flow = MISALIGNMENT * smooth(2, 5, FLOW) * places(FLOW)
    a, b = halfway(fields, fields, flow, pixel_centres(SIDE).to(fields.device))
    stroke = fields.amax((2, 3), keepdim=True).clamp(1.5, 4)
    swelling = SWELLING * stroke * smooth(1, 9, SIDE) * places(SIDE)
    return (a + b) / 2 + swelling + WOBBLE * smooth(1, 16, SIDE) * places(SIDE)
