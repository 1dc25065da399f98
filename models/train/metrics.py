"""The paper's measures, with confidence intervals."""

from __future__ import annotations

import torch
from torch import Tensor

from nets import SIDE

NEIGHBOURS = 3  # as Kynkäänniemi et al. chose
RESAMPLES = 2000
MARGIN = (SIDE - 52) // 2  # the blank pixels around a glyph's box


def within(points: Tensor, manifold: Tensor) -> Tensor:
    """Whether each point lies inside some manifold point's ball, which reaches to its third neighbour.

    The mean is precision for generated points among real ones, and recall for the reverse
    (Kynkäänniemi et al., 2019).
    """
    radii = torch.cdist(manifold, manifold).kthvalue(NEIGHBOURS + 1).values
    return (torch.cdist(points, manifold) <= radii).any(1).float()


def squared_error(a: Tensor, b: Tensor) -> Tensor:
    """For each pair of inks, on coverage from 0 to 1 and without the margin, which would flatter it."""
    a, b = ((ink[..., MARGIN:-MARGIN, MARGIN:-MARGIN] + 0.5).clamp(0, 1) for ink in (a, b))
    return (a - b).square().mean((-3, -2, -1))


def interval(values: Tensor, digits: int) -> str:
    """The mean and half of its 95% bootstrap interval. Whole rows are resampled, since a font's letters are alike."""
    rows = values.float().reshape(len(values), -1).mean(1)
    means = rows[torch.randint(len(rows), (RESAMPLES, len(rows)), generator=torch.Generator().manual_seed(0))].mean(1)
    return f"{rows.mean():.{digits}f} ± {(means.quantile(0.975) - means.quantile(0.025)) / 2:.{digits}f}"
