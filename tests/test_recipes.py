"""`fontblend recipe` and `fontblend make`, and corrections."""

import shutil
from pathlib import Path

import pytest
import tomllib
import ufoLib2

from helpers import BLACK, DISPLAY, QUICK, ROOT, SANS, SERIF, Face, blend, refusal, reports, run, variable


@pytest.fixture(autouse=True)
def parents(in_an_empty_folder):
    for source, name in ((SANS, "private/x/Regular.ttf"), (SERIF, "private/y/Regular.ttf"), (SANS, "a.ttf")):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, name)
    shutil.copy(SERIF, "b.ttf")


def recipe(*fonts):
    done = run("recipe", *fonts)
    Path("recipe.toml").write_text(done.stdout)
    return tomllib.loads(done.stdout)


def contents(path):
    files = sorted(Path(path).rglob("*.*")) or [Path(path)]
    return [file.read_bytes() for file in files]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("ttf", ("-l", 0.3, "--chars", "U+0-22,ag", "--from-b", "g", "--seed", 2**64 - 1, "--name", 'It\'s "7"')),
        ("otf", ("--as-published", "--steps", 3, "--chars", "a", "--style", "Bold")),
        ("ttf", ("-l", -0.2, "--mix", "weight=7%", "--shares", "A=1", "--constructions", "b:o", *QUICK)),
        ("woff2", ("--variable", *QUICK)),
        ("ufo", ("--line-spacing", "ascender=0.9,descender=-0.3", *QUICK)),
    ],
)
def test_a_recipe_makes_the_same_bytes_and_names_no_folder(kind, options):
    assert run("private/x/Regular.ttf", "private/y/Regular.ttf", *options, "-o", f"first.{kind}").returncode == 0
    assert recipe(f"first.{kind}")["a"] == "Regular.ttf"
    assert not any(b"private" in data for data in contents(f"first.{kind}") + contents("recipe.toml"))
    assert "--fonts" in refusal("make", "recipe.toml")
    done = run("make", "recipe.toml", "--fonts", "private", "-o", f"again.{kind}")
    assert done.stderr == "" and contents(f"again.{kind}") == contents(f"first.{kind}")


def test_a_recipe_keeps_the_instance_of_a_parent():
    made = blend(variable("variable.ttf", wght=(100, 100, 400)), "b.ttf", "--axes-a", "wght=200", *QUICK)
    assert recipe(made.path)["axes-a"] == "wght=200"
    assert contents(blend("make", "recipe.toml", out="again.ttf").path) == contents(made.path)


def test_a_recipe_may_be_written_by_hand_and_flags_come_before_it():
    text = 'format = 1\na = "x/Regular.ttf"\nb = "b.ttf"\nlambda = "20%"\nmethod = "geometric"\nchars = "AVHo"'
    Path("private/recipe.toml").write_text(text, "utf-8-sig")
    for flags, share in (((), 0.2), (("-l", 0.9), 0.9)):
        direct = blend("private/x/Regular.ttf", "b.ttf", "-l", share, *QUICK, out="direct.ttf")
        assert contents(blend("make", "private/recipe.toml", *flags).path) == contents(direct.path)
    assert blend("make", "private/recipe.toml", "--chars", "x").characters == set("x \xa0")


def test_a_recipe_may_give_one_character_a_share_a_construction_or_a_seed():
    shutil.copy(DISPLAY, "b.otf")
    text = 'format = 1\na = "a.ttf"\nb = "b.otf"\nlambda = 0.6\nchars = "Hgo"\nmix = { weight = "20%" }\n'
    Path("recipe.toml").write_text(text)
    plain = blend("make", "recipe.toml", out="plain.ttf")
    for fix, letter in (("[shares]\no = 1", "o"), ('from-b = "g"', "g"), ("[seeds]\ng = 7", "g")):
        Path("recipe.toml").write_text(text + fix)
        fixed = blend("make", "recipe.toml")
        assert [c for c in "Hgo" if fixed.ink(c) != plain.ink(c)] == [letter] and fixed.name(1) == plain.name(1), fix


def test_an_unknown_key_a_changed_parent_and_another_release_are_named():
    recipe(blend("a.ttf", "b.ttf", *QUICK).path)
    text = Path("recipe.toml").read_text()
    Path("odd.toml").write_text(text + "sed = 1")
    assert 'odd.toml: there is no key "sed"; did you mean seed?' in refusal("make", "odd.toml")
    Path("odd.toml").write_text(text.replace("fontblend ", "fontblend 0.0."))
    assert "was made with fontblend 0.0." in run("make", "odd.toml").stderr
    shutil.copy(BLACK, "b.ttf")
    assert "b.ttf: it is not the file that the recipe was made from; delete hash-b" in refusal("make", "recipe.toml")


