"""Reproduces the paper's evaluation: `python evaluate.py TRAINING_FONTS TEST_FONTS RUNS`.

It trains a ResNet-18 on the training fonts, has the product draw blends of the test fonts, prints
the tables and writes the pictures to `RUNS`. What `RUNS` already holds is not made again, so empty
`RUNS/blends` after the product or its models change. `docs/evaluation.md` describes the inputs.
"""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor, nn

import drawings
from corpus import families, read_fields, read_table
from export import export
from metrics import interval, squared_error, within
from nets import CAPITALS
from tasks import Draw, Recognise, load
from train import start_from

MODELS = Path(__file__).parents[1]
CATEGORIES = ("serif", "sans-serif", "handwriting", "display")
APPROACHES = ("condition", "noise", "image")
# The options of each row of the tables.
DRAWN = {
    **{method: ["--method", method] for method in (*APPROACHES, "fannet")},
    **{f"{method}, as published": ["--method", method, "--as-published"] for method in APPROACHES},
}
FINISHED = "condition, finished font"
SWEEP = 49

Pairs = Sequence[Sequence[str]]


def seeded(row: str, seed: int) -> list[str]:
    """A row's options. As published each pair has its own seed, as each of the paper's images has its own noise."""
    return DRAWN[row] + [f"--seed={seed}"] * ("--as-published" in DRAWN[row])


