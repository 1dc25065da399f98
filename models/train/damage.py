"""Glyphs with the faults that a rough in-between has, for the denoiser to mend."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from nets import FLOW, SIDE, Aligner, halfway, pixel_centres

MISALIGNMENT = 3.0  # pixels
SWELLING = 0.9  # as a share of half the thickest stroke
WOBBLE = 0.25  # pixels
GRAFT = 0.55  # the most of another font's glyph


def smooth(like: Tensor, channels: int, cells: int, side: int) -> Tensor:
    noise = torch.randn(len(like), channels, cells, cells, device=like.device)
    return F.interpolate(noise, size=side, mode="bicubic")


def places(like: Tensor, side: int) -> Tensor:
    return (smooth(like, 1, 5, side) - 0.2).clamp(0, 1)


def damaged(fields: Tensor) -> Tensor:
    """The fields with pinched, broken, swollen and lumpy strokes in places."""
    # A sketch's own fault: two forms that did not quite meet, cross-faded. The glyph is their true middle.
    flow = MISALIGNMENT * smooth(fields, 2, 5, FLOW) * places(fields, FLOW)
    a, b = halfway(fields, fields, flow, pixel_centres(SIDE).to(fields.device))
    stroke = fields.amax((2, 3), keepdim=True).clamp(1.5, 4)
    swelling = SWELLING * stroke * smooth(fields, 1, 9, SIDE) * places(fields, SIDE)
    return (a + b) / 2 + swelling + WOBBLE * smooth(fields, 1, 16, SIDE) * places(fields, SIDE)


@torch.no_grad()
def grafted(fields: Tensor, others: Tensor, aligner: Aligner) -> Tensor:
    """The fields, blended in places with another font's, which leaves stubs of limbs and halves of spurs."""
    flow = fields.new_zeros(len(fields), 2, FLOW, FLOW)
    for _ in range(2):
        flow = aligner(fields, others, flow)
    _, carried = halfway(fields, others, 2 * flow, pixel_centres(SIDE).to(fields.device))
    return fields.lerp(carried, GRAFT * (2 * places(fields, SIDE)).clamp_max(1))
