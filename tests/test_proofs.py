"""Specimens, and the static pages and their fonts in browsers."""

import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image
from selenium.webdriver import Keys

from helpers import DISPLAY, QUICK, SANS, SERIF, Face, blend, run
from pages import HOSTILE, Page, renamed, until


def visit(browser, path):
    browser.get(Path(path).resolve().as_uri())
    browser.execute_async_script(
        "Promise.allSettled([...document.fonts].map(font => font.load())).then(() => arguments[0]())"
    )
    return Page(browser)


def test_a_specimen_has_a_row_for_each_parent_and_blend():
    sizes = []
    for steps in (1, 3):
        assert run(SANS, SERIF, *QUICK, "--sweep", steps, "--proof", "proof.png", "--text", "AVHo").returncode == 0
        with Image.open("proof.png") as image:
            sizes.append(image.height)
            assert image.getextrema() == (0, 255)
    assert sizes[1] / sizes[0] == pytest.approx(5 / 3, rel=0.06)


@pytest.mark.parametrize("kind", [(), ("--variable",)])
def test_the_slider_runs_between_the_parents_and_gives_a_command_that_works(each_browser, kind):
    blend(SANS, DISPLAY, "--chars", "AVaé", *kind, "--proof", "proof.html", "--text", "AVaé")
    page = visit(each_browser, "proof.html")
    assert page("#summary").text.startswith("50% Lato") and "a" in page.texts(".all .whole")
    assert page("#first").rect["x"] < page("#slider").rect["x"] < page("#second").rect["x"]
    for key, parent, end in ((Keys.HOME, SANS, "#first"), (Keys.END, DISPLAY, "#second")):
        page("#slider").send_keys(key)
        assert f"100% {page(end).text}" in page("#summary").text and not page.all(".whole, .doubtful")
        assert page.width("#sizes p") == pytest.approx(Face(parent).width("AVaé") * 0.096, abs=2)
    page("#text").send_keys("V")
    assert page("#sizes p:last-child").text == "AVaéV"
    assert page("#sizes p:last-child").value_of_css_property("font-size") == "14px"
    assert "--chars" in page("#subset").text and run(*shlex.split(page("#command").text)[1:]).returncode == 0
    [written] = Path().glob("*.woff2")
    assert written.name in page("#rule").text and written.with_suffix(".ttf").exists()
    if kind:
        page("#slider").send_keys(Keys.LEFT)
        assert "--lambda 0.01" in page("#static-command").text and '"BLND" 1;' in page("#rule").text


def test_the_slider_stands_at_its_share_and_keeps_its_place_after_back(each_browser):
    run(SANS, SERIF, *QUICK, "-l", "0.9", "-l", "0.8", "-l", "0.2", "--proof", "proof.html")
    page = visit(each_browser, "proof.html")
    assert page("#slider").get_property("value") == "10" and page("#summary").text.startswith("90% Lato")
    page("#slider").send_keys(Keys.RIGHT, Keys.RIGHT)
    each_browser.get("about:blank")
    each_browser.back()
    assert page("#slider").get_property("value") == "80" and page("#summary").text.startswith("20% Lato")
    assert "--lambda 0.2" in page("#command").text


def test_a_proof_marks_what_the_blend_lacks_and_enlarges_a_glyph_with_its_reason(each_browser):
    blend(SANS, DISPLAY, *QUICK, "--from-b", "o", "--proof", "proof.html", "--text", "AxV o")
    page = visit(each_browser, "proof.html")
    assert page.texts("#sizes p:last-child mark") == ["x"]
    [group] = [group for group in page.all("details.whole") if "as chosen" in group.text]
    group.find_element("tag name", "button").click()
    assert page("#large").text == "o" and page("#large").rect["height"] > 300
    assert "Built as in one parent: as chosen" in page("#reasons").text


def test_a_proof_gives_the_font_that_its_command_makes(browser, download):
    blend(SANS, SERIF, *QUICK, "--proof", "proof.html")
    page = visit(browser, "proof.html")
    page("#slider").send_keys(Keys.LEFT)
    font = download(page("#download"))
    given = font.rename("given.woff2").read_bytes()
    assert run(*shlex.split(page("#command").text)[1:]).returncode == 0 and font.read_bytes() == given


def test_names_and_text_stay_text_and_the_page_fits_a_phone(browser):
    parent = renamed(SANS, "it's $(here).ttf", HOSTILE)
    blend(parent, SERIF, *QUICK, "--proof", "proof.html", "--text", HOSTILE)
    page = visit(browser, "proof.html")
    assert page("#first").text == page("#sizes p").text == HOSTILE and not page.all("img")
    assert shlex.split(page("#command").text)[1] == parent.name
    assert page.fits_a_phone()


def test_a_gallery_shows_every_blend_and_the_cleanest_first(each_browser):
    Path("fonts").mkdir()
    for source, name in ((DISPLAY, 'a "#1".otf'), (SANS, "b.ttf"), (SERIF, "c.ttf")):
        shutil.copy(source, f"fonts/{name}")
    call = ("batch", "fonts", "--chars", "Gag", "-m", "geometric", "--text", "Gags", "--gallery", "site/all.html")
    for _ in ("written", "unchanged"):
        assert run(*call, "-o", "site/fonts/{a}-{b}.ttf").returncode == 0
        page = visit(each_browser, "site/all.html")
        assert page("article a").text == "50% Lato + 50% Vollkorn"
        assert each_browser.execute_script("return [...document.fonts].map(font => font.status)") == ["loaded"] * 3
        family = Face("site/fonts/b-c.ttf").name(1)
        assert family in page("article small").text and "geometric" in page("article small").text
        assert page.texts("mark") == ["s"] * 3
        assert page.texts("article:last-child .whole")[0].startswith("Built as in one parent: the parents build")


def test_a_gallery_reaches_fonts_outside_its_folder_and_says_which_is_missing(browser):
    Path("pairs.csv").write_text(f"a,b\n{SANS},{SERIF}\n{SANS},{DISPLAY}\n")
    assert run("batch", "pairs.csv", *QUICK, "--gallery", "site/all.html").returncode == 0
    [gone] = Path("blends").glob("*lobster*")
    gone.unlink()
    page = visit(browser, "site/all.html")
    [problem] = until(lambda: page.texts(".problem"))
    assert f"{gone.name} is missing" in problem and len(page.all(".set")) == 1
