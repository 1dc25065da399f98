"""What each network is trained to do: its batches and its loss."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from corpus import Corpus, jittered
from damage import damaged, grafted
from nets import (
    CAPITALS,
    FLOW,
    LETTERS,
    NULL_CLASS,
    REACH,
    SIDE,
    SPREAD,
    Aligner,
    Decoder,
    Denoiser,
    Encoder,
    halfway,
    ink,
    pixel_centres,
)
from resnet import ResNet18


class Task(nn.Module, ABC):
    @abstractmethod
    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        """The loss of a fresh batch, and how well the result overlaps its target."""


def overlap(a: Tensor, b: Tensor) -> Tensor:
    a, b = a.flatten(1) > 0, b.flatten(1) > 0
    return ((a & b).sum(1) / (a | b).sum(1).clamp_min(1)).mean()


def at_times(chance: float, like: Tensor) -> Tensor:
    return torch.rand(len(like), device=like.device) < chance


class Style(Task):
    """FANnet: draw other characters in the style of a few letters. The product averages over all 52."""

    SEEN = 4

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(), Decoder()

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        fonts = corpus.fonts(corpus.characters(batch // 2))
        seen = corpus.glyphs(fonts[:, None], corpus.letters(fonts, self.SEEN))
        style = self.encoder(ink(seen.flatten(0, 1))).unflatten(0, (-1, self.SEEN)).mean(1)
        characters = torch.multinomial(corpus.weights[fonts], self.SEEN)
        wanted = ink(corpus.glyphs(fonts[:, None], characters).flatten(0, 1))
        drawn = self.decoder(characters.flatten(), style.repeat_interleave(self.SEEN, 0))
        return F.smooth_l1_loss(drawn, wanted), overlap(drawn, wanted)


class Align(Task):
    """Make two fonts' forms of a character meet half-way, along a smooth flow. Needs no labels."""

    grid: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.aligner = Aligner()
        self.register_buffer("grid", pixel_centres(SIDE), persistent=False)

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        characters = corpus.characters(batch)
        a, b = corpus.pairs(corpus.fonts(characters), characters)
        flow, loss = a.new_zeros(batch, 2, FLOW, FLOW), a.new_zeros(())
        for _ in range(3):
            flow = self.aligner(a, b, flow.detach())
            p, q = halfway(a, b, flow, self.grid)
            apart = F.mse_loss(p, q) / REACH**2 + 0.5 * F.mse_loss(torch.sigmoid(2 * p), torch.sigmoid(2 * q))
            loss = loss + apart + 3 * roughness(flow * 2 / SIDE)
        return loss, overlap(p, q)


def roughness(flow: Tensor) -> Tensor:
    slopes = [(flow.diff(dim=axis), axis) for axis in (2, 3)]
    return torch.stack([s.square().mean() + 2 * s.diff(dim=axis).square().mean() for s, axis in slopes]).sum()


class Denoise(Task):
    """Recover real glyphs from noise and damage, given their class and their font's style."""

    def __init__(self) -> None:
        super().__init__()
        self.denoiser = Denoiser()
        self.styles = torch.empty(0)

    @torch.no_grad()
    def prepare(self, corpus: Corpus, encoder: Encoder, aligner: Aligner) -> None:
        """Computes each font's style vector and each class's mean ink."""
        self.grafted = partial(grafted, aligner=aligner)
        styles, total = [], torch.zeros_like(self.denoiser.mean[:-1])
        for font, present in enumerate(corpus.present):
            inks = ink(corpus.glyphs(torch.tensor(font), torch.arange(NULL_CLASS)))
            styles.append(encoder(inks[:LETTERS][present[:LETTERS]]).mean(0))
            total += corpus.weights[font, :, None] * F.avg_pool2d(inks, 4).flatten(1)
        self.styles = torch.stack(styles)
        self.denoiser.mean[:-1] = total / corpus.weights.sum(0)[:, None].clamp_min(1e-9)

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        characters = corpus.characters(batch)
        fonts = corpus.fonts(characters)
        # Most noise levels are those that blending uses; the tail serves sampling from pure noise.
        sigma = (0.7 + 1.05 * torch.randn(batch, device=fonts.device)).exp().clamp(0.3, 40)
        level = sigma[:, None, None, None]
        # The lowest levels see no damage, or the last step would hedge and leave soft edges.
        is_damaged = at_times(0.65, fonts) & (sigma > 0.9)
        fields = jittered(corpus.glyphs(fonts, characters))
        start = torch.where(is_damaged[:, None, None, None], damaged(fields), fields)
        # A fixed number, since kernels are compiled for each size of batch.
        grafts = is_damaged.argsort(descending=True, stable=True)[: (batch + 3) // 4]
        fields[grafts], others = corpus.pairs(fonts[grafts], characters[grafts])
        start[grafts] = self.grafted(fields[grafts], others)
        start, clean = ink(start), ink(fields)
        unguided = at_times(0.08, fonts)
        classes = torch.where(unguided | at_times(0.05, fonts), NULL_CLASS, characters)
        # A little of another font's style, so that the vector is a guide and not a font's name.
        style = self.styles[fonts].lerp(self.styles[fonts.roll(1)], 0.25 * torch.rand_like(level[:, 0, 0]) ** 2)
        style = style * ~(unguided | at_times(0.1, fonts))[:, None]
        estimate = self.denoiser(start + level * torch.randn_like(clean), sigma, classes, style)
        weight = (level * level + SPREAD**2) / (level * SPREAD) ** 2
        return (weight * (estimate - clean).square()).mean(), overlap(estimate, clean)


class Recognise(Task):
    """Tell the capitals apart. What it calls overlap is its accuracy."""

    def __init__(self) -> None:
        super().__init__()
        self.recogniser = ResNet18()

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        capitals = torch.randint(CAPITALS, (batch,), device=corpus.fields.device)
        scores, _ = self.recogniser(ink(jittered(corpus.glyphs(corpus.fonts(capitals), capitals))))
        return F.cross_entropy(scores, capitals), (scores.argmax(1) == capitals).float().mean()


T = TypeVar("T", bound=Task)
TASKS: dict[str, type[Task]] = {"style": Style, "align": Align, "denoise": Denoise, "recognise": Recognise}


def load(task: T, checkpoint: Path) -> T:
    """The task with a checkpoint's averaged weights, ready for inference."""
    task.load_state_dict(torch.load(checkpoint, map_location="cpu")["average"])
    return task.eval()
