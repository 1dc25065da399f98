"""`fontblend family`."""

import shutil
from pathlib import Path

import pytest
import tomllib

from helpers import (
    BLACK,
    DISPLAY,
    LETTERS,
    SANS,
    SCRIPT,
    SERIF,
    Face,
    blend,
    edited,
    overlap,
    refusal,
    reports,
    run,
    variable,
)

OPTIONS = ("--name", "Both", "-m", "geometric", "--chars", "AHagÅ")


def style(source, path, weight=400, is_italic=False, ascent=1.0):
    def edit(font):
        os2, em = font["OS/2"], font["head"].unitsPerEm
        os2.usWeightClass, os2.fsSelection, font["head"].macStyle = weight, int(is_italic), 2 * is_italic
        font["hhea"].ascent, font["hhea"].descent, font["hhea"].lineGap = round(ascent * em), -em // 4, 0
        os2.usWinAscent, os2.usWinDescent = round(1.1 * em), em // 2
        for number in (2, 17):
            font["name"].removeNames(nameID=number)

    Path(path).parent.mkdir(exist_ok=True)
    return edited(source, path, edit, keep=LETTERS + " Å")


@pytest.fixture(autouse=True)
def families(in_an_empty_folder):
    style(SANS, "a/1.ttf")
    style(BLACK, "a/2.ttf", 700)
    style(DISPLAY, "a/3.otf", 700, True, ascent=1.05)
    style(SANS, "a/4.ttf", 300)
    style(SERIF, "b/plain.ttf", ascent=0.9)
    style(SERIF, "b/heavy.ttf", 700, ascent=0.9)
    style(DISPLAY, "b/both.otf", 700, True, ascent=0.8)
    style(SCRIPT, "b/italic.otf", 400, True)


def lines(path):
    hhea, os2 = (Face(path).tables[tag] for tag in ("hhea", "OS/2"))
    return hhea.ascent, hhea.descent, hhea.lineGap, os2.sTypoAscender, os2.usWinAscent, os2.usWinDescent


def test_styles_are_paired_and_linked_with_one_line_spacing():
    done = run("family", "a", "b", *OPTIONS, "-o", "out")
    assert done.returncode == 0 and "of a have no partner: Light\n" in done.stdout
    assert "of b have no partner: Italic\n" in done.stdout
    names = {path.name: (Face(path).name(1), Face(path).name(2)) for path in Path("out").glob("*.ttf")}
    assert names == {f"Both-{s.replace(' ', '')}.ttf": ("Both", s) for s in ("Regular", "Bold", "Bold Italic")}
    assert "Lato + 50% Vollkorn" in Face("out/Both-Bold.ttf").name(10)
    assert {lines(path) for path in Path("out").glob("*.ttf")} == {(1900, -500, 0, 1900, 2200, 1000)}


def test_the_styles_take_the_same_letters_from_the_same_parent():
    # Alone, the first two pairs would be led by opposite families, and the last would blend its a.
    for weight, (x, y) in {400: (SANS, DISPLAY), 700: (DISPLAY, SANS), 900: (BLACK, SANS)}.items():
        style(x, f"x/{weight}.otf", weight)
        style(y, f"y/{weight}.otf", weight)
    styles = reports("family", "x", "y", *OPTIONS, "--mix", "serifs=0.5")
    [chosen] = {tomllib.loads(run("recipe", *line["outputs"]).stdout)["constructions"] for line in styles}
    assert chosen.startswith("a:") and all("a" in "".join(line["taken_whole"].values()) for line in styles)
    assert not blend("x/900.otf", "y/900.otf", *OPTIONS).report["taken_whole"]
    bold = Face(*styles[1]["outputs"]).ink("a")
    alone, led = (blend("x/700.otf", "y/700.otf", *OPTIONS, *more).ink("a") for more in ((), ("--from-a", "a")))
    assert overlap(bold, led) > 0.95 > overlap(bold, alone)


def test_the_line_spacing_makes_room_for_the_tallest_style():
    assert run("family", "a", "b", *OPTIONS, "--line-spacing", "ascender=0.5,descender=-0.1").returncode == 0
    [(ascent, *_, top, _)] = {lines(path) for path in Path("Both").glob("*.ttf")}
    assert ascent == 1000 and 0 <= top - max(Face(path).tables["head"].yMax for path in Path("Both").glob("*.ttf")) < 20


