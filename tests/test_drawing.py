"""The letters, as the real models draw them."""

import itertools
import os
import shutil
from pathlib import Path
from statistics import fmean

import pytest
from PIL import Image

from helpers import (
    BLACK,
    DISPLAY,
    GARALDE,
    LETTERS,
    ROOT,
    SANS,
    SCRIPT,
    SERIF,
    Face,
    blend,
    edited,
    overlap,
    refusal,
    run,
)

WORD = "Hamburgefonstiv"


def likeness(a, b, text):
    return fmean(overlap(a.ink(c), b.ink(c)) for c in text)


@pytest.mark.parametrize("outlines", ["fitted", "traced"])
def test_each_method_draws_its_own_letters(outlines):
    methods = ("condition", "noise", "image", "fannet", "sketch", "geometric")
    options = ("--chars", WORD, "--outlines", outlines)
    faces = [blend(BLACK, SCRIPT, *options, "--method", method, out=f"{method}.ttf") for method in methods]
    for a, b in itertools.combinations(faces, 2):
        assert 0.3 < likeness(a, b, WORD) < 0.995, (a.path, b.path)


@pytest.mark.parametrize("option", [("--seed", 1), ("--steps", 4), ("--guidance", 3)])
def test_the_sampler_options_change_the_drawing(option):
    pair = (BLACK, SCRIPT, "--chars", WORD)
    assert 0.7 < likeness(blend(*pair), blend(*pair, *option, out="other.ttf"), WORD) < 0.998


@pytest.mark.parametrize("device", ["cpu", "builtin"])
def test_the_same_recipe_gives_the_same_bytes_on_any_number_of_cores(device):
    recipe = (SANS, DISPLAY, "--chars", WORD, "--device", device)
    one, many = (blend(*recipe, out=f"{count}.ttf", env={"RAYON_NUM_THREADS": count}) for count in "13")
    assert one.report["engine"] == device
    assert one.path.read_bytes() == many.path.read_bytes()


def test_both_engines_draw_the_same_font():
    a, b = (blend(SANS, DISPLAY, "--chars", WORD, "--device", d, out=f"{d}.ttf") for d in ("cpu", "builtin"))
    assert likeness(a, b, WORD) > 0.999


def test_a_preview_draws_the_glyphs_of_the_whole_font():
    whole, preview = blend(SCRIPT, DISPLAY), blend(SCRIPT, DISPLAY, "--chars", "gRé", out="preview.ttf")
    assert preview.characters == set("gRé \xa0")
    assert likeness(whole, preview, "gRé") == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(("share", "parent", "least"), [(0, SCRIPT, 0.98), (1, SANS, 0.98), (0.99, SANS, 0.94)])
def test_the_ends_are_the_parents(share, parent, least):
    made, parent = blend(SANS, SCRIPT, "--lambda", share, "--chars", WORD), Face(parent)
    assert min(overlap(made.ink(c), parent.ink(c)) for c in WORD) > least - 0.04
    assert likeness(made, parent, WORD) > least


def test_stems_are_the_mean_and_equal_and_heights_are_shared():
    made, parents = blend(SANS, BLACK, "--lambda", 0.4, "--chars", LETTERS), (Face(SANS), Face(BLACK))
    wanted = 0.4 * parents[0].stems("n", 150)[0] + 0.6 * parents[1].stems("n", 150)[0]
    assert [stem for c in "hilmnr" for stem in made.stems(c, 150)] == pytest.approx([wanted] * 10, abs=1)
    assert len({made.ink(c).bounds[1::2] for c in "EFHILT"}) == 1
    assert (
        made.ink("O").bounds[1] < made.ink("H").bounds[1] - 4 and made.ink("O").bounds[3] > made.ink("H").bounds[3] + 4
    )


def test_a_serif_and_a_sans_make_whole_letters_with_half_serifs():
    made, a, b = blend(SANS, SERIF, "--chars", LETTERS), Face(SANS), Face(SERIF)
    foot = [face.stems("l", 10)[0] for face in (a, made, b)]
    assert foot[1] == pytest.approx((foot[0] + foot[2]) / 2, rel=0.08)
    for c in LETTERS:
        counts = [len(list(face.ink(c).contours)) for face in (a, b)]
        assert min(counts) <= len(list(made.ink(c).contours)) <= max(counts), c


def taken_whole(face):
    return "".join(face.report["taken_whole"].values())


def test_a_two_storey_a_and_a_one_storey_a_are_never_smeared():
    pair = (SANS, DISPLAY, "--chars", "a")
    faces = [blend(*pair, *choice, out=f"{i}.ttf") for i, choice in enumerate([(), ("--from-a=a",), ("--from-b=a",)])]
    assert (faces[0].report["taken_whole"], faces[0].report["worth_a_look"]) == ({"built_differently": "a"}, "")
    assert sorted(likeness(faces[0], face, "a") > 0.999 for face in faces[1:]) == [False, True]