class Evaluation:
    """Inks have a row for each font or pair, and in it one image for each capital."""

    def __init__(self, fonts: Path, runs: Path) -> None:
        self.fonts, self.runs = fonts, runs
        fields = drawings.write_fields(fonts, runs / "test-fields")
        self.originals, self.references = drawings.capitals(fields), drawings.references(fields)
        self.recogniser = load(Recognise(), runs / "recognise.pt").recogniser

    def inks(self, names: Iterable[str]) -> Tensor:
        return torch.stack([self.originals[name] for name in names])

    def folder(self, row: str, pair: Sequence[str]) -> Path:
        return self.runs / "blends" / row / "+".join(Path(name).stem for name in pair)

    def blend(self, row: str, pair: Sequence[str], *options: str | Path, letters: str = drawings.ALPHABET) -> Tensor:
        return drawings.blend([self.fonts / name for name in pair], options, self.folder(row, pair), letters)

    def blends(self, pairs: Pairs) -> dict[str, Tensor]:
        """Each row's inks."""

        def rows(seed: int, pair: Sequence[str]) -> list[Tensor]:
            drawn = [self.blend(row, pair, *seeded(row, seed)) for row in DRAWN]
            return [drawings.finished(self.folder("condition", pair)), *drawn]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            columns = zip(*pool.map(rows, range(len(pairs)), pairs), strict=True)
        return {row: torch.stack(inks) for row, inks in zip((FINISHED, *DRAWN), columns, strict=True)}

    def read(self, inks: Tensor) -> tuple[Tensor, Tensor]:
        """100 for each image that is read rightly, and all the images' features."""
        scores, features = (torch.stack(part) for part in zip(*map(self.recogniser, inks), strict=True))
        return 100 * (scores.argmax(2) == torch.arange(CAPITALS)), features.flatten(0, 1)

    def readability(self, pairs: Pairs) -> None:
        blends, firsts = self.blends(pairs), self.inks(a for a, _ in pairs)
        right, real = self.read(firsts)
        parents = (right + self.read(self.inks(b for _, b in pairs))[0]) / 2
        rows = [["originals", interval(parents, 1), "", "", ""]]
        for row, inks in blends.items():
            right, made = self.read(inks)
            shares = [interval(within(*sets).view_as(right), 2) for sets in ((made, real), (real, made))]
            rows.append([row, interval(right, 1), interval(right - parents, 1), *shares])
        print_table(f"Table 1, {len(pairs)} random pairs", ["Accuracy, %", "Gain", "Precision", "Recall"], rows)
        shown = [firsts, *blends.values(), self.inks(b for _, b in pairs)]
        letters = [drawings.ALPHABET.index(letter) for letter in "AGR"]
        drawings.save_sheet([inks[:6, letters].unbind() for inks in shown], self.runs / "methods.png")

    def categories(self, pairs: dict[str, Pairs]) -> None:
        columns = [{"originals": self.inks(a for a, _ in own)} | self.blends(own) for own in pairs.values()]
        rows = [[row, *(interval(self.read(inks[row])[0], 1) for inks in columns)] for row in columns[0]]
        print_table("Table 2, accuracy in %", [f"{name}, {len(own)} pairs" for name, own in pairs.items()], rows)

    def weights(self, triples: list[dict[str, str]]) -> None:
        mediums = self.inks(triple["medium"] for triple in triples)
        rows = {"the Bold itself": self.inks(triple["bold"] for triple in triples)}
        rows |= self.blends([(triple["light"], triple["bold"]) for triple in triples])
        errors = [[row, interval(squared_error(inks, mediums), 4)] for row, inks in rows.items()]
        print_table(f"Table 3, {len(triples)} families", ["MSE against the Medium"], errors)

    def sweep(self, pair: Sequence[str]) -> None:
        shares = [f"--lambda={step / (SWEEP - 1):.4f}" for step in range(SWEEP)]
        rows = ("condition", "condition, as published", "noise, as published")
        sweeps = [self.blend(f"sweep, {row}", pair, *DRAWN[row], *shares, letters="A") for row in rows]
        lines = [[inks[at : at + 7] for inks in sweeps] for at in range(0, SWEEP, 7)]
        drawings.save_sheet(lines, self.runs / "figure-9.png")

    def style_swap(self, pairs: Pairs) -> None:
        """Blends each pair again with the style vector of a third font, by way of an encoder that always gives it."""
        encoder = start_from(Draw(), MODELS).encoder.eval()
        donors = [a for a, _ in (*pairs[len(pairs) // 2 :], *pairs[: len(pairs) // 2])]
        for donor in donors:
            letters = self.references[donor][None]
            export(Constant(encoder(letters)[0]), {"letters": letters}, self.runs / "donors" / donor / "encoder.onnx")
        rows, shown = [], [self.inks(donors)]
        for row in ("condition", "condition, as published"):
            swapped = [
                self.blend(f"swapped, {row}", pair, *seeded(row, seed), "--models", self.runs / "donors" / donor)
                for seed, (pair, donor) in enumerate(zip(pairs, donors, strict=True))
            ]
            both = [self.blends(pairs)[row], torch.stack(swapped)]
            errors = [squared_error(inks, shown[0]) for inks in both]
            rows.append([row, interval(100 * (errors[1] < errors[0]), 0), *(interval(error, 4) for error in errors)])
            shown += both
        columns = ["Letters nearer to it, %", "MSE against it, before", "After"]
        print_table(f"A third font's style vector, {len(pairs)} pairs", columns, rows)
        drawings.save_sheet([inks[:6, 4:7].unbind() for inks in shown], self.runs / "style-swap.png")


class Constant(nn.Module):
    def __init__(self, style: Tensor) -> None:
        super().__init__()
        self.style = nn.Parameter(style)

    def forward(self, letters: Tensor) -> Tensor:
        return 0 * letters[:, 0, 0, :1] + self.style


def print_table(title: str, columns: list[str], rows: list[list[str]]) -> None:
    lines = [[title, *columns], ["---"] * (len(columns) + 1), *rows]
    print(*(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def ring(fonts: list[dict[str, str]], most: int) -> Pairs:
    """One font each from up to `most` families, each paired with the next."""
    shuffled = random.Random(0).sample(fonts, len(fonts))
    by_family = {font["family"]: font["file"] for font in shuffled}
    files = [by_family[family] for family in random.Random(0).sample(sorted(by_family), min(most, len(by_family)))]
    return list(zip(files, files[1:] + files[:1], strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training_fonts", type=Path)
    parser.add_argument("test_fonts", type=Path)
    parser.add_argument("runs", type=Path)
    parser.add_argument("--minutes", default="25", help="of training for the ResNet-18")
    parser.add_argument(
        "--pairs", type=int, default=64, help="the most random pairs; a quarter as many of each category"
    )
    options = parser.parse_args()
    fonts, runs, few = read_table(options.test_fonts / "fonts.tsv"), options.runs, max(2, options.pairs // 4)
    fields = drawings.write_fields(options.training_fonts, runs / "fields")
    trained = families(options.training_fonts, read_fields(fields)[0]["files"])
    if shared := sorted({font["family"] for font in fonts}.intersection(trained)):
        sys.exit(f"these families are both training and test fonts: {', '.join(shared)}")
    training: list[str | Path] = ["recognise", fields, runs, "--minutes", options.minutes, "--rate", "1.5e-3"]
    subprocess.run([sys.executable, MODELS / "train/train.py", *training], stdout=sys.stderr, check=True)

    torch.set_grad_enabled(False)
    evaluation = Evaluation(options.test_fonts, runs)
    whole = {name for name, inks in evaluation.originals.items() if inks.flatten(1).amax(1).min() > -1}
    fonts = [font for font in fonts if font["file"] in whole]
    kinds = {kind: ring([font for font in fonts if font["category"] == kind], few) for kind in CATEGORIES}
    pairs = ring(fonts, options.pairs)
    evaluation.readability(pairs)
    evaluation.categories({kind: own for kind, own in kinds.items() if len(own) > 1})
    evaluation.weights(read_table(options.test_fonts / "triples.tsv"))
    evaluation.style_swap(pairs[:few])
    evaluation.sweep([(kinds[kind] or pairs)[0][0] for kind in CATEGORIES[:2]])


if __name__ == "__main__":
    main()
