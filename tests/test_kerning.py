"""Kerning, however a parent stores it, against what HarfBuzz does with that parent."""

import pytest
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from helpers import LETTERS, SANS, Face, blend, edited, refusal

PAIRS = ("AV", "To", "VA", "ГА", "Г.", "A.")


def parent(code, legacy=None, copies=1):
    def edit(font):
        del font["GPOS"]
        names = {"Ge": font.getBestCmap()[ord("Г")], "CyA": font.getBestCmap()[ord("А")]}
        addOpenTypeFeaturesFromString(font, code.format(**names).replace("((", "{").replace("))", "}"))
        if legacy:
            table = KernTable_format_0()
            table.coverage, table.kernTable = 1, legacy
            font["kern"] = newTable("kern")
            font["kern"].version, font["kern"].kernTables = 0, [table] * copies

    return edited(SANS, "parent.ttf", edit, keep=LETTERS + " .ГА")


def distance(face, pair):
    """From the first glyph's origin to the second's."""
    (_, first), (_, second) = face.shape(pair)
    return face.scale * (first.x_advance - first.x_offset + second.x_offset)


@pytest.mark.parametrize(
    ("code", "legacy"),
    [
        ("feature kern (( pos A <0 0 0 0> V <-200 0 -200 0>; pos T <0 0 -40 0> o <0 0 -300 0>; )) kern;", None),
        ("feature kern (( pos [A] <-60 0 -200 0> [V] <-90 0 0 0>; )) kern;", None),
        ("feature dist (( pos A V -200; )) dist; feature kern (( pos A V -60; pos T o -80; )) kern;", None),
        ("feature dist (( pos A V -200; )) dist;", {("T", "o"): -120}),
        ("feature kern (( script cyrl; pos {Ge} [{CyA} period] -200; pos A V -90; )) kern;", {("A", "V"): -300}),
        ("feature kern (( script latn; pos A V -90; script cyrl; pos [A {Ge}] period -200; )) kern;", None),
        ("feature cust (( script latn; language dflt required; pos A V -150; )) cust;", None),
    ],
)
def test_pairs_stand_as_far_apart_as_in_the_parent(code, legacy):
    path = parent(code, legacy)
    made, wanted = blend(path, path, "--method", "geometric", "--chars", "".join(PAIRS)), Face(path)
    assert any(distance(wanted, pair) != wanted.width(pair[0]) for pair in PAIRS)
    assert [distance(made, pair) for pair in PAIRS] == [distance(wanted, pair) for pair in PAIRS]


def test_kerning_too_small_to_see_is_dropped():
    path = parent("feature kern (( pos A V -4; pos T o -8; )) kern;")
    made = blend(path, path, "--method", "geometric", "--chars", "AVTo")
    assert (made.kerning("AV"), made.kerning("To")) == (0, -4)


def test_too_many_subtables_are_refused_in_either_table():
    assert "20000 subtables" in refusal(parent("", {("A", "V"): -1}, copies=20_001), SANS)

    def repeat(font):
        del font["GPOS"]
        addOpenTypeFeaturesFromString(font, "feature kern { pos A V -1; } kern;")
        [lookup] = font["GPOS"].table.LookupList.Lookup
        lookup.SubTable *= 150
        font["GPOS"].table.LookupList.Lookup *= 150

    assert "20000 subtables" in refusal(edited(SANS, "many.ttf", repeat), SANS)


def test_thousands_of_characters_that_share_an_outline_share_its_kerning():
    def add_han(font):
        for table in font["cmap"].tables:
            table.cmap |= dict.fromkeys(range(0x4E00, 0x4E00 + 18_000), "A")

    path = edited(SANS, "han.ttf", add_han)
    made = blend(path, path, "--method", "geometric")
    assert len(made.characters) > 18_000 and made.kerning("\u9000V") == Face(path).kerning("\u9000V") != 0
