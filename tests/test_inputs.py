"""Fonts as people have them."""

import plistlib
import zipfile
from pathlib import Path

import pytest
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont, newTable
from fontTools.ttLib.scaleUpem import scale_upem
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from helpers import BLACK, DISPLAY, LETTERS, QUICK, SANS, SERIF, Face, blend, edited, overlap, refusal, variable


def assert_same(a, b):
    assert min(overlap(a.ink(c), b.ink(c)) for c in "AVHo") > 0.98
    assert [a.width(text) for text in ("AV", "Vo")] == pytest.approx([b.width(text) for text in ("AV", "Vo")], abs=2)


def reverse_contours(font):
    for name in font.getGlyphOrder():
        glyph = font["glyf"][name]
        start = 0
        for end in getattr(glyph, "endPtsOfContours", []):
            for values in (glyph.coordinates, glyph.flags):
                values[start : end + 1] = values[start : end + 1][::-1]
            start = end + 1


def legacy_kerning(font):
    table, face = KernTable_format_0(), Face(SANS)
    table.coverage, table.kernTable = 1, {(a, b): round(face.kerning(a + b) / face.scale) for a, b in ("AV", "Vo")}
    del font["GPOS"]
    font["kern"] = newTable("kern")
    font["kern"].version, font["kern"].kernTables = 0, [table]


def lying_tables(font):
    font["OS/2"].sCapHeight = font["OS/2"].sxHeight = font["hhea"].ascent = font["hhea"].descent = 0
    font["name"].names = []


@pytest.mark.parametrize(
    "edit",
    [
        lambda font: setattr(font, "flavor", "woff"),
        lambda font: setattr(font, "flavor", "woff2"),
        lambda font: scale_upem(font, 4096),
        reverse_contours,
        legacy_kerning,
        lying_tables,
    ],
)
def test_how_a_font_was_saved_makes_no_difference(edit):
    assert_same(blend(edited(SANS, "été (1).otf", edit), SERIF, *QUICK), blend(SANS, SERIF, *QUICK, out="plain.ttf"))


def test_a_face_is_picked_from_a_collection():
    collection = TTCollection()
    collection.fonts = [TTFont(edited(source, source.name)) for source in (SANS, BLACK)]
    collection.save("both.ttc")
    assert_same(blend(SERIF, "both.ttc", "--face-b", 1, *QUICK), blend(SERIF, BLACK, *QUICK, out="plain.ttf"))
    assert "no face 2" in refusal("both.ttc", SERIF, "--face-a", 2)


def test_a_variable_font_is_read_at_regular_or_where_asked():
    variable("variable.ttf", wght=(100, 100, 400))
    for axes, static in (((), "wght.ttf"), (("--axes-a", "wght=100"), "default.ttf")):
        assert_same(blend("variable.ttf", SERIF, *axes, *QUICK), blend(static, SERIF, *QUICK, out="plain.ttf"))
    assert "it has wght" in refusal("variable.ttf", SERIF, "--axes-a", "wdth=80")
    assert "from 100 to 400" in refusal("variable.ttf", SERIF, "--axes-a", "wght=900")


@pytest.mark.parametrize(
    ("weights", "instances", "static"),
    [((38, 88, 250), {}, "default.ttf"), ((0, 0, 1000), {"Regular": {"wght": 1000}}, "wght.ttf")],
)
def test_a_weight_axis_on_its_own_scale_is_read_at_the_regular_or_the_default(weights, instances, static):
    made = blend(variable("variable.ttf", instances, wght=weights), SERIF, *QUICK)
    assert_same(made, blend(static, SERIF, *QUICK, out="plain.ttf"))
    assert made.report["style"] == "Regular"


def test_the_width_and_slope_of_an_instance_reach_the_blends_classes_and_names():
    font = variable("variable.ttf", wdth=(75, 100, 100), ital=(0, 0, 1))
    made = blend(font, SERIF, "--axes-a", "wdth=75,ital=1", "-l", 1, "--name", "Name Of Twenty Four Long", *QUICK)
    assert (made.name(1), made.name(17)) == ("Name Of Twenty Four Long Cn", "Condensed Italic")
    assert made.tables["OS/2"].usWidthClass == 3 and "Lato Italic wdth=75" in made.name(10)


def test_a_variable_parent_shows_the_letters_of_the_instance_that_is_read():
    options = ("--chars", "U+61-7A", "--method", "geometric")
    blend(SANS, DISPLAY, "--variable", *options, out="both.ttf")
    for value, parent in ((100, SANS), (0, DISPLAY)):
        made = blend("both.ttf", SERIF, "--axes-a", f"BLND={value}", "-l", 1, *options)
        assert min(overlap(made.ink(c), Face(parent).ink(c)) for c in "aefgrsz") > 0.9


