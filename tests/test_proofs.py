"""Specimens, and the pages and fonts in Chromium."""

import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image
from selenium.webdriver import Keys

from helpers import DISPLAY, QUICK, SANS, SERIF, Face, blend, edited, run

HOSTILE = "</script><img src=x onerror='document.title=1'>\"$(touch x)"


def visit(browser, path):
    browser.get(Path(path).resolve().as_uri())
    browser.execute_async_script("Promise.all([...document.fonts].map(font => font.load())).then(arguments[0])")
    return lambda selector: browser.find_element("css selector", selector)


def width(browser, element):
    script = (
        "const r = document.createRange(); r.selectNodeContents(arguments[0]); return r.getBoundingClientRect().width"
    )
    return browser.execute_script(script, element)


def test_a_specimen_has_a_row_for_each_parent_and_blend():
    sizes = []
    for steps in (1, 3):
        assert run(SANS, SERIF, *QUICK, "--sweep", steps, "--proof", "proof.png", "--text", "AVHo").returncode == 0
        with Image.open("proof.png") as image:
            sizes.append(image.height)
            assert image.getextrema() == (0, 255)
    assert sizes[1] / sizes[0] == pytest.approx(5 / 3, rel=0.06)


@pytest.mark.parametrize("kind", [(), ("--variable",)])
def test_the_slider_runs_between_the_parents_and_gives_a_command_that_works(browser, kind):
    browser.set_window_size(1200, 800)
    blend(SANS, DISPLAY, "--chars", "AVaé", *kind, "--proof", "proof.html", "--text", "AVaé")
    find = visit(browser, "proof.html")
    assert find("#summary").text.startswith("50% Lato") and find("#grid :nth-child(3).whole").text == "a"
    for key, parent, end in ((Keys.END, SANS, "#first"), (Keys.HOME, DISPLAY, "#second")):
        find("#slider").send_keys(key)
        assert f"100% {find(end).text}" in find("#summary").text
        assert width(browser, find("#sizes p")) == pytest.approx(Face(parent).width("AVaé") * 0.096, abs=2)
    find("#text").send_keys("V")
    assert find("#sizes p:last-child").text == "AVaéV"
    assert find("#sizes p:last-child").value_of_css_property("font-size") == "14px"
    command = shlex.split(find("#command").text)
    assert run(*command[1:]).returncode == 0
    [written] = Path().glob("*.woff2")
    assert written.name in find("#rule").text


def test_names_and_text_stay_text_and_the_page_fits_a_phone(browser):
    def rename(font):
        font["name"].names = []
        font["name"].setName(HOSTILE, 1, 3, 1, 0x409)

    parent = edited(SANS, "it's $(here).ttf", rename)
    blend(parent, SERIF, *QUICK, "--proof", "proof.html", "--text", HOSTILE)
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    find = visit(browser, "proof.html")
    assert find("#first").text == find("#sizes p").text == HOSTILE and not browser.find_elements("tag name", "img")
    assert shlex.split(find("#command").text)[1] == parent.name
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_gallery_shows_every_blend_and_the_cleanest_first(browser):
    Path("fonts").mkdir()
    for source, name in ((DISPLAY, 'a "#1".otf'), (SANS, "b.ttf"), (SERIF, "c.ttf")):
        shutil.copy(source, f"fonts/{name}")
    for _ in ("written", "unchanged"):
        assert run("batch", "fonts", "--chars", "Gag", "-m", "geometric", "--gallery", "site/all.html").returncode == 0
        assert visit(browser, "site/all.html")("article a").text == "50% Lato + 50% Vollkorn"
        assert browser.execute_script("return [...document.fonts].map(font => font.status)") == ["loaded"] * 3
