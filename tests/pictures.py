"""Draws docs/traits.png and docs/models.png from the sample fonts: `python tests/pictures.py`, after `tests/run`."""

import contextlib
import tempfile

from PIL import Image, ImageDraw, ImageFont

from helpers import BLACK, GARALDE, LETTERS, MONO, ROOT, SANS, SERIF, blend, edited

LABELS = 300  # pixels


def sheet(name, rows, size, width):
    """Each row is a label, a font file and its text. The parents' rows are grey."""
    image = Image.new("L", (width, int(1.15 * size) * len(rows) + size // 4), 255)
    pen = ImageDraw.Draw(image)
    for row, (label, font, text, shade) in enumerate(rows):
        y = int(1.15 * size) * row + size
        pen.text((16, y), label, 90, ImageFont.truetype(SANS, 22), anchor="ls")
        pen.text((LABELS, y), text, shade, ImageFont.truetype(font, size), anchor="ls")
    image.quantize(16).save(ROOT / "docs" / name, optimize=True)


def traits():
    text = "Hamburgefonstiv"
    mixes = ["weight=1,serifs=0", "weight=0,serifs=1", "contrast=0,x-height=1", "width=-0.5,spacing=1"]
    fonts = [blend(BLACK, GARALDE, "--chars", text, "--mix", mix, out=f"{mix}.ttf").path for mix in mixes]
    rows = [(mix, font, text, 0) for mix, font in zip(mixes, fonts, strict=True)]
    sheet("traits.png", [("1: Lato Black", BLACK, text, 150), *rows, ("0: EB Garamond", GARALDE, text, 150)], 100, 1300)


def models():
    hidden, rows = "BGKMRSabegkrs", []
    for style, source in (SERIF, MONO), (GARALDE, BLACK):
        lacking = edited(style, "lacking.ttf", keep="".join(set(LETTERS + " ") - set(hidden)))
        rows.append(("The source", source, hidden, 150))
        for label, method in ("geometric", "geometric"), ("The default", "condition"):
            made = blend(lacking, source, "-l", 1, "--chars", hidden, "-m", method, out=f"{style.stem}-{method}.ttf")
            rows.append((label, made.path, hidden, 0))
        rows.append(("The designer's, hidden", style, hidden, 150))
    sheet("models.png", rows, 130, 1560)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        traits()
        models()
