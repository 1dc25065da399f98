"""OpenType features, figures and ligatures, as HarfBuzz sets them."""

import string
import subprocess

import pytest

from helpers import BLACK, GARALDE, LETTERS, MONO, SANS, SCRIPT, SERIF, Face, blend, edited, overlap

GEOMETRIC = ("--method", "geometric")
SAMPLES = [
    ("Small café", {"smcp": True}),
    ("NATO É", {"c2sc": True}),
    ("1/2 13/16 1/2/2020", {"frac": True}),
    ("x23", {"sups": True}),
    ("1a 2.o a", {"ordn": True}),
    ("1,234", {"tnum": True, "lnum": True}),
    ("fil", {"language": "tr"}),
    ("fil", {"language": "tr", "smcp": True}),
    ("бгд", {"language": "sr"}),
    ("office j\u0301", {}),
]


@pytest.fixture(scope="module")
def serifs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serifs")
    return blend(SERIF, GARALDE, *GEOMETRIC, "-o", folder / "serifs.ufo", out=folder / "serifs.ttf")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """One parent has lining figures, and the other oldstyle ones."""
    return blend(SANS, SERIF, *GEOMETRIC, out=tmp_path_factory.mktemp("mixed") / "mixed.ttf")


def hang(face, **setting):
    """How far below the baseline all of 3, 4, 5, 7 and 9 reach."""
    return min(-ink.bounds[1] for ink in face.inks("34579", **setting))


@pytest.mark.parametrize(
    ("text", "tag"), [("aéç", "smcp"), ("AÑ", "c2sc"), *(("07", tag) for tag in ("sups", "subs", "numr", "dnom"))]
)
def test_a_feature_gives_glyphs_of_a_size_between_the_parents(serifs, text, tag):
    assert not set(serifs.glyphs(text)) & set(serifs.glyphs(text, **{tag: True}))
    assert tag not in serifs.report["features_dropped"]
    for made, a, b in zip(
        *(face.inks(text, **{tag: True}) for face in (serifs, Face(SERIF), Face(GARALDE))), strict=True
    ):
        assert made.bounds[1::2] == pytest.approx([(a.bounds[at] + b.bounds[at]) / 2 for at in (1, 3)], abs=20)


def test_small_capitals_are_kerned_and_share_their_drawings(serifs):
    made, a, b = (face.kerning("av", smcp=True) for face in (serifs, Face(SERIF), Face(GARALDE)))
    assert made == pytest.approx((a + b) / 2, abs=0.5) and made < -20
    e, accented = serifs.glyphs("eé", smcp=True)
    assert serifs.tables["glyf"][accented].components[0].glyphName == e


def test_what_only_one_parent_can_show_is_dropped(mixed):
    assert mixed.glyphs("a", smcp=True) == ["a"] and "smcp" in mixed.report["features_dropped"]


def test_only_fractions_become_fractions(serifs):
    one, three, bar, below, six = serifs.inks("13/16", frac=True)
    assert min(one.bounds[1], three.bounds[1]) > 200 > max(below.bounds[1], six.bounds[1]) + 190
    assert serifs.glyphs("1/2", frac=True)[1] == "fraction"
    for text in ("12", "1/2/2020", "and/or", "1/"):
        assert serifs.glyphs(text, frac=True) == serifs.glyphs(text)


def test_parents_without_numerators_give_the_fractions_that_are_characters():
    parent = edited(SERIF, "few.ttf", keep=LETTERS + "0123456789/½", features=["frac"])
    made = blend(parent, parent, *GEOMETRIC)
    assert made.glyphs("1/2", frac=True) == ["onehalf"]
    assert [len(made.glyphs(text, frac=True)) for text in ("11/2", "1/25")] == [4, 4]


def test_ordinals_follow_figures_only(mixed):
    assert mixed.inks("1a", ordn=True)[1].bounds[1] > 200 and mixed.glyphs("la", ordn=True) == ["l", "a"]


def test_figures_are_blended_like_with_like(mixed):
    assert hang(Face(SANS)) < 15 and hang(Face(SERIF)) > 80
    assert hang(mixed) < 15 and hang(mixed, tnum=True) < 15
    assert hang(mixed, onum=True) > 80 and hang(mixed, onum=True, tnum=True) > 80
    assert hang(blend(SANS, SERIF, *GEOMETRIC, "--chars", "34579", "--from-b", "3")) > 80


def test_figures_that_cannot_be_matched_come_from_one_parent():
    a, b = (edited(font, font.name, keep=LETTERS + string.digits) for font in (SANS, SERIF))
    made = blend(a, b, *GEOMETRIC)
    assert hang(made) < 15 and made.report["from_one_parent"] == string.digits
    assert len({place.x_advance for _, place in made.shape(string.digits, tnum=True)}) == 1


