"""What each network is trained to do: its batches and its loss."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from corpus import Corpus, boxed, jittered, restyled
from nets import (
    CAPITALS,
    FLOW,
    NULL_CLASS,
    REACH,
    REFERENCES,
    SIDE,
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


class Draw(Task):
    """Recover a real glyph from noise, given its class, its font's other letters and another font's form of it.

    FANnet's decoder learns beside it, from the same style vectors.
    """

    EACH = 2  # glyphs drawn for each font whose style is read
    LOUDEST = 40.0  # noise that hides the glyph

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.denoiser, self.decoder = Encoder(), Denoiser(), Decoder()

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        fonts = corpus.fonts(corpus.characters(batch // self.EACH))
        characters = torch.multinomial(corpus.weights[fonts], self.EACH)
        references = corpus.references.expand(len(fonts), -1)
        fields = restyled(corpus.glyphs(fonts[:, None], torch.cat([references, characters], 1))[:, :, 0])
        letters, clean = ink(fields).split([len(REFERENCES), self.EACH], 1)
        # The style never sees the glyphs to be drawn, and now and then it sees few letters at all.
        lacks = torch.rand_like(references, dtype=torch.float) < 0.5 * torch.rand_like(letters[:, :1, 0, 0]) ** 2
        lacks |= (references[:, :, None] == characters[:, None]).any(2)
        style = self.encoder(letters.masked_fill(lacks[:, :, None, None], -1)).repeat_interleave(self.EACH, 0)
        fonts, characters = fonts.repeat_interleave(self.EACH), characters.flatten()
        clean = clean.reshape(-1, 1, SIDE, SIDE)

        source = ink(corpus.glyphs(corpus.likest(fonts, characters), characters))
        unguided = at_times(0.02, fonts)
        sourceless = unguided | at_times(0.14, fonts)
        classes = torch.where(unguided | (~sourceless & at_times(0.2, fonts)), NULL_CLASS, characters)
        sigma = 0.6 * (20 / 0.6) ** torch.rand(len(fonts), device=fonts.device) ** 0.7
        sigma = torch.where(at_times(0.45, fonts), self.LOUDEST, sigma)
        evidence = self.denoiser.evidence(
            clean + sigma[:, None, None, None] * torch.randn_like(clean),
            sigma,
            classes,
            source.masked_fill(sourceless[:, None, None, None], -1),
            style * ~(unguided | at_times(0.03, fonts))[:, None],
        )
        few = slice(None, None, 4)
        decoded = self.decoder.evidence(characters[few], style[few].detach())
        blind = (sigma == self.LOUDEST) & ~sourceless
        return mismatch(evidence, clean) + 0.25 * mismatch(decoded, clean[few]), overlap(evidence[blind], clean[blind])


def mismatch(evidence: Tensor, clean: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(2 * evidence, (clean + 1) / 2)


class Recognise(Task):
    """Tell the capitals apart. What it calls overlap is its accuracy."""

    def __init__(self) -> None:
        super().__init__()
        self.recogniser = ResNet18()

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        capitals = torch.randint(CAPITALS, (batch,), device=corpus.fields.device)
        scores, _ = self.recogniser(ink(jittered(boxed(corpus.glyphs(corpus.fonts(capitals), capitals)))))
        return F.cross_entropy(scores, capitals), (scores.argmax(1) == capitals).float().mean()


T = TypeVar("T", bound=Task)
TASKS: dict[str, type[Task]] = {"draw": Draw, "align": Align, "recognise": Recognise}


def load(task: T, checkpoint: Path) -> T:
    """The task with a checkpoint's averaged weights, ready for inference."""
    task.load_state_dict(torch.load(checkpoint, map_location="cpu")["average"])
    return task.eval()