def test_a_black_parent_that_calls_itself_regular_counts_as_black():
    def call_regular(font):
        font["OS/2"].usWeightClass = 400
        font["name"].removeNames(nameID=17)

    assert blend(edited(BLACK, "poster.ttf", call_regular), DISPLAY, "-l", 0.9, *QUICK).name(2).startswith("Bold")


def nest_deeply(font):
    name, order = "A", font.getGlyphOrder().copy()
    for depth in range(70):
        pen = TTGlyphPen({name: None})
        pen.addComponent(name, (1, 0, 0, 1, 0, 0))
        name = f"nest{depth}" if depth < 69 else "V"
        font["glyf"][name], font["hmtx"][name] = pen.glyph(), font["hmtx"]["A"]
    font.setGlyphOrder(order + [f"nest{depth}" for depth in range(69)])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda font: font.__delitem__("hmtx"), "'hmtx'"),
        (lambda font: setattr(font["head"], "unitsPerEm", 0), "em has 0 units"),
        (nest_deeply, "'V' is damaged, or nests components"),
    ],
)
def test_a_font_that_could_only_be_guessed_at_is_refused(edit, cause):
    font = TTFont(edited(SANS, "whole.ttf"), recalcBBoxes=edit is nest_deeply)
    edit(font)
    font.save("broken.ttf")
    assert cause in refusal("broken.ttf", SERIF, *QUICK)


def test_a_parents_name_cannot_spoil_a_ufo():
    parent = edited(SANS, "odd.ttf", lambda font: font["name"].setName("Ann\uffff\x01Lee", 0, 3, 1, 0x409))
    blend(parent, SERIF, *QUICK, "-o", "new.ufo")
    assert plistlib.loads(Path("new.ufo/fontinfo.plist").read_bytes())["copyright"].startswith("Ann Lee")


def test_what_is_not_a_font_is_refused_by_name():
    with zipfile.ZipFile("zip.ttf", "w") as archive:
        archive.writestr("font.ttf", "")
    Path("page.ttf").write_text("\n<!DOCTYPE html>")
    Path("cut.ttf").write_bytes(SANS.read_bytes()[:100_000])
    with open("huge.ttf", "wb") as file:
        file.truncate(300 << 20)
    edited(SANS, "few.ttf", keep="abcdefЖ")

    def to_private_use(font):
        for table in font["cmap"].tables:
            table.cmap = {0xE000 + code: name for code, name in table.cmap.items()}

    edited(SANS, "icons.ttf", to_private_use)
    causes = {"zip": "zip archive", "page": "web page", "cut": "past the end", "huge": "limit of 256 MB"}
    for name, cause in (causes | {"few": "draws 6 of", "icons": "icon font", "absent": "No such file"}).items():
        line = refusal(SERIF, f"{name}.ttf")
        assert f"{name}.ttf" in line and cause in line


def test_a_capitals_only_parent_still_gives_a_font_that_sets_english():
    made = blend(edited(BLACK, "capitals.ttf", keep=LETTERS[26:]), SANS, "--chars", "Hn’€é")
    assert made.characters == set("Hn’€é \xa0")
    assert (made.report["from_one_parent"], made.report["left_out"]) == ("né’€", "")
    assert made.stems("n", 150)[0] == pytest.approx(made.stems("H", 150)[0], rel=0.12)


def test_a_restricted_parent_needs_permission_and_passes_its_setting_on():
    restricted = edited(SANS, "restricted.ttf", lambda font: setattr(font["OS/2"], "fsType", 2))
    assert "--allow-restricted" in refusal(restricted, SERIF)
    assert blend(restricted, SERIF, "--allow-restricted", *QUICK).tables["OS/2"].fsType == 2


def test_scripts_that_need_shaping_are_left_out_by_name():
    def add_arabic(font):
        for table in font["cmap"].tables:
            table.cmap[0x628] = "b"

    parent = edited(SANS, "arabic.ttf", add_arabic)
    made = blend(parent, parent, "--method", "geometric")
    assert made.report["scripts_left_out"] == ["Arabic"] and "\u0628" not in made.characters


def test_a_web_font_that_claims_enormous_tables_is_refused_unread():
    data = bytearray(edited(SANS, "bomb.woff", lambda font: setattr(font, "flavor", "woff")).read_bytes())
    data[56:60] = b"\x7f\xff\xff\xff"
    Path("bomb.woff").write_bytes(data)
    assert "limit of 256 MB" in refusal("bomb.woff", SERIF)
    data = bytearray(edited(SANS, "big.woff2", lambda font: setattr(font, "flavor", "woff2")).read_bytes())
    data[16:20] = (200 << 20).to_bytes(4)
    Path("big.woff2").write_bytes(data)
    assert refusal("big.woff2", SERIF).endswith("it would unpack to 200 MB, which is over the limit of 128 MB\n")