def test_tabular_figures_are_always_there_and_exactly_one_width(mixed):
    script = blend(SCRIPT, BLACK, *GEOMETRIC, "--chars", "U+20-7E,U+2007")
    pairs = "".join(a + b for a in string.digits for b in string.digits) + "\u2007"
    for face in (mixed, script):
        assert len({place.x_advance for _, place in face.shape(pairs, tnum=True)}) == 1
        assert face.glyphs(" -", tnum=True) == face.glyphs(" -")
    assert len({place.x_advance for _, place in mixed.shape(pairs[:-1], tnum=True, onum=True)}) == 1


def test_languages_get_their_own_letters(mixed, serifs):
    assert mixed.glyphs("şţ", language="ro") == mixed.glyphs("șț") != mixed.glyphs("şţ")
    assert mixed.glyphs("б", language="sr") != mixed.glyphs("б", language="ru")
    assert [len(list(ink.contours)) for ink in serifs.inks("fi", language="tr")] == [1, 2]
    assert [len(list(serifs.inks("i", language=code, smcp=True)[0].contours)) for code in ("en", "tr")] == [1, 2]


def test_a_dot_gives_way_to_an_accent(serifs):
    for text in ("j\u0301", "\u0456\u0301", "j\u0323\u0301"):
        assert len(list(serifs.inks(text)[0].contours)) == 1, text
    assert len(list(serifs.inks("j\u0323")[0].contours)) == 2


def test_a_ligature_is_joined_from_the_blends_own_letters(mixed):
    assert [len(mixed.shape(text)) for text in ("fi", "fl", "il")] == [1, 1, 2]
    assert mixed.glyphs("\ufb01") == mixed.glyphs("fi")
    assert mixed.ink("fi").bounds[0] == pytest.approx(mixed.ink("f").bounds[0], abs=1)
    for y in (5, 200):
        assert mixed.stems("fi", y) == pytest.approx(mixed.stems("f", y) + mixed.stems("i", y), abs=1)
    assert len(list(mixed.ink("fi").contours)) == 1
    assert 0.9 < mixed.scale * mixed.shape("fi")[0][1].x_advance / mixed.width("fi") < 1.03


def test_marks_attach_to_a_ligatures_last_letter(mixed):
    (ligature, mark), (letter, alone) = ([ink.bounds for ink in mixed.inks(t + "\u0308")] for t in ("fl", "l"))
    assert mark[1] == alone[1] and ligature[2] - mark[2] == pytest.approx(letter[2] - alone[2], abs=2)


def test_a_ligature_can_be_taken_from_a_parent():
    pair = (SANS, SERIF, *GEOMETRIC, "--chars", "fi", "--lambda", 0.05)
    joined, chosen = blend(*pair, out="joined.ttf"), blend(*pair, "--from-b", "\ufb01")
    own = Face(SERIF).ink("\ufb01")
    assert len(chosen.shape("fi")) == 1 and overlap(chosen.ink("fi"), own) > overlap(joined.ink("fi"), own)


def test_letters_that_cannot_be_joined_stay_apart():
    for other in (SCRIPT, MONO):
        assert len(blend(SANS, other, *GEOMETRIC, "--chars", "fi").shape("fi")) == 2


def test_the_ufo_has_the_same_features(serifs):
    call = ["fontmake", "-u", serifs.path.with_suffix(".ufo"), "-o", "ttf", "--keep-overlaps", "--no-production-names"]
    subprocess.run([*call, "--output-path", "ufo.ttf"], check=True)
    built = Face("ufo.ttf")
    for text, setting in SAMPLES:
        assert built.glyphs(text, **setting) == serifs.glyphs(text, **setting), text
    for text in ("fl\u0308", "AVo"):
        ours, theirs = ([(p.x_advance, p.x_offset, p.y_offset) for _, p in f.shape(text)] for f in (serifs, built))
        assert ours == theirs


def test_features_work_on_either_side_of_a_change_of_construction():
    pair = (SANS, GARALDE, *GEOMETRIC, "--chars", "U+20-7E")
    blend(*pair, "--variable", out="variable.ttf")
    switches = []
    for value in (0, 100):
        static, variable = blend(*pair, "--lambda", value / 100), Face("variable.ttf", BLND=value)
        switches += [name for name in variable.glyphs(LETTERS) if name.endswith(".alt")]
        for text, setting in (
            ("fi g", {}),
            ("3/47", {"frac": True}),
            *((digit, {"onum": True, "tnum": True}) for digit in string.digits),
        ):
            for ours, wanted in zip(variable.inks(text, **setting), static.inks(text, **setting), strict=True):
                assert not wanted or overlap(ours, wanted) > 0.8, (value, text)
    tags = {record.FeatureTag for record in variable.tables["GSUB"].table.FeatureList.FeatureRecord}
    assert switches and len(variable.shape("fi")) == 1 and "rvrn" in tags and "rclt" not in tags
