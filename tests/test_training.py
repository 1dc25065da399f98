"""The training and evaluation scripts, briefly and on the sample fonts."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import BLACK, FONTS, GARALDE, LETTERS, MONO, PROGRAM, ROOT, SANS, SERIF, blend, overlap

PYTHON = os.environ.get("TRAINING_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="TRAINING_PYTHON names no Python with PyTorch")


def script(name, *arguments):
    return subprocess.check_output([PYTHON, "-B", ROOT / "models/train" / name, *map(str, arguments)], text=True)


def test_training_goes_on_from_the_shipped_models_and_resumes_and_exports():
    subprocess.run([PROGRAM.parent / "examples/fields", FONTS, "fields"], check=True)
    gently = ("--minutes", 1, "--stop-after", 0, "--batch", 4, "--rate", 1e-6)
    for task in ("draw", "align"):
        assert "from step 0" in script("train.py", task, "fields", "runs", *gently, "--start-from", ROOT / "models")
    assert "from step 1" in script("train.py", "draw", "fields", "runs", *gently)
    script("export.py", "runs", "models")
    pair = (SANS, SERIF, "--chars", "R", "--outlines", "traced")
    assert overlap(blend(*pair, "--models", "models").ink("R"), blend(*pair, out="embedded.ttf").ink("R")) > 0.97


def test_the_evaluation_tells_the_default_from_the_published_sampler():
    for folder, fonts in {"training": [MONO], "test": [SANS, BLACK, SERIF, GARALDE]}.items():
        os.mkdir(folder)
        for font in fonts:
            shutil.copy(font, folder)
    rows = [(SANS.name, "Lato", "sans-serif"), (SERIF.name, "Vollkorn", "serif"), (GARALDE.name, "Garamond", "serif")]
    Path("test/fonts.tsv").write_text("\n".join(map("\t".join, [("file", "family", "category"), *rows])))
    blend(SANS, BLACK, "--method", "geometric", "--chars", LETTERS, out="test/Medium.ttf")
    Path("test/triples.tsv").write_text(f"light\tmedium\tbold\n{SANS.name}\tMedium.ttf\t{BLACK.name}\n")
    tables = script("evaluate.py", "training", "test", "runs", "--minutes", 0.001, "--pairs", 2).split("\n\n")
    errors = {name: float(value) for name, value in re.findall(r"\| (.+) \| ([\d.]+) ±", tables[2])}
    assert errors["condition, finished font"] < 0.002
    assert 5 * errors["condition"] < min(errors["the Bold itself"], errors["condition, as published"])
    assert {path.name for path in Path("runs").glob("*.png")} == {"methods.png", "figure-9.png", "style-swap.png"}
    with pytest.raises(subprocess.CalledProcessError):
        script("evaluate.py", "test", "test", "shared")


def test_precision_counts_the_points_near_the_other_set():
    code = "import torch, metrics; x = torch.arange(9.0)[:, None]; print(metrics.within(x + 8, x).sum().item())"
    assert float(subprocess.check_output([PYTHON, "-B", "-c", code], cwd=ROOT / "models/train")) == 4
