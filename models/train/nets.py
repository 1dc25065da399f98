"""The four networks. Fields are in pixels; `models/README.md` describes the exported interfaces."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

SIDE = 64
REACH = 8.0  # pixels at which a field is clamped
CAPITALS, LETTERS = 26, 52  # the first so many classes
NULL_CLASS = 185  # one past the product's alphabet
REFERENCES = "HOEASnopvhas"  # the letters that show a font's style
KIN = 2  # letters like the one to be drawn, which the denoiser sees in both fonts
STYLE = 128
FLOW = 16
PAPER = -0.7  # the mean ink of a field


def ink(field: Tensor) -> Tensor:
    return field.clamp(-1, 1)


def unseeing(letters: Tensor) -> Tensor:
    """What the encoder sees of a font as a whole: its references, and a blank for the glyph in question."""
    return F.pad(letters, (0, 0, 0, 0, 0, 1), value=-1)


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
    """A residual block whose middle is scaled and shifted by an embedding.

    It has one 3×3 layer and a wide middle, since the built-in engine pays as much to pack a 3×3 layer's input as to
    multiply it by few filters.
    """

    def __init__(self, channels: int, middle: int) -> None:
        super().__init__()
        self.first, self.second = conv(channels, middle), nn.Conv2d(middle, channels, 1)
        self.scale, self.shift = nn.Linear(STYLE, middle), nn.Linear(STYLE, middle)
        self.second.weight.data *= 0.5
        self.scale.weight.data *= 0.1
        nn.init.ones_(self.scale.bias)

    def forward(self, x: Tensor, embedding: Tensor) -> Tensor:
        scale, shift = self.scale(embedding)[:, :, None, None], self.shift(embedding)[:, :, None, None]
        return x + self.second(F.relu(self.first(x) * scale + shift))


class Encoder(nn.Module):
    """A font's style, from the ink of its `REFERENCES`, and last of the glyph in question. Any may be blank."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(len(REFERENCES) + 1, 48, 4, 4), nn.SiLU(), stack(48, 64, 64, stride=2), stack(64, 64, stride=2)
        )
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(64 * 16, 128), nn.SiLU(), nn.Linear(128, STYLE))

    def forward(self, letters: Tensor) -> Tensor:
        with low_precision(self, letters):
            return self.head(self.body(packed(letters + 1))).float()


class Decoder(nn.Module):
    """FANnet's decoder: the ink of a class in a style."""

    def __init__(self) -> None:
        super().__init__()
        self.classes = nn.Embedding(NULL_CLASS + 1, STYLE)
        self.style, self.mixer = nn.Linear(STYLE, STYLE), nn.Linear(STYLE, STYLE)
        self.seed = nn.Linear(STYLE, 32 * 16)
        self.blocks = nn.ModuleList([Block(32, 64), Block(32, 64), Block(32, 32)])
        self.out = conv(32, 16)

    def forward(self, classes: Tensor, style: Tensor) -> Tensor:
        return torch.tanh(self.evidence(classes, style))

    def evidence(self, classes: Tensor, style: Tensor) -> Tensor:
        with low_precision(self, style):
            e = F.silu(self.mixer(F.silu(self.classes(classes) + self.style(style))))
            x = self.blocks[0](packed(self.seed(e).reshape(-1, 32, 4, 4)), e)
            x = self.out(self.blocks[2](doubled(self.blocks[1](doubled(x), e)), e))
        return F.pixel_shuffle(x.float(), 4) - 1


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

    The source is the same character in another font, which tells the construction. Its kin are the letters most like
    it there, each followed by that letter in the style wanted. A blank is none, and a style of zeros is the null style.
    No layer works above 16×16, where channels are too few for either engine to be quick.
    """

    WIDTHS = (48, 80, 128)

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = self.WIDTHS
        self.classes = nn.Embedding(NULL_CLASS + 1, STYLE)
        self.classes.weight.data *= 0.3
        self.level = nn.Sequential(nn.Linear(1, 32), nn.SiLU(), nn.Linear(32, STYLE))
        self.mixer = nn.Linear(STYLE, STYLE)
        # A font's heights and a letter's stems lie along rows and columns, which convolutions cannot count.
        self.rows, self.columns = nn.Linear(STYLE, 16 * 16), nn.Linear(STYLE, 16 * 16)
        self.guides = nn.Conv2d(16, fine, 1)
        self.stem, self.out = nn.Conv2d(2 + 2 * KIN, fine, 6, 4, 1), conv(fine, 16)
        self.compare = Block(fine, 48)
        self.downs = nn.ModuleList([nn.Conv2d(fine, middle, 2, 2), nn.Conv2d(middle, coarse, 2, 2)])
        self.ups = nn.ModuleList([nn.Conv2d(middle, 4 * fine, 1), nn.Conv2d(coarse, 4 * middle, 1)])
        self.descent = nn.ModuleList([Block(fine, 48), Block(middle, 96), Block(coarse, 128)])
        self.ascent = nn.ModuleList([Block(fine, 80), Block(middle, 112), Block(coarse, 128)])
        self.again = nn.ModuleList([Block(fine, 48), Block(middle, 96)])
        self.out.weight.data *= 0.1

    def forward(self, x: Tensor, sigma: Tensor, classes: Tensor, source: Tensor, kin: Tensor, style: Tensor) -> Tensor:
        # Ink is 1 or -1 nearly everywhere, and the best estimate of such a value is the tanh of its evidence.
        return torch.tanh(self.evidence(x, sigma, classes, source, kin, style))

    def evidence(self, x: Tensor, sigma: Tensor, classes: Tensor, source: Tensor, kin: Tensor, style: Tensor) -> Tensor:
        variance = (sigma * sigma).reshape(-1, 1, 1, 1)
        images = torch.cat([(x - PAPER) / (variance + 0.4).sqrt(), source + 1, kin + 1], 1)
        with low_precision(self, x):
            e = F.silu(self.mixer(F.silu(self.classes(classes) + self.level(sigma.log().reshape(-1, 1)) + style)))
            lines = self.rows(e).reshape(-1, 16, 16, 1) + self.columns(e).reshape(-1, 16, 1, 16)
            skips = [self.descent[0](self.compare(self.stem(packed(images)) + self.guides(packed(lines)), e), e)]
            for depth in (0, 1):
                skips.append(self.descent[depth + 1](self.downs[depth](skips[-1]), e))
            y = self.ascent[2](skips[2], e)
            for depth in (1, 0):
                y = skips[depth] + F.pixel_shuffle(self.ups[depth](y), 2)
                y = self.again[depth](self.ascent[depth](y, e), e)
            y = self.out(y)
        return x / (variance + 1) + 2 * F.pixel_shuffle(y.float(), 4) - 1
