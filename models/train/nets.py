"""The four networks. Fields are in pixels; `models/README.md` describes the exported interfaces."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

SIDE = 64
REACH = 8.0  # pixels at which a field is clamped
CAPITALS, LETTERS = 26, 52  # the first so many classes
NULL_CLASS = 109  # one past the product's alphabet
STYLE = 512
FLOW = 16
SPREAD = 0.75  # the deviation of a glyph's ink from the mean of its class
EMBEDDING = 128


def ink(field: Tensor) -> Tensor:
    return field.clamp(-1, 1)


def conv(inputs: int, outputs: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, stride, 1)


def stack(*channels: int, stride: int = 1) -> nn.Sequential:
    """Convolutions with activations, of which the first has the stride."""
    layers: list[nn.Module] = []
    for inputs, outputs in zip(channels, channels[1:], strict=False):
        layers += [conv(inputs, outputs, 1 if layers else stride), nn.SiLU()]
    return nn.Sequential(*layers)


def doubled(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2.0, mode="nearest")


def warp_to(field: Tensor, grid: Tensor) -> Tensor:
    # Padding is zero, so shift the field until zero means far outside.
    return F.grid_sample(field + REACH, grid, align_corners=False) - REACH


def packed(x: Tensor) -> Tensor:
    return x.contiguous(memory_format=torch.channels_last)


def has_bfloat16(x: Tensor) -> bool:
    """Emulated, it is many times slower than float32."""
    return x.is_cuda or torch.cpu._is_avx512_bf16_supported()


def low_precision(module: nn.Module, x: Tensor) -> torch.autocast:
    """Layers train in bfloat16 where the processor has it; positions and noise levels stay in float32."""
    return torch.autocast(x.device.type, torch.bfloat16, enabled=module.training and has_bfloat16(x))


class Block(nn.Module):
    """A residual block whose middle is scaled and shifted by an embedding."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = conv(channels, channels), conv(channels, channels)
        self.scale, self.shift = nn.Linear(EMBEDDING, channels), nn.Linear(EMBEDDING, channels)
        self.second.weight.data *= 0.3
        self.scale.weight.data *= 0.1
        nn.init.ones_(self.scale.bias)

    def forward(self, x: Tensor, embedding: Tensor) -> Tensor:
        scale, shift = self.scale(embedding)[:, :, None, None], self.shift(embedding)[:, :, None, None]
        return x + self.second(F.relu(self.first(F.relu(x)) * scale + shift))


class Encoder(nn.Module):
    """FANnet's encoder: the style vector of one glyph's ink."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(1, 24, 6, 4, 1), nn.SiLU(), stack(24, 48, 48, stride=2), stack(48, 64, 64, stride=2)
        )
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(64 * 16, 64), nn.SiLU(), nn.Linear(64, STYLE))

    def forward(self, x: Tensor) -> Tensor:
        with low_precision(self, x):
            style = self.head(self.body(packed(x)))
        return F.layer_norm(style.float(), (STYLE,))


class Decoder(nn.Module):
    """FANnet's decoder: the ink of a class in a style."""

    def __init__(self) -> None:
        super().__init__()
        self.classes = nn.Embedding(NULL_CLASS + 1, EMBEDDING)
        self.style = nn.Sequential(nn.Linear(STYLE, 64), nn.Linear(64, EMBEDDING))
        self.mixer = nn.Linear(EMBEDDING, EMBEDDING)
        self.seed = nn.Linear(EMBEDDING, 40 * 16)
        self.blocks = nn.ModuleList([Block(40), Block(40), Block(32)])
        self.narrow, self.out = nn.Conv2d(40, 32, 1), conv(32, 16)

    def forward(self, classes: Tensor, style: Tensor) -> Tensor:
        with low_precision(self, style):
            e = F.silu(self.mixer(F.silu(self.classes(classes) + self.style(style))))
            x = self.blocks[0](packed(self.seed(e).reshape(-1, 40, 4, 4)), e)
            x = self.blocks[1](doubled(x), e)
            x = self.out(F.relu(self.blocks[2](doubled(self.narrow(x)), e)))
        return torch.tanh(F.pixel_shuffle(x.float(), 4))


