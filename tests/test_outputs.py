"""The written fonts: coverage, spacing, marks, names and formats."""

import itertools
import json
import plistlib
import subprocess
from pathlib import Path

import pytest
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

from helpers import (
    BLACK,
    DISPLAY,
    GARALDE,
    LETTERS,
    MONO,
    QUICK,
    SANS,
    SERIF,
    Face,
    blend,
    edited,
    overlap,
    refusal,
    run,
)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """One whole blend, in every format."""
    folder = tmp_path_factory.mktemp("whole")
    others = [part for kind in ("otf", "woff2", "ufo") for part in ("-o", folder / f"Whole-Regular.{kind}")]
    return blend(SANS, SERIF, "--lambda", "40%", "--name", "Whole", *others, out=folder / "Whole-Regular.ttf")


def font_bakery(*paths):
    subprocess.run(["fontbakery", "check-opentype", "-n", "--json", "report.json", *paths], capture_output=True)
    results = json.loads(Path("report.json").read_text())["result"]
    assert results["PASS"] > 20 and not results.keys() & {"FAIL", "ERROR", "FATAL"}, results


def test_every_shared_character_is_there(whole):
    a, b = Face(SANS), Face(SERIF)
    shared = {c for c in a.characters & b.characters if c.isalnum()}
    assert len(shared) > 500 and shared <= whole.characters
    assert not set(whole.report["left_out"]) & whole.characters and "smcp" in whole.report["features_dropped"]
    assert len(set(order := whole.tables.getGlyphOrder())) == len(order)


def test_advances_and_kerning_are_the_weighted_mean_of_the_parents(whole):
    a, b = Face(SANS), Face(SERIF)
    texts = ["AÀFLPTVWYarvyé.,“7 ", "ГТАУЧаеду,", "ΑΓΤΥαο"]
    pairs = ["".join(pair) for text in texts for pair in itertools.product(set(text) & whole.characters, repeat=2)]
    wanted = {pair: 0.4 * a.kerning(pair) + 0.6 * b.kerning(pair, lnum=True) for pair in pairs}
    wanted = {pair: value if abs(value) >= 2.75 else 0 for pair, value in wanted.items()}  # less cannot be seen
    assert sum(map(bool, wanted.values())) > 150
    assert {pair: whole.kerning(pair) for pair in pairs} == pytest.approx(wanted, abs=0.5)
    assert whole.width("H") == pytest.approx(0.4 * a.width("H") + 0.6 * b.width("H"), abs=0.5)
    legacy = whole.tables["kern"].kernTables[0]
    assert legacy["A", "V"] * whole.scale == whole.kerning("AV") and len(legacy.kernTable) <= 10920


def test_accented_letters_and_lookalikes_reuse_the_one_drawing(whole):
    names, glyf = whole.tables.getBestCmap(), whole.tables["glyf"]
    for character, base in ("ée", "ÑN", "íı", "ёe", "АA"):
        assert glyf[names[ord(character)]].components[0].glyphName == names[ord(base)], character
    assert glyf["eacute"].components[1].glyphName == glyf["oacute"].components[1].glyphName


def test_combining_marks_sit_above_and_below_and_stack(whole):
    for text in ("q\u0308", "Q\u0301", "x\u0302\u0301"):
        for lower, upper in itertools.pairwise(ink.bounds for ink in whole.inks(text)):
            assert 10 < upper[1] - lower[3] < 130 and abs(upper[0] + upper[2] - lower[0] - lower[2]) < 10, text
    base, dot = (ink.bounds for ink in whole.inks("q\u0323"))
    assert dot[3] < base[1]


def test_every_format_holds_the_same_font(whole):
    subprocess.run(
        ["fontmake", "-u", whole.path.with_suffix(".ufo"), "-o", "ttf", "--output-path", "ufo.ttf"], check=True
    )
    web = TTFont(whole.path.with_suffix(".woff2"))
    web.flavor = None
    web.save("web.ttf")
    for other in (Face(path, whole.report) for path in (whole.path.with_suffix(".otf"), "web.ttf", "ufo.ttf")):
        assert other.characters == whole.characters and other.name(1) == "Whole"
        assert other.width("AVAToé") == whole.width("AVAToé")
        assert (
            min(overlap(a, b) for a, b in zip(other.inks("Rgéq\u0308"), whole.inks("Rgéq\u0308"), strict=True)) > 0.98
        )


@pytest.mark.parametrize("kind", [".ttf", ".otf"])
def test_font_bakery_finds_no_failure(whole, kind):
    font_bakery(whole.path.with_suffix(kind))


def test_the_tables_match_the_ink(whole):
    os2, head = whole.tables["OS/2"], whole.tables["head"]
    assert os2.usWinAscent >= head.yMax and os2.usWinDescent >= -head.yMin
    assert os2.sCapHeight * whole.scale == pytest.approx(whole.ink("H").bounds[3], abs=3)
    assert os2.getUnicodeRanges() == os2.recalcUnicodeRanges(whole.tables) and {0, 1, 2} <= os2.getCodePageRanges()