def test_the_critic_gives_up_flawed_blends_and_no_sound_ones():
    def given_up(other):
        faces = (blend(SANS, other, "--chars", LETTERS, "--method", method) for method in ("condition", "sketch"))
        reviewed, unreviewed = (set(taken_whole(face)) for face in faces)
        return len(reviewed - unreviewed)

    assert given_up(BLACK) == 0 and 3 <= given_up(SCRIPT) <= 15


def test_letters_move_evenly_through_a_sweep():
    assert run(SANS, GARALDE, "--sweep", 9, "--chars", "HRes", "-o", "{lambda}.ttf").returncode == 0
    faces = [Face(path) for path in sorted(Path().glob("*.ttf"))]
    for c in "HRes":
        moves = sorted(1 - overlap(a.ink(c), b.ink(c)) for a, b in itertools.pairwise(faces))
        assert len(moves) == 8 and moves[-1] < 2 * moves[4], c


def test_as_published_the_drawing_comes_from_the_noise_and_by_default_from_the_parents():
    def seeds(*options):
        faces = (blend(SANS, SERIF, "--chars", "HRO", "--seed", s, *options, out=f"{s}.ttf") for s in (0, 1))
        return likeness(*faces, "HRO")

    assert 0.2 < seeds("--as-published") < 0.9 < seeds("--outlines", "traced")
    assert "paper's methods" in refusal(SANS, SERIF, "--as-published", "--method", "sketch", code=2)


def test_drawings_are_written_as_images():
    blend(SANS, SERIF, "--chars", "Aa", "--drawings", "images")
    images = {path.name: Image.open(path) for path in Path("images").iterdir()}
    assert {name: (image.size, image.getextrema()) for name, image in images.items()} == {
        name: ((64, 64), (0, 255)) for name in ("A_.png", "a.png")
    }


def test_a_users_models_replace_the_embedded_ones():
    os.mkdir("models")
    assert "none of encoder.onnx" in refusal(SANS, SERIF, "--models", "models")
    shutil.copy(ROOT / "models/denoiser.onnx", "models")
    blend(SANS, SERIF, "--chars", "A", "--models", "models")
    shutil.copy(ROOT / "models/aligner.onnx", "models/denoiser.onnx")
    for device in ("cpu", "builtin"):
        assert "denoiser.onnx failed" in refusal(SANS, SERIF, "--chars", "A", "--models", "models", "--device", device)


def test_a_crossed_w_and_a_plain_one_are_never_smeared():
    assert taken_whole(blend(SANS, GARALDE, "--chars", "VWw")) == "W"


def test_the_other_parents_long_tail_does_not_widen_a_letter():
    made = blend(BLACK, GARALDE, "--chars", "OQ", "--from-a", "Q")
    widths = [made.ink(c).bounds[2] for c in "OQ"]
    assert widths[1] < 1.15 * widths[0]


def test_a_chosen_construction_holds_for_accented_forms():
    pair = (SANS, DISPLAY, "--chars", "áą", "--lambda", 0.3, "--method", "geometric")
    plain, chosen = blend(*pair), blend(*pair, "--from-a", "a", out="chosen.ttf")
    assert max(overlap(plain.ink(c), chosen.ink(c)) for c in "áą") < 0.8


def test_a_parent_of_capitals_does_not_stunt_ascenders_or_descenders():
    def capitals(font):
        for table in font["cmap"].tables:
            table.cmap.update({ord(c): table.cmap[ord(c.upper())] for c in LETTERS})

    made = blend(SANS, edited(SERIF, "capitals.ttf", capitals), "--chars", "dklpxH")
    tops = {c: made.ink(c).bounds[3] for c in "dklxH"}
    assert max(tops[c] for c in "dkl") - min(tops[c] for c in "dkl") < 2
    assert tops["d"] > 1.25 * tops["x"] and tops["d"] > tops["H"]
    assert made.ink("p").bounds[1] < 0.8 * Face(SANS).ink("p").bounds[1]


def without(font, hidden):
    return edited(font, "lacking.ttf", keep="".join(set(LETTERS + " ") - set(hidden)))


def test_a_borrowed_letter_that_loses_its_serifs_does_not_crowd_its_neighbours():
    made, sans = blend(without(SANS, "hK"), SERIF, "--lambda", 1, "--chars", "hK"), Face(SANS)
    for c in "hK":
        assert made.ink(c).bounds[0] == pytest.approx(sans.ink(c).bounds[0], rel=0.35), c


@pytest.mark.parametrize("options", [(), ("--mix", "serifs=0"), ("--from-b", "gR")])
def test_a_sweep_gives_the_fonts_of_single_runs(options):
    pair = (without(SANS, "Kk"), SERIF, "--chars", "KRWagkn", *options)
    assert run(*pair, "--sweep", 4, "-o", "{lambda}.ttf").returncode == 0
    for share in (0.2, 0.4, 0.6, 0.8):
        assert blend(*pair, "--lambda", share).path.read_bytes() == Path(f"{share}.ttf").read_bytes(), share
