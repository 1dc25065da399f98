"""What holds a font together at headline size: one serif, one stem and one set of heights in every letter."""

import os
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont

from helpers import BLACK, DISPLAY, GARALDE, LETTERS, MONO, ROOT, SANS, SCRIPT, SERIF, Face, blend, edited, overlap

GOLDEN = ROOT / "tests/golden"


@pytest.mark.parametrize("method", ["geometric", "condition"])
@pytest.mark.parametrize("parents", [(SANS, SERIF), (BLACK, GARALDE)])
def test_whole_letters_have_the_stems_serifs_and_heights_of_matched_ones(parents, method):
    made = blend(*parents, "--chars", "HFPKlhkpoc", "--from-a", "Fhc", "--from-b", "Pk", "--method", method)
    for model, others in ("H", "FP"), ("l", "hk"):
        assert [made.stems(c, 150)[0] for c in others] == pytest.approx([made.stems(model, 150)[0]] * 2, abs=4)
        for c in others:
            reach = [made.crossings(each, 200)[0] - made.crossings(each, 8)[0] for each in (model, c)]
            assert reach[0] > 20 and reach[1] == pytest.approx(reach[0], abs=10), c
            assert made.ink(c).bounds[3] == pytest.approx(made.ink(model).bounds[3], abs=6), c
    assert made.ink("c").bounds[1::2] == pytest.approx(made.ink("o").bounds[1::2], abs=3)


@pytest.mark.parametrize("parents", [(SANS, GARALDE), (MONO, SCRIPT), (DISPLAY, SERIF)])
def test_swapping_the_parents_gives_the_same_letters(parents):
    one, other = (
        blend(*order, "--chars", LETTERS, "--lambda", share, out=f"{share}.ttf")
        for order, share in ((parents, 0.45), (parents[::-1], 0.55))
    )
    assert all(list(one.ink(c).points) == list(other.ink(c).points) for c in LETTERS)


def test_no_ink_lies_far_outside_both_parents():
    made, parents = blend(MONO, SCRIPT, "--chars", "U+21-7E,U+2013-2014"), (Face(MONO), Face(SCRIPT))
    for c in (made.characters & parents[0].characters & parents[1].characters) - set(" \xa0"):
        sizes = [(box[2] - box[0], box[3] - box[1]) for box in (face.ink(c).bounds for face in (made, *parents))]
        assert all(size < 1.3 * max(a, b) + 60 for size, a, b in zip(*sizes, strict=True)), c


def test_the_models_draw_a_missing_letter_nearer_to_its_designers_than_geometry_does():
    hidden = "BGKMRSWabekry"
    lacking = edited(SERIF, "lacking.ttf", keep="".join(set(LETTERS + " ") - set(hidden)))

    def likeness(method):
        made = blend(lacking, MONO, "--lambda", 1, "--chars", hidden, "--method", method, out=f"{method}.ttf")
        return sum(overlap(made.ink(c), Face(SERIF).ink(c)) for c in hidden) / len(hidden)

    assert likeness("condition") > likeness("geometric") + 0.03


@pytest.mark.parametrize(
    ("name", "parents", "text"),
    [
        ("half-serifs", (SANS, SERIF), "EKXkxv"),
        ("terminals", (SANS, GARALDE), "CGQafr"),
        ("whole-letters", (BLACK, SERIF, "--from-a", "KRkg"), "HKRnkg"),
    ],
)
def test_letters_look_as_they_did(name, parents, text):
    """After a change to drawing, look at the three images of a failure, and accept them with UPDATE_GOLDEN=1."""
    font = ImageFont.truetype(blend(*parents, "--chars", text, "--method", "geometric").path, 300)
    actual = Image.new("L", (1300, 340), 255)
    for column, c in enumerate(text):
        ImageDraw.Draw(actual).text((10 + 215 * column, 250), c, font=font, anchor="ls")
    if os.environ.get("UPDATE_GOLDEN"):
        actual.save(GOLDEN / f"{name}.png", optimize=True)
    expected = Image.open(GOLDEN / f"{name}.png")
    difference = ImageChops.difference(actual, expected)
    for kind, image in {"actual": actual, "expected": expected, "difference": difference}.items():
        image.save(f"{kind}.png")
    assert sum(difference.histogram()[128:]) < 40, f"see the images in {Path.cwd()}"
