"""On to a font editor, and back: UFOs, designspaces and PostScript hints."""

import itertools
import subprocess
from pathlib import Path

import pytest
import ufoLib2
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ttLib import TTFont

from helpers import BLACK, GARALDE, LETTERS, QUICK, SANS, SERIF, Face, blend, edited, overlap, refusal, run

ASCII = ("--method", "geometric", "--chars", "U+20-7E,é\u0301")


def fontmake(*arguments):
    subprocess.run(["fontmake", "--no-production-names", "--keep-overlaps", *arguments], check=True)


def test_fontmake_builds_the_variable_font_from_its_designspace():
    blend(SANS, GARALDE, *ASCII, "--variable", "-o", "out/x.designspace", out="ours.ttf")
    assert {path.name for path in Path("out").iterdir()} == {
        "x.designspace",
        *(f"x-{at}.ufo" for at in range(0, 101, 25)),
    }
    assert DesignSpaceDocument.fromfile("out/x.designspace").rules
    fontmake("-m", "out/x.designspace", "-o", "variable", "--output-path", "theirs.ttf")
    for value in (0, 35, 50, 100):
        ours, theirs = (Face(name, BLND=value) for name in ("ours.ttf", "theirs.ttf"))
        assert theirs.glyphs(LETTERS + " fi 1/2", frac=True) == ours.glyphs(LETTERS + " fi 1/2", frac=True)
        assert theirs.width("AVAToé") == pytest.approx(ours.width("AVAToé"), abs=2)
        assert min(overlap(theirs.ink(text), ours.ink(text)) for text in (*"Ragé", "fi")) > 0.97


def test_a_designspace_replaces_only_its_own_unchanged_files():
    call = (SANS, SERIF, *QUICK, "--variable", "-o", "x.designspace")
    assert run(*call).returncode == run(*call).returncode == 0
    Path("x-75.ufo/notes.txt").write_text("mine")
    before = Path("x-0.ufo/fontinfo.plist").read_text()
    assert "x-75.ufo" in refusal(*call, "--name", "Other")
    assert Path("x-0.ufo/fontinfo.plist").read_text() == before
    assert "variable" in refusal(SANS, SERIF, *QUICK, "-o", "static.designspace", code=2)


def test_a_designspace_never_replaces_a_parent():
    assert run(SANS, SERIF, *ASCII, "-o", "x-50.ufo").returncode == 0
    assert "an input" in refusal("x-50.ufo", SERIF, *QUICK, "--variable", "-o", "x.designspace", "--force")


def test_a_ufo_is_the_same_parent_as_its_compiled_font():
    blend(SANS, SERIF, *ASCII, "--name", "Source", "-o", "source.ufo", out="source.otf")
    ufo, otf = (blend(f"source.{kind}", BLACK, *ASCII, "-l", 0.7, out=f"{kind}.ttf") for kind in ("ufo", "otf"))
    assert min(overlap(ufo.ink(c), otf.ink(c)) for c in "AVRagé") > 0.99
    assert [ufo.kerning(pair) for pair in ("AV", "To", "Vé")] == [otf.kerning(pair) for pair in ("AV", "To", "Vé")]
    assert ufo.tables["hhea"].ascent == otf.tables["hhea"].ascent and "70% Source + 30% Lato Black" in ufo.name(10)
    assert ufo.report["licences_to_check"] == [] and "frac" in ufo.report["features_dropped"]
    assert ufo.glyphs("2", sups=True) == ["two"]


def squares():
    font = ufoLib2.Font()
    font.info.unitsPerEm = 500
    for letter in LETTERS:
        glyph = font.newGlyph(letter)
        glyph.unicode, glyph.width = ord(letter), 300
        pen = glyph.getPen()
        pen.moveTo((50, 0))
        for corner in ((200, 0), (200, 350), (50, 350)):
            pen.lineTo(corner)
        pen.closePath()
    return font


def test_a_ufos_components_curves_and_kerning_exceptions_are_read():
    font = squares()
    font["B"].getPen().addComponent("A", (-1, 0, 0, 1, 300, 0))
    font["O"].clear()
    pen = font["O"].getPen()
    pen.qCurveTo((0, 0), (300, 0), (300, 300), (0, 300), None)
    pen.closePath()
    font.groups = {"public.kern1.A": ["A", "B", "C"], "public.kern2.x": ["x", "y"]}
    font.kerning = {("public.kern1.A", "public.kern2.x"): -10, ("public.kern1.A", "y"): -20}
    font.kerning |= {("B", "public.kern2.x"): -30, ("C", "y"): 0}
    font.save("squares.ufo")
    made = blend("squares.ufo", "squares.ufo", "--method", "geometric", "--lambda", 1)
    assert made.ink("B").area == 400 * 700 and made.ink("O").bounds == pytest.approx((0, 0, 600, 600), abs=1)
    assert [made.kerning(pair) for pair in ("Ax", "Ay", "Bx", "By", "Cx", "Cy")] == [-20, -40, -60, -60, -20, 0]