def test_separate_runs_with_one_name_get_one_line_spacing():
    runs = (("a/1.ttf", "b/plain.ttf", "-l", 0.2), ("b/heavy.ttf", "a/2.ttf", "-l", 0.3))
    assert {lines(blend(*pair, *OPTIONS).path) for pair in runs} == {(1900, -500, 0, 1900, 2200, 1000)}


def test_the_stylesheet_gives_a_browser_each_style(browser):
    name = 'Żó "</style>'
    call = ("family", "a", "b", *OPTIONS[2:], "--name", name, "-o", "site", "-o", "site/web #1/{name}.woff2")
    assert [run(*call).returncode for _ in range(2)] == [0, 0]
    Path("site/page.html").write_text(f"<style>{Path('site/Żóstyle.css').read_text()}</style>")
    browser.get(Path("site/page.html").resolve().as_uri())
    loaded = "Promise.all([...document.fonts].map(font => font.load()))"
    found = browser.execute_async_script(f"{loaded}.then(all => arguments[0](all.map(f => [f.weight, f.style])))")
    assert found == [["400", "normal"], ["700", "normal"], ["700", "italic"]]
    rule = browser.execute_script("return document.styleSheets[0].cssRules[0].style.cssText")
    assert 'Żó \\"</style>' in rule and rule.index("web%20%231/") < rule.index(".ttf")
    Path("site/Żóstyle.css").write_text("body { color: red }")
    assert "--force" in refusal(*call)


def test_styles_whose_real_weights_are_one_keep_their_declared_names():
    for folder in "xy":
        style(BLACK, f"{folder}/regular.ttf")
        style(BLACK, f"{folder}/bold.ttf", 700)
    assert blend("x/regular.ttf", "y/regular.ttf", *OPTIONS).report["style"] == "Bold"
    assert [line["style"] for line in reports("family", "x", "y", *OPTIONS)] == ["Regular", "Bold"]


def test_a_variable_parent_gives_each_style_that_the_other_family_has():
    parent = variable("variable.ttf", wght=(300, 300, 700), ital=(0, 0, 1))
    assert [line["style"] for line in reports("family", parent, "b", *OPTIONS)] == [
        "Regular", "Bold", "Italic", "Bold Italic",
    ]  # fmt: skip
    alone = blend(parent, "b/heavy.ttf", "--axes-a", "wght=700", *OPTIONS)
    assert Face("Both/Both-Bold.ttf").width("H") == alone.width("H")


def test_a_family_is_made_again_from_its_recipe_or_from_its_folders():
    run("family", "a", "b", *OPTIONS, "-l", 0.3, "-o", "first")
    Path("styles.toml").write_text(run("recipe", "first").stdout)
    Path("one.toml").write_text(run("recipe", "first/Both-Bold.ttf").stdout)
    text = 'format = 1\na = "a"\nb = "b"\nlambda = 0.3\nname = "Both"\nmethod = "geometric"\nchars = "AHagÅ"'
    Path("folders.toml").write_text(text)
    for kind, out, count in (("styles", "styles", 4), ("folders", "folders", 4), ("one", "one/{name}.ttf", 1)):
        assert run("make", f"{kind}.toml", "--fonts", "a", "--fonts", "b", "-o", out).returncode == 0
        same = [path.read_bytes() == Path("first", path.name).read_bytes() for path in Path(kind).iterdir()]
        assert same == [True] * count, kind


def test_a_bad_or_repeated_font_is_named_and_the_rest_are_blended():
    Path("a/bad.ttf").write_text("")
    shutil.copy("a/1.ttf", "a/copy.ttf")
    for _ in ("before", "after its own blends are among the parents"):
        done = run("family", "a", "b", *OPTIONS, "-o", "a/out")
        assert done.returncode == 1 and "bad.ttf" in done.stderr and done.stdout.endswith("font: a/copy.ttf\n")
    assert len(list(Path("a/out").iterdir())) == 4


def test_wrong_calls_are_refused_before_any_work():
    assert "--name" in refusal("family", "a", "b", code=2)
    assert "one lambda" in refusal("family", "a", "b", *OPTIONS, "--sweep", 3, code=2)
    assert "twice" in refusal("family", "a", "b", *OPTIONS, "-o", "one.ttf", code=2)
    shutil.copy("a/4.ttf", "a/Both-Bold.ttf")
    assert "an input" in refusal("family", "a", "b", *OPTIONS, "-o", "a", "--force")
    assert "a/2.ttf has Bold, and b/plain.ttf has Regular" in refusal("family", "a/2.ttf", "b/plain.ttf", *OPTIONS)
