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
    KIN,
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
    unseeing,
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
    PUBLISHED = 6  # one font in so many is drawn as in the paper: with no source, in a style read from the glyph too

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.denoiser, self.decoder = Encoder(), Denoiser(), Decoder()

    def loss(self, corpus: Corpus, batch: int) -> tuple[Tensor, Tensor]:
        fonts = corpus.fonts(corpus.characters(batch // self.EACH))
        characters = torch.multinomial(corpus.weights[fonts], self.EACH)
        references = corpus.references.expand(len(fonts), -1)
        each, wanted = fonts.repeat_interleave(self.EACH), characters.flatten()
        sources = corpus.likest(each, wanted)
        kin = corpus.kin(sources, each, wanted)
        shown = torch.cat([references, characters, kin.reshape(len(fonts), -1)], 1)
        inks = ink(restyled(corpus.glyphs(fonts[:, None], shown)[:, :, 0]))
        letters, clean, own_kin = inks.split([len(REFERENCES), self.EACH, self.EACH * KIN], 1)
        clean = clean.reshape(-1, 1, SIDE, SIDE)
        published = len(fonts) // self.PUBLISHED
        style = self.styles(letters, (references[:, :, None] == characters[:, None]).any(2), clean, published)

        source, their_kin = ink(corpus.glyphs(sources, wanted)), ink(corpus.glyphs(sources[:, None], kin))
        pairs = torch.cat([their_kin, own_kin.reshape(their_kin.shape)], 2).flatten(1, 2)
        unguided = at_times(0.02, each)
        sourceless = unguided | (torch.arange(len(each), device=each.device) < published * self.EACH)
        classes = torch.where(unguided | (~sourceless & at_times(0.15, each)), NULL_CLASS, wanted)
        sigma = 0.6 * (20 / 0.6) ** torch.rand(len(each), device=each.device) ** 0.7
        sigma = torch.where(at_times(0.55, each), self.LOUDEST, sigma)
        # Kin matter where the letter is drawn anew, and the critic has none.
        kinless = sourceless | at_times(0.12, each) | (at_times(0.4, each) & (sigma < self.LOUDEST))
        evidence = self.denoiser.evidence(
            clean + sigma[:, None, None, None] * torch.randn_like(clean),
            sigma,
            classes,
            source.masked_fill(sourceless[:, None, None, None], -1),
            pairs.masked_fill(kinless[:, None, None, None], -1),
            style * ~(unguided | at_times(0.03, each))[:, None],
        )
        few = slice(published * self.EACH + 4)
        decoded = self.decoder.evidence(wanted[few], style[few].detach())
        blind = (sigma == self.LOUDEST) & ~kinless
        return mismatch(evidence, clean) + 0.25 * mismatch(decoded, clean[few]), overlap(evidence[blind], clean[blind])

    def styles(self, letters: Tensor, is_wanted: Tensor, clean: Tensor, published: int) -> Tensor:
        """A style for each glyph. Only those of the first `published` fonts see it, and some see few letters at all."""
        lacks = torch.rand_like(is_wanted, dtype=torch.float) < 0.5 * torch.rand_like(letters[:, :1, 0, 0]) ** 2
        letters = letters.masked_fill((lacks | is_wanted)[:, :, None, None], -1)
        count = published * self.EACH
        seeing = torch.cat([letters[:published].repeat_interleave(self.EACH, 0), clean[:count]], 1)
        styles = self.encoder(torch.cat([seeing, unseeing(letters[published:])]))
        return torch.cat([styles[:count], styles[count:].repeat_interleave(self.EACH, 0)])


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