def test_a_font_without_a_recipe_says_why_and_an_edited_one_still_has_its_own():
    assert "did not write it" in refusal("recipe", SANS) and "0.1.0" in refusal("recipe", ROOT / "tests/stamp-1.ttf")
    assert recipe(ROOT / "tests/stamp-2.ttf")["lambda"] == 0.5
    run("a.ttf", "b.ttf", *QUICK, "-o", "new.ufo")
    Path("new.ufo/glyphs/A_.glif").unlink()
    done = run("recipe", "new.ufo")
    assert "was changed" in done.stderr and 'b = "b.ttf"' in done.stdout


def corrections(em=1000):
    """A UFO with a square for e, and a turned one for o."""
    font = ufoLib2.Font()
    font.info.unitsPerEm = em
    square, turned = font.newGlyph("square"), font.newGlyph("o")
    square.unicodes, square.width, turned.width = [ord("e")], 700, 500
    square.appendAnchor({"name": "top", "x": 100, "y": 900})
    pen = square.getPen()
    pen.moveTo((100, 0))
    for point in ((100, 400), (500, 400), (500, 0)):
        pen.lineTo(point)
    pen.closePath()
    turned.getPen().addComponent("square", (-1, 0, 0, 1, 550, 0))
    font.newGlyph("logo")
    font.save("private/fixes.ufo", overwrite=True)
    return "private/fixes.ufo"


def test_corrections_replace_glyphs_and_survive_a_remake():
    pair = ("a.ttf", "b.ttf", "-m", "geometric", "--chars", "eéoH\u0302")
    plain, made = blend(*pair, out="plain.ttf"), blend(*pair, "--corrections", corrections())
    assert (made.report["corrected"], made.report["corrections_unused"]) == (["o", "square"], ["logo"])
    assert made.name(1) == plain.name(1) and made.ink("H").bounds == plain.ink("H").bounds
    assert recipe(made.path)["corrections"] == "fixes.ufo"
    for face in (made, blend("make", "recipe.toml", "--fonts", "private", "-l", 0.8, out="again.otf")):
        assert (face.ink("e").bounds, face.ink("o").bounds) == ((100, 0, 500, 400), (50, 0, 450, 400))
        assert face.width("e") == face.width("é") == 700 and face.ink("é").bounds[:2] == (100, 0)
        assert face.inks("e\u0302")[1].bounds[1] > 900


def test_a_ligature_is_joined_from_corrected_letters():
    pair = ("a.ttf", "b.ttf", "-m", "geometric", "--chars", "fl")
    plain, font = blend(*pair, "-o", "work.ufo", out="plain.ttf"), ufoLib2.Font.open("work.ufo")
    font["l"].move((0, 600))
    del font["f_l"]
    font.save()
    [ink] = blend(*pair, "--corrections", "work.ufo").inks("fl")
    assert ink.bounds[3] == pytest.approx(plain.ink("l").bounds[3] + 300, abs=2)


def test_a_blends_own_sources_can_be_its_corrections_and_are_never_written_over():
    pair = ("a.ttf", DISPLAY, "-m", "geometric", "--chars", "aé")
    first = blend(*pair, "-o", "work.ufo", out="first.ttf")
    made = blend(*pair, "-l", 0.1, "--corrections", "work.ufo")
    assert [made.ink(c).area for c in "aé"] == pytest.approx([first.ink(c).area for c in "aé"], rel=0.005)
    assert first.report["taken_whole"] and not made.report["taken_whole"]
    assert "an input" in refusal(*pair, "--corrections", "work.ufo", "-o", "work.ufo", "--force")
    assert "variable" in refusal(*pair, "--corrections", "work.ufo", "--variable", code=2)


def test_a_batch_makes_a_font_again_when_its_corrections_change():
    Path("private/list.csv").write_text("a,b,name,corrections\na.ttf,b.ttf,Fixed,fixes.ufo")
    statuses = [reports("batch", "private/list.csv", *QUICK)[0]["status"] for _ in map(corrections, (1000, 1000, 2000))]
    assert statuses == ["written", "unchanged", "written"] and Face("blends/Fixed-Regular.ttf").width("o") == 250


@pytest.mark.parametrize(("base", "cause"), [("o", "has itself for a component"), ("absent", "component absent")])
def test_a_correction_that_cannot_be_drawn_is_named(base, cause):
    glif = Path(corrections(), "glyphs/o.glif")
    glif.write_text(glif.read_text().replace('base="square"', f'base="{base}"'))
    assert cause in refusal("a.ttf", "b.ttf", *QUICK, "--corrections", "private/fixes.ufo")
