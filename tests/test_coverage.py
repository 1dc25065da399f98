"""Characters that one parent lacks, or both."""

import unicodedata

import pathops
import pytest

from helpers import BLACK, GARALDE, LETTERS, MONO, SANS, SERIF, Face, blend, edited, refusal

GEOMETRIC = ("--method", "geometric")
TILES = "".join(map(chr, range(0x2500, 0x25A0)))


def test_what_either_parent_draws_is_kept_in_the_scripts_that_both_cover():
    small = edited(BLACK, "small.ttf", keep=LETTERS + " áπ")
    made = blend(small, SERIF, *GEOMETRIC)
    assert set("ơŁ₹‰ếẃπ") <= made.characters and not set("ЖΣ") & made.characters
    assert set("ơ₹ẃ") <= set(made.report["from_one_parent"]) and "Ж" in made.report["left_out"]
    # An accented letter has the blend's own base, and the blend's mark where there is one.
    glyf = made.tables["glyf"]
    parts = {name: [part.glyphName for part in glyf[name].components] for name in ("wacute", "aacute")}
    assert parts["wacute"] == ["w", parts["aacute"][1]] and made.width("ẃ") == made.width("w")
    assert made.ink("ẃ").bounds[3] == pytest.approx(made.ink("á").bounds[3], abs=20)
    assert made.kerning("ẂA") == made.kerning("WA") != 0


def test_a_script_of_one_parent_is_kept_on_request():
    made = blend(edited(BLACK, "latin.ttf"), SERIF, *GEOMETRIC, "--scripts", "cyrillic")
    assert "Ж" in made.characters and "Σ" not in made.characters
    assert made.stems("Г", 300)[0] == pytest.approx(made.stems("H", 200)[0], rel=0.15)
    assert made.kerning("Г.") == Face(SERIF).kerning("Г.") != 0
    assert "Cyrillic" in refusal(SANS, SERIF, "--scripts", "Klingon", code=2)


def test_hyphens_and_spaces_that_neither_parent_has_are_derived():
    a, b = (edited(font, font.name, keep=LETTERS + " -") for font in (SANS, SERIF))
    made = blend(a, b, *GEOMETRIC)
    assert set("\u2010\u2011\u2002\u2009\u202f") <= made.characters
    assert made.ink("\u2011").bounds == made.ink("-").bounds
    assert made.width("\u2003") == 1000 and 0 < made.width("\u202f") == made.width("\u2009") < made.width(" ")
    mono = blend(MONO, MONO, *GEOMETRIC, "--chars", "a\u202f\u2003")
    assert mono.width("\u202f") == mono.width("\u2003") == mono.width("a")


@pytest.fixture
def tiled():
    def add_tiles(font):
        for table in font["cmap"].tables:
            if table.isUnicode():
                table.cmap |= dict.fromkeys(map(ord, TILES), "x")

    return blend(edited(MONO, "tiles.otf", add_tiles), MONO, *GEOMETRIC, "--chars", "x" + TILES)


def crossings(ink, x0, y0, x1, y1):
    """Where the ink crosses a thin strip."""
    strip = pathops.Path()
    strip.moveTo(x0, y0)
    for corner in ((x1, y0), (x1, y1), (x0, y1)):
        strip.lineTo(*corner)
    strip.close()
    along = slice(0, 4, 2) if x1 - x0 > y1 - y0 else slice(1, 4, 2)
    return sorted(piece.bounds[along] for piece in pathops.op(ink, strip, pathops.PathOp.INTERSECTION).contours)


def test_box_drawing_meets_its_neighbours(tiled):
    hhea, width = tiled.tables["hhea"], tiled.width("x")
    _, bottom, _, top = tiled.ink("█").bounds
    assert tiled.ink("█").bounds[::2] == (0, width) and {tiled.width(tile) for tile in TILES} == {width}
    assert top - bottom == tiled.scale * (hhea.ascent - hhea.descent + hhea.lineGap)
    edges = {
        "LEFT": (0, bottom, 1, top),
        "RIGHT": (width - 1, bottom, width, top),
        "UP": (0, top - 1, width, top),
        "DOWN": (0, bottom, width, bottom + 1),
    }
    for tile in TILES[:128]:
        name = unicodedata.name(tile).replace("HORIZONTAL", "LEFT RIGHT").replace("VERTICAL", "UP DOWN")
        if "DASH" in name or "DIAGONAL" in name:
            continue
        weight, wanted = None, dict.fromkeys(edges, [])
        for words in map(str.split, name.split(" AND ")):
            weight = next(
                (at for at, kind in enumerate(("LIGHT", "HEAVY", "DOUBLE", "SINGLE")) if kind in words), weight
            )
            for side in edges.keys() & words:
                line = ("─━═─" if side in ("LEFT", "RIGHT") else "│┃║│")[weight]
                wanted[side] = crossings(tiled.ink(line), *edges[side])
        assert {side: crossings(tiled.ink(tile), *edge) for side, edge in edges.items()} == wanted, name
    assert [len(list(tiled.ink(tile).contours)) for tile in "┼╔╬╫╭┄"] == [1, 2, 4, 1, 1, 3]


def test_blocks_and_shades_ink_their_share_of_the_cell(tiled):
    shares = {"▀": 0.5, "▁": 0.125, "▊": 0.75, "▕": 0.125, "░": 0.25, "▒": 0.5, "▓": 0.75, "▚": 0.5, "▟": 0.75}
    full = tiled.ink("█")
    assert {tile: tiled.ink(tile).area / full.area for tile in shares} == pytest.approx(shares, abs=0.01)
    quarters = ("UPPER LEFT", "UPPER RIGHT", "LOWER LEFT", "LOWER RIGHT")
    x, y = full.bounds[2] / 2, (full.bounds[1] + full.bounds[3]) / 2
    for tile in TILES[-10:]:
        for name in quarters:
            point = (x + (50 if "RIGHT" in name else -50), y + (50 if "UPPER" in name else -50))
            assert tiled.ink(tile).contains(point) == (name in unicodedata.name(tile)), tile
    # A shade's pattern runs on across cells: its margins add up to the gap between its dots.
    dots = sorted({piece.bounds[::2] for piece in tiled.ink("░").contours})
    assert dots[0][0] + full.bounds[2] - dots[-1][1] == pytest.approx(dots[1][0] - dots[0][1], abs=1)


def test_a_lent_mark_below_keeps_its_distance_from_the_letter():
    lacking = edited(BLACK, "lacking.ttf", keep=LETTERS + " â")
    owner = edited(GARALDE, "owner.otf", keep=LETTERS + " âṋ")
    made = blend(lacking, owner, "--lambda", 1, "--chars", "âṋ", *GEOMETRIC)
    tops = [min(contour.bounds[3] for contour in face.ink("ṋ").contours) for face in (made, Face(owner))]
    assert tops[0] == pytest.approx(tops[1], abs=3) and tops[0] < 0