def test_styles_link_into_one_family_with_one_line_spacing():
    options = ("--name", "Linked", "--method", "geometric", "--chars", "U+20-7E")
    recipes = {
        "Regular": (SANS, SERIF, "-l", 0.6),
        "Bold": (BLACK, SERIF, "-l", 0.6),
        "Italic": (SANS, DISPLAY, "--style", "Italic"),
    }
    faces = {style: blend(*recipe, *options, out=f"Linked-{style}.ttf") for style, recipe in recipes.items()}
    assert {style: (face.name(1), face.name(2)) for style, face in faces.items()} == {s: ("Linked", s) for s in recipes}
    assert faces["Bold"].tables["OS/2"].usWeightClass == 700 and faces["Italic"].tables["post"].italicAngle < -2
    assert faces["Bold"].tables["hhea"].ascent == faces["Regular"].tables["hhea"].ascent
    heavier = blend(BLACK, SERIF, "-l", 0.8, *options)
    assert (heavier.name(1), heavier.name(16), heavier.name(17)) == ("Linked ExtraBold", "Linked", "ExtraBold")
    font_bakery("Linked-Regular.ttf", "Linked-Italic.ttf")


def test_fontconfig_lists_ten_blends_of_one_pair_as_ten_families():
    assert run(SANS, BLACK, "--sweep", 10, *QUICK).returncode == 0
    families = subprocess.check_output(["fc-scan", "-f", "%{family[0]}\n", "."], text=True).split()
    assert len(set(families)) == 10 and not any("lato" in family.lower() for family in families)


def test_a_name_in_any_script_stays_text_and_stays_in_the_folder():
    assert run(SANS, SERIF, "--name", "../Żółć <b>", *QUICK).returncode == 0
    [path] = Path().iterdir()
    assert Face(path).name(1) == "../Żółć <b>" and path.name == "Żółćb-Regular.ttf" and Face(path).name(6).isascii()
    assert "31 characters" in refusal(SANS, SERIF, "--name", "x" * 32, code=2)


def test_the_font_records_its_parents_and_their_licences(whole):
    assert "40% Lato + 60% Vollkorn" in whole.name(10) and Face(SANS).name(0)[:40] in whole.name(0)
    assert whole.name(13).startswith("This Font Software is licensed under the SIL Open Font License")
    assert whole.report["licences_to_check"] == []

    def relicense(font):
        font["name"].names = [record for record in font["name"].names if record.nameID in (1, 2)]
        font["name"].setName("For one desktop.", 13, 3, 1, 0x409)

    done = run(edited(SANS, "bought.ttf", relicense), SERIF, *QUICK, "-o", "mixed.ttf")
    assert "Check the licence of Lato" in done.stdout
    assert "For one desktop." in Face("mixed.ttf").name(13) and not Face("mixed.ttf").name(14)


def test_only_two_monospaced_parents_give_a_monospaced_font():
    def widen(font):
        font["hmtx"].metrics = {name: (width + 101, left) for name, (width, left) in font["hmtx"].metrics.items()}

    mono = blend(MONO, edited(MONO, "wide.otf", widen), "--method", "geometric")
    assert mono.tables["post"].isFixedPitch and len({mono.width(c) for c in "iW.0 "}) == 1
    assert not blend(MONO, SANS, "--method", "geometric").tables["post"].isFixedPitch


def test_a_variable_font_passes_through_the_static_blends():
    pair, text = (SANS, DISPLAY, "--chars", "AVRaefimé"), "AVRaémfi"
    variable = blend(*pair, "--variable", out="variable.ttf")
    [axis] = variable.tables["fvar"].axes
    assert (axis.axisTag, axis.minValue, axis.maxValue, len(variable.tables["fvar"].instances)) == ("BLND", 0, 100, 5)
    for value, least in ((0, 0.95), (25, 0.95), (50, 0.95), (62, 0.88), (100, 0.95)):
        static = blend(*pair, "--lambda", value / 100)
        instantiateVariableFont(variable.tables, {"BLND": value}).save("instance.ttf")
        for face in (Face("variable.ttf", BLND=value), Face("instance.ttf")):
            assert face.width(text) == pytest.approx(static.width(text), abs=4)
            assert min(overlap(face.ink(c), static.ink(c)) for c in (*"AVRaém", "fi")) > least, value
    assert variable.name(1) != static.name(1)
    assert ".ttf or .woff2" in refusal(SANS, GARALDE, "--variable", "-o", "variable.otf", code=2)


def test_a_glyph_with_too_many_points_to_vary_is_refused_by_name():
    def saw(font):
        pen = TTGlyphPen(None)
        for row in range(66):
            pen.moveTo((0, 240 * row - 8000))
            for tooth in range(1, 298):
                pen.lineTo((40 * tooth, 240 * row - 7960 + 30 * (tooth % 2)))
            pen.lineTo((12000, 240 * row - 8100))
            pen.closePath()
        font["glyf"]["period"] = pen.glyph()

    saws = edited(SANS, "saw.ttf", saw, keep=LETTERS + ".")
    line = refusal(saws, saws, "--variable", "--method", "geometric", "--chars", ".", "--from-a", ".", "-o", "v.ttf")
    assert "period has more than" in line and "variable font" in line


def test_a_ufo_holds_no_character_that_xml_forbids():
    notice = edited(SANS, "notice.ttf", lambda font: font["name"].setName("© \uffff\ufffe me", 0, 3, 1, 0x409))
    assert run(notice, SERIF, *QUICK, "-o", "x.ufo").returncode == 0
    assert " me" in plistlib.loads(Path("x.ufo/fontinfo.plist").read_bytes())["copyright"]
    assert "noncharacter" in refusal(SANS, SERIF, "--name", "A\uffffB", *QUICK, "-o", "y.ufo", code=2)
