"""Runs the program, and reads what it writes with HarfBuzz, fontTools and the OpenType Sanitizer."""

import json
import os
import string
import subprocess
from pathlib import Path

import numpy as np
import ots
import pathops
import uharfbuzz as hb
from fontTools import designspaceLib, subset, varLib
from fontTools.misc.bezierTools import segmentPointAtT
from fontTools.ttLib import TTFont
from fontTools.ttLib.scaleUpem import scale_upem
from PIL import Image, ImageDraw

ROOT = Path(__file__).parent.parent
PROGRAM = ROOT / "target/release/fontblend"
FONTS = ROOT / "fonts"
SANS, BLACK = FONTS / "Lato-Regular.ttf", FONTS / "Lato-Black.ttf"
SERIF, GARALDE = FONTS / "Vollkorn-Regular.ttf", FONTS / "EBGaramond12-Regular.otf"
SCRIPT, DISPLAY, MONO = FONTS / "DancingScript-Regular.otf", FONTS / "lobster.otf", FONTS / "LeagueMono-Regular.otf"
LETTERS = string.ascii_letters
# For tests of everything but the drawing.
QUICK = ("--method", "geometric", "--chars", "AVHo")


def run(*arguments, env=None, **options):
    call = [PROGRAM, *map(str, arguments)]
    return subprocess.run(call, capture_output=True, text=True, env=os.environ | (env or {}), timeout=600, **options)


def reports(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def blend(*arguments, out="blend.ttf", **options):
    """The written font, once the sanitizer has accepted it."""
    [report] = reports(*arguments, "-o", out, **options)
    assert report["status"] == "written", report
    return Face(out, report)


def refusal(*arguments, code=1, **options):
    """The one line with which the program fails, having written nothing."""
    before = set(Path().rglob("*"))
    done = run(*arguments, **options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1), done
    assert set(Path().rglob("*")) == before
    return done.stderr


def edited(source, name, edit=None, keep=LETTERS + " ", features=("kern",)):
    """A small copy of a sample font, changed by `edit`."""
    font = TTFont(source)
    subsetter = subset.Subsetter(subset.Options(name_IDs=["*"], layout_features=features, notdef_outline=True))
    subsetter.populate(text=keep)
    subsetter.subset(font)
    if edit:
        edit(font)
    font.save(name)
    return Path(name)


def variable(name, instances=None, **axes):
    """A variable font with each axis's least, default and greatest value, whose letters shrink towards the far end.

    Its masters are left beside it, as default.ttf and under the axes' tags.
    """
    space = designspaceLib.DesignSpaceDocument()
    default = {tag: values[1] for tag, values in axes.items()}
    masters = {"default": (default, 2600)}
    for tag, (least, middle, most) in axes.items():
        space.addAxisDescriptor(name=tag, tag=tag, minimum=least, default=middle, maximum=most)
        masters[tag] = (default | {tag: least if middle == most else most}, 2000)
    for stem, (location, em) in masters.items():
        master = TTFont(edited(SANS, f"{stem}.ttf", lambda font, em=em: scale_upem(font, em)))
        master["head"].unitsPerEm = 2000
        space.addSourceDescriptor(font=master, location=location)
        master.save(f"{stem}.ttf")
    for style, location in (instances or {}).items():
        space.addInstanceDescriptor(styleName=style, location=default | location)
    varLib.build(space)[0].save(name)
    return Path(name)


def compiled(path, code="", needs=()):
    """A shared library of some C, which stands in for another of that name."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    options = ["-shared", "-fPIC", "-include", "unistd.h", f"-Wl,-soname,{Path(path).name},--no-as-needed"]
    subprocess.run(["cc", *options, "-o", path, *needs, "-x", "c", "-"], input=code, text=True, check=True)
    return Path(path).resolve()


class Face:
    """Lengths are in thousandths of an em."""

    def __init__(self, path, report=None, **axes):
        self.path, self.report, self.tables = Path(path), report, TTFont(path)
        if report:
            assert ots.sanitize(str(path), capture_output=True).returncode == 0
        self.font = hb.Font(hb.Face(self.path.read_bytes()))
        self.font.set_variations(axes)
        self.scale = 1000 / self.font.face.upem
        self.characters = set(map(chr, self.tables.getBestCmap()))

    def name(self, number):
        return self.tables["name"].getDebugName(number)

    def shape(self, text, language="en", **features):
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.language = language
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer, features)
        return [(info.codepoint, place) for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)]

    def glyphs(self, text, **setting):
        return [self.tables.getGlyphName(glyph) for glyph, _ in self.shape(text, **setting)]

    def width(self, text, **setting):
        return self.scale * sum(place.x_advance for _, place in self.shape(text, liga=False, calt=False, **setting))

    def kerning(self, pair, **setting):
        return self.width(pair, **setting) - self.width(pair, kern=False, **setting)

    def inks(self, text, **setting):
        """The overlap-free ink of each shaped glyph, in its place."""
        inks, x = [], 0
        for glyph, place in self.shape(text, calt=False, **setting):
            path = pathops.Path()
            self.font.draw_glyph_with_pen(glyph, path.getPen())
            path.simplify()
            s = self.scale
            inks.append(path.transform(s, 0, 0, s, s * (x + place.x_offset), s * place.y_offset))
            x += place.x_advance
        return inks

    def ink(self, character):
        return self.inks(character)[0]

    def across(self, character, left, bottom, right, top):
        """The pieces of a character's ink within a box."""
        box = pathops.Path()
        box.moveTo(left, bottom)
        for point in ((right, bottom), (right, top), (left, top)):
            box.lineTo(*point)
        box.close()
        crossed = pathops.op(self.ink(character), box, pathops.PathOp.INTERSECTION)
        return sorted(crossed.contours, key=lambda piece: piece.bounds)

    def stems(self, character, y):
        """The widths of the strokes that a level line crosses."""
        return [piece.area * 2 for piece in self.across(character, -2000, y, 3000, y + 0.5)]

    def crossings(self, character, y):
        """Where a level line enters and leaves the ink."""
        return [x for piece in self.across(character, -2000, y, 3000, y + 0.5) for x in piece.bounds[::2]]

    def bar(self, character):
        """The thickness of the lowest stroke in the middle of a character."""
        x = sum(self.ink(character).bounds[::2]) / 2
        return self.across(character, x, -2000, x + 0.5, 3000)[0].area * 2


def pixels(ink):
    """Which of the whole units around the origin are inked."""
    inked = np.zeros((1700, 3200), bool)
    for contour in ink.contours:
        points = []
        for verb, controls in contour:
            if verb in (pathops.PathVerb.QUAD, pathops.PathVerb.CUBIC):
                curve = [points[-1], *controls]
                points += [segmentPointAtT(curve, step / 12) for step in range(1, 13)]
            else:
                points += controls
        image = Image.new("1", inked.shape[::-1])
        ImageDraw.Draw(image).polygon([(x + 400, y + 500) for x, y in points], 1)
        inked ^= np.asarray(image)
    return inked


def overlap(a, b):
    """Intersection over union, on pixels: boolean operations fail on outlines that nearly coincide."""
    a, b = pixels(a), pixels(b)
    return np.count_nonzero(a & b) / np.count_nonzero(a | b)
