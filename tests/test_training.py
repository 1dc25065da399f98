"""The training scripts, for a few steps on the sample fonts."""

import os
import subprocess

import pytest

from helpers import FONTS, PROGRAM, ROOT, SANS, SERIF, blend, overlap

PYTHON = os.environ.get("TRAINING_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="TRAINING_PYTHON names no Python with PyTorch")


def script(name, *arguments):
    return subprocess.check_output([PYTHON, "-B", ROOT / "models/train" / name, *map(str, arguments)], text=True)


def test_training_goes_on_from_the_shipped_models_and_resumes_and_exports():
    subprocess.run([PROGRAM.parent / "examples/fields", FONTS, "fields"], check=True)
    gently = ("--minutes", 1, "--stop-after", 0, "--batch", 4, "--rate", 1e-6)
    for task in ("style", "align", "denoise"):
        assert "from step 0" in script("train.py", task, "fields", "runs", *gently, "--start-from", ROOT / "models")
    assert "from step 1" in script("train.py", "denoise", "fields", "runs", *gently)
    script("export.py", "runs", "models")
    pair = (SANS, SERIF, "--chars", "R", "--outlines", "traced")
    assert overlap(blend(*pair, "--models", "models").ink("R"), blend(*pair, out="embedded.ttf").ink("R")) > 0.97