class Aligner(nn.Module):
    """One round of refining the flow `u`, in pixels, so that a(x + u) comes nearer to b(x - u)."""

    grid: Tensor

    def __init__(self) -> None:
        super().__init__()
        # The fields are compared at half resolution, which the flow's own is half of again.
        self.register_buffer("grid", pixel_centres(SIDE // 2), persistent=False)
        self.stem = nn.Conv2d(4, 32, 4, 2, 1)
        self.prior = conv(2, 32)
        self.fine, self.middle = stack(32, 32), stack(32, 64, 64, stride=2)
        self.coarse = stack(64, 96, 96, 64, stride=2)
        self.rise, self.merge, self.out = stack(64, 64, 32), stack(32, 32), conv(32, 2)
        nn.init.zeros_(self.out.weight)

    def forward(self, a: Tensor, b: Tensor, flow: Tensor) -> Tensor:
        fields = torch.cat(halfway(F.avg_pool2d(a, 2), F.avg_pool2d(b, 2), flow, self.grid), 1)
        x = torch.cat([fields / REACH, ink(fields / 2)], 1)
        with low_precision(self, x):
            fine = self.fine(F.silu(self.stem(packed(x)) + self.prior(packed(flow / REACH))))
            middle = self.middle(fine)
            step = self.out(self.merge(fine + doubled(self.rise(middle + doubled(self.coarse(middle))))))
        return flow + 6 * step.float()


def pixel_centres(side: int) -> Tensor:
    return F.affine_grid(torch.eye(2, 3)[None], [1, 1, side, side], align_corners=False)


def halfway(a: Tensor, b: Tensor, flow: Tensor, grid: Tensor) -> tuple[Tensor, Tensor]:
    """Both fields, moved along the flow to where they meet."""
    dense = F.interpolate(flow, scale_factor=float(int(grid.shape[1]) // FLOW), mode="bilinear", align_corners=False)
    shift = dense.permute(0, 2, 3, 1) * (2 / SIDE)
    return warp_to(a, grid + shift), warp_to(b, grid - shift)


class Denoiser(nn.Module):
    """Estimates clean ink from ink plus noise of deviation sigma.

    A style vector of zeros is the null style.
    """

    mean: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(NULL_CLASS + 1, SIDE // 4 * SIDE // 4))
        self.classes = nn.Embedding(NULL_CLASS + 1, EMBEDDING)
        self.level = nn.Sequential(nn.Linear(1, 32), nn.SiLU(), nn.Linear(32, EMBEDDING))
        self.style = nn.Sequential(nn.Linear(STYLE, 64, bias=False), nn.Linear(64, EMBEDDING))
        self.mixer = nn.Linear(EMBEDDING, EMBEDDING)
        self.stem, self.out = nn.Conv2d(1, 16, 4, 2, 1), conv(16, 4)
        self.layout = conv(1, 64)
        widths = (16, 64, 96, 80)
        self.downs = nn.ModuleList(conv(a, b, 2) for a, b in zip(widths, widths[1:], strict=False))
        self.ups = nn.ModuleList([nn.Conv2d(64, 4 * 16, 1), nn.Conv2d(96, 64, 1), nn.Conv2d(80, 96, 1)])
        self.descent = nn.ModuleList(map(Block, widths[1:]))
        self.ascent = nn.ModuleList(map(Block, widths[:-1]))
        self.out.weight.data *= 0.1

    def forward(self, x: Tensor, sigma: Tensor, classes: Tensor, style: Tensor) -> Tensor:
        level = sigma.reshape(-1, 1, 1, 1)
        deviation = (level * level + SPREAD**2).sqrt()
        layout = F.embedding(classes, self.mean).reshape(-1, 1, SIDE // 4, SIDE // 4)
        centred = (x + 0.5) / deviation  # most of a field is paper
        with low_precision(self, x):
            e = self.classes(classes) + self.level(sigma.log().reshape(-1, 1)) + self.style(style)
            e = F.silu(self.mixer(F.silu(e)))
            skips = [self.stem(packed(centred))]
            for depth, (down, block) in enumerate(zip(self.downs, self.descent, strict=True)):
                y = down(skips[-1])
                skips.append(block(y + self.layout(packed(layout)) if depth == 0 else y, e))
            y = skips.pop()
            for depth in (2, 1, 0):
                y = self.ups[depth](y)
                y = self.ascent[depth](skips[depth] + (doubled(y) if depth else F.pixel_shuffle(y, 2)), e)
            y = self.out(y)
        # Ink is 1 or -1 nearly everywhere, and the best estimate of such a value is the tanh of its evidence.
        return torch.tanh(x / (level * level + 1) + 2 * F.pixel_shuffle(y.float(), 2))
