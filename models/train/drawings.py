"""Capitals as the product draws them: its sampler's images, and the fields of fonts."""

from __future__ import annotations

import shutil
import string
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from corpus import boxed, read_fields
from nets import CAPITALS, REACH, REFERENCES, ink, unseeing

RELEASE = Path(__file__).parents[2] / "target/release"
ALPHABET = string.ascii_uppercase


def write_fields(fonts: Path, fields: Path) -> Path:
    """Writes the fields of a folder of fonts, unless they are there."""
    if not (fields / "index.json").exists():
        subprocess.run([RELEASE / "examples/fields", fonts, fields], check=True, capture_output=True)
    return fields


def in_frame(fields: Tensor) -> Tensor:
    """Ink in the paper's frame. Fonts and drawings both pass through the canvas, so they are equally soft."""
    return ink(boxed(ink(fields)))


def references(fields: Path) -> dict[str, Tensor]:
    """What the encoder sees of each font, by its file name."""
    index, fonts = read_fields(fields)
    letters = [index["alphabet"].index(letter) for letter in REFERENCES]
    return {
        name: unseeing(ink(font[letters] * (REACH / 127))) for name, font in zip(index["files"], fonts, strict=True)
    }


def capitals(fields: Path) -> dict[str, Tensor]:
    """The ink of A to Z, by the font's file name."""
    index, fonts = read_fields(fields)
    return {
        name: in_frame(font[:CAPITALS, None] * (REACH / 127)) for name, font in zip(index["files"], fonts, strict=True)
    }


def blend(parents: Sequence[Path], options: Sequence[str | Path], folder: Path, letters: str = ALPHABET) -> Tensor:
    """The ink of the letters at each λ. The images and fonts stay in `folder`, and are not made again."""
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        outputs: list[str | Path] = ["--drawings", partial, "--output", partial / "{lambda}.ttf"]
        subprocess.run([RELEASE / "fontblend", *parents, "--chars", letters, "--quiet", *outputs, *options], check=True)
        partial.rename(folder)
    images = [np.asarray(Image.open(path)) for letter in letters for path in sorted(folder.rglob(f"{letter}_.png"))]
    return in_frame(1 - torch.from_numpy(np.stack(images))[:, None] / 127.5)


def finished(folder: Path) -> Tensor:
    """The ink of the capitals of the one font that `blend` wrote there."""
    [font] = capitals(write_fields(folder, folder / "fields")).values()
    return font


def save_sheet(rows: Sequence[Sequence[Tensor]], path: Path) -> None:
    """A picture of rows of runs of inks, with a gap between runs."""
    strips = [torch.cat([torch.cat([*run[:, 0], -torch.ones(run.shape[-2], 16)], 1) for run in row], 1) for row in rows]
    Image.fromarray(((1 - torch.cat(strips)) * 127.5).byte().numpy()).quantize(16).save(path, optimize=True)
