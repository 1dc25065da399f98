"""The fields that `examples/fields.rs` wrote, drawn at random by family."""

from __future__ import annotations

import csv
import json
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from nets import KIN, LETTERS, REACH, REFERENCES, SIDE, pixel_centres, warp_to

HELD_OUT = 25  # one family in this many is kept for validation
ORNATE_SHARE = 0.15  # how often a letter of many pieces is drawn, against a plain one
SIGN_SHARE = 0.25  # how often a figure or a sign is drawn, against a letter
RARE_SHARE = 0.12  # the least that a character is drawn, against a letter, however few fonts have it
FILL = 52  # pixels that a glyph fills in a frame of its own
RIVALS = 5  # fonts among which a source is chosen
CAP_LINE, BASELINE = 9, 45  # pixels from the top of the canvas


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_fields(folder: Path) -> tuple[dict[str, Any], Tensor]:
    """The index, and the signed bytes of each font's field of each character."""
    index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    shape = (len(index["files"]), len(index["alphabet"]), SIDE, SIDE)
    return index, torch.from_numpy(np.memmap(folder / "fields.i8", np.int8, "c", shape=shape))


def families(folder: Path, files: list[str]) -> list[str]:
    """Each font's family: from `fonts.tsv` if the folder has one, else the name before a hyphen."""
    table = folder / "fonts.tsv"
    known = {row["file"]: row["family"] for row in read_table(table)} if table.exists() else {}
    return [known.get(name, Path(name).stem.split("-")[0]) for name in files]


def busyness(fields: Tensor) -> Tensor:
    """How many edges a row or a column through the letters crosses: hatching and outlines cross many."""
    ink = fields[:LETTERS] > 0
    crossings = (ink[:, 1:] != ink[:, :-1]).sum() + (ink[:, :, 1:] != ink[:, :, :-1]).sum()
    return crossings / (ink.any(1).sum() + ink.any(2).sum()).clamp_min(1)


def kinship(fields: Tensor) -> Tensor:
    """How like each letter each of a font's glyphs is where it lies on the canvas, as `src/draw/kin.rs` measures it."""
    cover = (fields.float() * (REACH / 127)).clamp(-1, 1) + 1
    coarse = F.normalize(F.avg_pool2d(cover, 4).flatten(1), dim=1)
    return (coarse @ coarse[:LETTERS].T).half()


class Corpus:
    """The training families, or with `validation` the held-out ones."""

    def __init__(self, folder: Path, device: torch.device, validation: bool = False) -> None:
        index, fields = read_fields(folder)
        self.fields = fields.to(device)
        self.references = torch.tensor([index["alphabet"].index(letter) for letter in REFERENCES], device=device)
        self.present = torch.stack([font.flatten(1).amax(1) > 0 for font in self.fields])
        self.kinship = torch.stack([kinship(font) for font in self.fields])
        family = families(Path(index["folder"]), index["files"])
        styles = Counter(family)
        numbers = {name: number for number, name in enumerate(styles)}
        self.family = torch.tensor([numbers[name] for name in family], device=device)
        held = [len(styles) > HELD_OUT and zlib.crc32(name.encode()) % HELD_OUT == 0 for name in family]
        chosen = [out == validation or not any(held) for out in held]
        # A family of a hundred styles counts as three fonts or so, not as a hundred.
        weight = torch.tensor([use * styles[name] ** -0.75 for name, use in zip(family, chosen, strict=True)])
        ornate = torch.stack([busyness(font) for font in self.fields]) > 4.2
        self.weights = self.present * (weight.to(device) * torch.where(ornate, ORNATE_SHARE, 1.0))[:, None]
        self.weights[:, LETTERS:] *= SIGN_SHARE
        totals = self.weights.sum(0)
        self.weights *= (RARE_SHARE * totals.max() / totals.clamp_min(1e-9)).clamp_min(1)

    def characters(self, count: int) -> Tensor:
        return torch.multinomial(self.weights.sum(0), count, replacement=True)

    def fonts(self, characters: Tensor) -> Tensor:
        """For each character, a font that draws it."""
        return torch.multinomial(self.weights.T[characters], 1)[:, 0]

    def likest(self, fonts: Tensor, characters: Tensor) -> Tensor:
        """For each glyph, a font of another family that builds it alike: the nearest of a few."""
        rivals = torch.multinomial(self.weights.T[characters], RIVALS, replacement=True)
        marks = signatures(self.glyphs(torch.cat([fonts[:, None], rivals], 1), characters[:, None]).flatten(0, 1))
        own, others = marks.unflatten(0, (len(fonts), -1)).split([1, RIVALS], 1)
        likeness = (own * others).sum(2) - 9 * (self.family[rivals] == self.family[fonts, None])
        return rivals.gather(1, likeness.argmax(1, keepdim=True))[:, 0]

    def kin(self, sources: Tensor, fonts: Tensor, characters: Tensor) -> Tensor:
        """For each glyph of a source, the other letters most like it, of those that a font with gaps might have."""
        likeness = self.kinship[sources, characters].float()
        lacks = torch.rand_like(likeness) < 0.6 * torch.rand_like(likeness[:, :1])
        lacks |= ~self.present[fonts, :LETTERS]
        itself = torch.arange(LETTERS, device=fonts.device) == characters[:, None]
        return (likeness - 2 * lacks - 4 * itself).topk(KIN).indices

    def glyphs(self, fonts: Tensor, characters: Tensor) -> Tensor:
        """Fields in pixels, with one channel."""
        return self.fields[fonts, characters].float().unsqueeze(-3) * (REACH / 127)

    def pairs(self, fonts: Tensor, characters: Tensor) -> tuple[Tensor, Tensor]:
        """Each glyph and another font's form of it, stretched toward each other as the product's frame does."""
        a, b = (self.glyphs(each, characters) for each in (fonts, self.fonts(characters)))
        (centre_a, size_a), (centre_b, size_b) = ink_box(a), ink_box(b)
        least = torch.maximum(size_a, size_b) / torch.tensor([1.3, 1.69], device=a.device)
        size_a, size_b = torch.maximum(size_a, least), torch.maximum(size_b, least)
        mean = size_a + size_b
        mean = FILL * mean / mean.amax(1, keepdim=True)
        return framed(a, centre_a, size_a / mean), framed(b, centre_b, size_b / mean)