def test_a_bad_ufo_is_refused_with_its_cause():
    font = squares()
    font["A"].getPen().addComponent("B", (1, 0, 0, 1, 0, 0))
    font["B"].getPen().addComponent("A", (1, 0, 0, 1, 0, 0))
    font.save("loop.ufo")
    squares().save("cut.ufo")
    Path("cut.ufo/glyphs/a.glif").write_text("<glyph")
    Path("empty.ufo").mkdir()
    for name, cause in {"loop": "itself for a component", "cut": "a.glif", "empty": "not a UFO"}.items():
        line = refusal(f"{name}.ufo", SERIF)
        assert f"{name}.ufo" in line and cause in line


def stems(font, name):
    """Each direction's hints as pairs of edges."""
    charstring = font["CFF "].cff[0].CharStrings[name]
    charstring.decompile()
    found, operands = {}, []
    for token in charstring.program[1:]:
        if token in ("hstem", "vstem"):
            edges = list(itertools.accumulate(operands))
            found[token] = list(zip(edges[::2], edges[1::2], strict=True))
        operands = [] if isinstance(token, str) else [*operands, token]
    return found


def test_postscript_outlines_have_zones_and_stems_that_match_the_ink():
    narrow = [edited(font, font.name, lambda f: setattr(f["OS/2"], "usWidthClass", 3)) for font in (SANS, BLACK)]
    made = blend(*narrow, "--method", "geometric", "-o", "x.ufo", out="x.otf")
    top, info = made.tables["CFF "].cff[0], ufoLib2.Font.open("x.ufo").info
    private, zones = top.Private, list(zip(top.Private.BlueValues[::2], top.Private.BlueValues[1::2], strict=True))
    assert (info.postscriptBlueValues, info.postscriptOtherBlues) == (private.BlueValues, private.OtherBlues)
    assert (info.postscriptStemSnapV, info.openTypeOS2WidthClass) == (private.StemSnapV, 3)
    for y in (y / made.scale for letter in "HOxo" for y in made.ink(letter).bounds[1::2]):
        assert any(low - 1 <= y <= high + 1 for low, high in zones)
    assert private.BlueScale * max(high - low for low, high in zones) < 1

    hints = stems(made.tables, "H")
    assert [(b - a) * made.scale for a, b in hints["vstem"]] == pytest.approx(made.stems("H", 100), abs=0.5)
    assert [b - a for a, b in hints["hstem"]][::2] == [-21, -20] and hints["hstem"][0][1] == 0
    assert [len(found) for found in stems(made.tables, "o").values()] == [2, 2]
    assert "Lukasz Dziedzic" in top.Notice and not {"A", "space"} & set(made.tables["CFF "].cff.strings.getStrings())


def test_truetype_outlines_have_dropout_control():
    code = " ".join(blend(SANS, SERIF, *QUICK).tables["prep"].program.getAssembly()).split()
    assert code.index("511") < code.index("SCANCTRL[") < code.index("4") < code.index("SCANTYPE[")


def test_a_web_font_says_that_it_was_transformed_and_has_no_legacy_kerning():
    assert "kern" in blend(SANS, SERIF, *QUICK, "-o", "web.woff2").tables
    web = TTFont("web.woff2")
    assert "kern" not in web and web["head"].flags & 1 << 11 and not TTFont("blend.ttf")["head"].flags & 1 << 11


def test_the_instances_of_a_variable_regular_and_italic_have_names_of_their_own():
    instances, prefixes = [], set()
    for style, slope in (("Regular", 0), ("Italic", 1)):
        face = blend(SANS, SERIF, *QUICK, "--variable", "--name", "Both Ways", "--style", style)
        instances += [face.name(instance.subfamilyNameID) for instance in face.tables["fvar"].instances]
        prefixes.add(face.name(25))
        stat = face.tables["STAT"].table
        values = {stat.DesignAxisRecord.Axis[v.AxisIndex].AxisTag: v.Value for v in stat.AxisValueArray.AxisValue}
        assert values == {"BLND": 100, "wght": 400, "ital": slope}
    assert len(set(instances)) == 10 and prefixes == {"BothWaysRegular", "BothWaysItalic"}
