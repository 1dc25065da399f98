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

from nets import LETTERS, REACH, SIDE, warp_to

HELD_OUT = 25  # one family in this many is kept for validation
ORNATE_SHARE = 0.15  # how often a letter of many pieces is drawn, against a plain one
SIGN_SHARE = 0.35  # how often a figure or a sign is drawn, against a letter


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


class Corpus:
    """The training families, or with `validation` the held-out ones."""

    def __init__(self, folder: Path, device: torch.device, validation: bool = False) -> None:
        index, fields = read_fields(folder)
        self.fields = fields.to(device)
        self.present = torch.stack([font.flatten(1).amax(1) > 0 for font in self.fields])
        family = families(Path(index["folder"]), index["files"])
        styles = Counter(family)
        held = [len(styles) > HELD_OUT and zlib.crc32(name.encode()) % HELD_OUT == 0 for name in family]
        chosen = [out == validation or not any(held) for out in held]
        # A family of a hundred styles counts as three fonts or so, not as a hundred.
        weight = torch.tensor([use * styles[name] ** -0.75 for name, use in zip(family, chosen, strict=True)])
        ornate = torch.stack([busyness(font) for font in self.fields]) > 4.2
        self.weights = self.present * (weight.to(device) * torch.where(ornate, ORNATE_SHARE, 1.0))[:, None]
        self.weights[:, LETTERS:] *= SIGN_SHARE

    def characters(self, count: int) -> Tensor:
        return torch.multinomial(self.weights.sum(0), count, replacement=True)

    def fonts(self, characters: Tensor) -> Tensor:
        """For each character, a font that draws it."""
        return torch.multinomial(self.weights.T[characters], 1)[:, 0]

    def letters(self, fonts: Tensor, count: int) -> Tensor:
        """For each font, `count` of its letters."""
        return torch.multinomial(self.present[fonts, :LETTERS] + 1e-9, count)

    def glyphs(self, fonts: Tensor, characters: Tensor) -> Tensor:
        """Fields in pixels, with one channel."""
        return self.fields[fonts, characters].float().unsqueeze(-3) * (REACH / 127)

    def pairs(self, fonts: Tensor, characters: Tensor) -> tuple[Tensor, Tensor]:
        """Each glyph and another font's form of it, stretched toward each other as the product's frame does."""
        a, b = (self.glyphs(each, characters) for each in (fonts, self.fonts(characters)))
        size_a, size_b = extent(a), extent(b)
        least = torch.maximum(size_a, size_b) / torch.tensor([1.3, 1.69], device=a.device)
        size_a, size_b = torch.maximum(size_a, least), torch.maximum(size_b, least)
        mean = size_a + size_b
        mean = 52 * mean / mean.amax(1, keepdim=True)
        return resized(a, size_a / mean), resized(b, size_b / mean)


def extent(fields: Tensor) -> Tensor:
    """The width and height of the ink, in pixels."""
    near = fields[:, 0] > -0.5
    at = (torch.arange(SIDE, device=fields.device) - (SIDE - 1) / 2).abs()
    return torch.stack([2 * (near.any(axis) * at).amax(1) for axis in (1, 2)], 1).clamp_min(2)


def resized(fields: Tensor, shrink: Tensor) -> Tensor:
    return transformed(fields, F.pad(torch.diag_embed(shrink), (0, 1)))


def jittered(fields: Tensor) -> Tensor:
    """Slightly stretched and slanted, as a glyph is in a pair's frame."""
    spread = torch.tensor([[0.05, 0.03, 0.008], [0.0, 0.015, 0.008]], device=fields.device)
    noise = torch.randn(len(fields), 2, 3, device=fields.device).clamp(-2, 2)
    return transformed(fields, torch.eye(2, 3, device=fields.device) + spread * noise)


def transformed(fields: Tensor, matrices: Tensor) -> Tensor:
    return warp_to(fields, F.affine_grid(matrices, list(fields.shape), align_corners=False))
