"""Traits with shares of their own, and blends beyond the parents, measured in the written fonts."""

import pytest

from helpers import BLACK, GARALDE, LETTERS, SANS, SCRIPT, SERIF, Face, blend, overlap, refusal

CHARS = ("--chars", "HEhlnuxz")


def foot(face):
    """How far the serifs of l reach together."""
    left, _, right, _ = face.across("l", -2000, 0, 3000, 100)[0].bounds
    return right - left - face.stems("l", 300)[0]


def test_one_parents_weight_goes_with_the_others_serifs_and_x_height():
    made, serif = blend(BLACK, GARALDE, *CHARS, "--mix", "weight=1,serifs=0,x-height=0%"), Face(GARALDE)
    assert made.stems("l", 300)[0] == pytest.approx(Face(BLACK).stems("l", 300)[0], rel=0.03)
    assert [foot(made), made.ink("x").bounds[3]] == pytest.approx([foot(serif), serif.ink("x").bounds[3]], rel=0.03)


def test_serifs_at_the_sans_end_leave_none():
    made = blend(BLACK, GARALDE, *CHARS, "--lambda", 0.2, "--mix", "serifs=1")
    assert foot(made) < 3 and made.crossings("H", 200)[0] - made.ink("H").bounds[0] < 3


def test_slant_has_a_share_of_its_own():
    def lean(face):
        return (face.crossings("l", 450)[0] - face.crossings("l", 200)[0]) / 250

    upright, leaning = (blend(SANS, SCRIPT, *CHARS, "--mix", f"slant={s}", out=f"{s}.ttf") for s in (1, 0))
    assert abs(lean(upright)) < 0.03 and lean(leaning) - lean(upright) > 0.2


def test_beyond_the_parents_measures_go_on_and_letters_keep_their_construction():
    made, regular, black = blend(BLACK, SANS, "--lambda", 1.25, "--chars", LETTERS), Face(SANS), Face(BLACK)
    stems = [face.stems("l", 230)[0] for face in (made, black, regular)]
    assert stems[0] == pytest.approx(1.25 * stems[1] - 0.25 * stems[2], rel=0.03)
    assert all(len(list(made.ink(c).contours)) == len(list(black.ink(c).contours)) for c in LETTERS)


def test_a_trait_stops_before_strokes_vanish_and_says_so():
    made = blend(BLACK, GARALDE, *CHARS, "--mix", "weight=-0.5")
    assert "weight" in made.report["limited"] and made.stems("l", 230)[0] > 0.45 * Face(GARALDE).stems("l", 230)[0]


def test_a_character_with_its_own_share_keeps_the_fonts_weight():
    pair = (SANS, SERIF, "--chars", "Rl")
    plain, made = blend(*pair, out="plain.ttf"), blend(*pair, "--shares", "R=1")
    assert overlap(made.ink("R"), plain.ink("R")) < 0.9 and overlap(made.ink("l"), plain.ink("l")) > 0.9999
    assert made.stems("R", 200)[0] == pytest.approx(plain.stems("R", 200)[0], rel=0.03)


def test_a_wrong_mix_is_named():
    assert "x-height" in refusal(SANS, SERIF, "--mix", "wieght=1", code=2)
    assert "1.5" in refusal(SANS, SERIF, "--mix", "weight=80", code=2)
