"""ResNet-18 (He et al., 2016), which reads capitals in the evaluation. It is no part of the product."""

from __future__ import annotations

import torch.nn.functional as F
from torch import Tensor, nn

from nets import CAPITALS, low_precision, packed

WIDTHS = (64, 64, 64, 128, 128, 256, 256, 512, 512)


def normalised(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs))


class BasicBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.body = nn.Sequential(normalised(inputs, outputs, 3, stride), nn.ReLU(), normalised(outputs, outputs, 3))
        self.shortcut = nn.Identity() if stride == 1 else normalised(inputs, outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.body(x) + self.shortcut(x))


class ResNet18(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        stem = [normalised(1, WIDTHS[0], 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)]
        self.body = nn.Sequential(*stem, *map(BasicBlock, WIDTHS, WIDTHS[1:]))
        self.head = nn.Linear(WIDTHS[-1], CAPITALS)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """Each image's scores for A to Z, and the features that they come from."""
        with low_precision(self, ink):
            features = self.body(packed(ink)).mean((2, 3)).float()
        return self.head(features), features