def ink_box(fields: Tensor) -> tuple[Tensor, Tensor]:
    """The centre of the ink, from the middle of the field, and its width and height, in pixels."""
    at = torch.arange(SIDE, device=fields.device) - (SIDE - 1) / 2
    # A pixel near the edge says how far away that lies.
    reach = torch.stack([fields[:, 0].amax(1), fields[:, 0].amax(2)], 1)
    near = reach > -0.5
    low, high = torch.where(near, at - reach, SIDE / 2).amin(2), torch.where(near, at + reach, -SIDE / 2).amax(2)
    return (low + high) / 2, (high - low).clamp_min(2)


def framed(fields: Tensor, centre: Tensor, shrink: Tensor, side: int = SIDE) -> Tensor:
    """With `centre` in the middle, and each axis smaller by its factor."""
    moved = transformed(fields, torch.cat([torch.diag_embed(shrink), centre[:, :, None] * 2 / SIDE], 2), side)
    return (moved / shrink.mean(1)[:, None, None, None]).clamp(-REACH, REACH)


def boxed(fields: Tensor) -> Tensor:
    """Each glyph in the paper's frame, which its longer side nearly fills."""
    centre, size = ink_box(fields)
    return framed(fields, centre, (size.amax(1, keepdim=True) / FILL).expand(-1, 2))


def signatures(fields: Tensor) -> Tensor:
    """Unit vectors that are alike for glyphs of one construction, whatever their width and weight."""
    centre, size = ink_box(fields)
    small = F.avg_pool2d(framed(fields, centre, 1.1 * size.clamp_min(9) / SIDE, 24).clamp(-2, 2), 4, 2, 1).flatten(1)
    return F.normalize(small - small.mean(1, keepdim=True), dim=1)


def restyled(fonts: Tensor) -> Tensor:
    """Each font, whose glyphs are its channels, with another width, x-height, tails, weight and contrast."""
    width, waist, tails, heads, weight, bolder, contrast = torch.randn(7, len(fonts), 1, 1).to(fonts).clamp(-2, 2)
    x, y = pixel_centres(SIDE).to(fonts).unbind(3)
    height = (BASELINE - (y + 1) * SIDE / 2) / (BASELINE - CAP_LINE)
    y = y + 0.035 * waist * (torch.pi * height.clamp(0, 1)).sin()
    y = y + 0.12 * tails * height.clamp_max(0) + 0.12 * heads * (height - 1).clamp_min(0)
    moved = warp_to(fonts, torch.stack([x * (0.1 * width).exp(), y], 3))
    # Growing sideways thickens stems and leaves bars. Thinning would lose hairlines, so it is slight.
    sideways = torch.maximum(moved.roll(1, 3), moved.roll(-1, 3)).clamp_min_(moved)
    return moved.lerp_(sideways, 0.4 * contrast.clamp_min(0)[:, None]).add_(
        (0.15 * weight + 0.05 * bolder.abs())[:, None]
    )


def jittered(fields: Tensor) -> Tensor:
    """Slightly stretched and slanted, as a glyph is in a pair's frame."""
    spread = torch.tensor([[0.05, 0.03, 0.008], [0.0, 0.015, 0.008]], device=fields.device)
    noise = torch.randn(len(fields), 2, 3, device=fields.device).clamp(-2, 2)
    return transformed(fields, torch.eye(2, 3, device=fields.device) + spread * noise)


def transformed(fields: Tensor, matrices: Tensor, side: int = SIDE) -> Tensor:
    return warp_to(fields, F.affine_grid(matrices, [len(fields), 1, side, side], align_corners=False))
