"""The studio: its page in Chromium, and what its server refuses."""

import json
import os
import shutil
import subprocess
import zipfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import tomllib
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from helpers import DISPLAY, PROGRAM, QUICK, SANS, SERIF, Face, blend, edited, refusal, run, variable
from pages import HOSTILE, Page, renamed, until

DROP = """const [target, input] = arguments, dataTransfer = new DataTransfer();
    for (const file of input.files) dataTransfer.items.add(file);
    input.remove();
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }))"""


@pytest.fixture
def studio():
    """Starts a studio, whose installed fonts are those in the folder `installed`, and gives its address."""
    started = []
    Path("fonts.conf").write_text(f"<fontconfig><dir>{Path('installed').resolve()}</dir></fontconfig>")

    def start(*fonts):
        call = [PROGRAM, "studio", "--no-open", "--port", "0", *fonts]
        env = os.environ | {"FONTCONFIG_FILE": str(Path("fonts.conf").resolve())}
        started.append(subprocess.Popen(call, stdout=subprocess.PIPE, text=True, env=env))
        return started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.terminate()
        process.communicate()


@pytest.fixture
def parents():
    return edited(SANS, "a.ttf", keep="AVHamburgefonstivxyzlcdé "), edited(
        SERIF, "b.ttf", keep="AVHamburgefonstivxyzlcdé "
    )


class Studio(Page):
    def __init__(self, browser, address):
        super().__init__(browser)
        browser.set_window_size(1400, 1000)
        browser.get(address)
        until(lambda: self.all("#weight"))

    def drop(self, *files, on="main"):
        script = "return document.body.appendChild(Object.assign(document.createElement('input'), arguments[0]))"
        field = self.browser.execute_script(script, {"type": "file", "multiple": True})
        field.send_keys("\n".join(str(Path(file).resolve()) for file in files))
        self.browser.execute_script(DROP, self(on), field)

    def names(self):
        return [button.get_attribute("aria-label") for button in self.all(".parent")]

    def type(self, selector, text):
        self(selector).send_keys(Keys.CONTROL, "a")
        self(selector).send_keys(text, Keys.TAB)

    def view(self, name):
        self(f"label:has([value={name}])").click()

    def settle(self):
        until(lambda: self("#glyphs").get_attribute("aria-busy") == "false" or self("#message").text)
        assert not self("#message").text

    def sets(self, font, text, selector="#sizes p", **features):
        """Waits until the first line of the waterfall is as wide as `text` is in a font."""
        until(
            lambda: self.all(selector) and abs(self.width(selector) - Face(font).width(text, **features) * 0.072) < 0.6
        )


def post(address, route, body=b"", **headers):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc)
    connection.request("POST", url.path + route, body if isinstance(body, bytes) else json.dumps(body), headers)
    response = connection.getresponse()
    answer = response.status, json.load(response)
    connection.close()
    return answer


def test_the_text_follows_the_sliders_and_the_features(browser, studio, parents):
    page = Studio(browser, studio(*parents))
    page.type("#headline-text", "AVAVHam")
    for key, parent in ((Keys.END, parents[1]), (Keys.HOME, parents[0])):
        page("#lambda").send_keys(key)
        page.sets(parent, "AVAVHam")
    page.settle()
    page("#features [title=kern]").click()
    page.sets(parents[0], "AVAVHam", kern=False)
    page("#spacing").send_keys(Keys.END)
    blend(*parents, "-l", "1", "--mix", "spacing=-0.5")
    page.sets("blend.ttf", "AVAVHam", kern=False)
    page.type("#headline-text", "HaЖm")
    until(lambda: page.texts("#headline mark") == ["Ж"])


def test_each_download_is_what_make_gives_for_its_recipe(browser, studio, parents, download):
    page = Studio(browser, studio(*parents))
    page.settle()
    page("#lambda").send_keys(Keys.LEFT * 7)
    page("#weight").send_keys(Keys.RIGHT * 5)
    page.type("#name", "Studio Test")
    page.settle()
    assert "Open Font License" in page("#licence").text
    recipe = download(page("[value=recipe]"))
    expected = {"lambda": 0.57, "mix": "weight=0.52", "name": "Studio Test"}
    assert tomllib.loads(recipe.read_text()).items() >= expected.items()
    kinds = ("ttf", "otf", "woff2")
    assert run("make", recipe, *(f"-omade.{kind}" for kind in (*kinds, "ufo"))).returncode == 0
    assert run("make", recipe, "--variable", "-o", "made.variable.ttf").returncode == 0
    for kind, made in zip((*kinds, "variable"), (*kinds, "variable.ttf"), strict=True):
        assert download(page(f"[value={kind}]")).read_bytes() == Path(f"made.{made}").read_bytes()
    with zipfile.ZipFile(download(page("[value=ufo]"))) as archive:
        zipped = {name.removeprefix("StudioTest-Regular.ufo/"): archive.read(name) for name in archive.namelist()}
    files = [file for file in Path("made.ufo").rglob("*") if file.is_file()]
    assert zipped == {file.relative_to("made.ufo").as_posix(): file.read_bytes() for file in files}


def test_a_glyph_is_shown_between_its_parents_and_takes_choices(browser, studio, parents, download):
    page = Studio(browser, studio(*parents))
    page.settle()
    page.view("glyphs")
    [cell] = [cell for cell in page.all(".all button") if cell.text == "e"]
    cell.click()
    until(lambda: len(page.all("#trio svg")) == 3 and page.all("#trio .own .nodes"))

    def outline():
        return browser.execute_script("return document.querySelector('#trio .own .ink').getAttribute('d')")

    first = outline()
    Select(page("#from")).select_by_value("1")
    until(lambda: "Built as in one parent: as chosen" in page("#reasons").text)
    for change in (page("#redraw").click, lambda: page("#share").send_keys(Keys.PAGE_UP)):
        before = outline()
        change()
        until(lambda before=before: outline() != before)
    recipe = tomllib.loads(download(page("[value=recipe]")).read_text())
    assert (recipe["from-b"], recipe["seeds"], recipe["shares"]) == ("e", "e=1", "e=0.4")
    page("#unfix").click()
    until(lambda: outline() == first)
    page("#next").click()
    until(lambda: page("#reasons").text.startswith("f U+0066"))


def test_work_is_undone_kept_swapped_and_found_after_a_reload(browser, studio, parents):
    address = studio(*parents)
    page = Studio(browser, address)
    for key in (Keys.HOME, Keys.END):
        page("#lambda").send_keys(key)
        page("#keep").click()
    page("#swap").click()
    page.type("#headline-text", "Hamburg")
    page = Studio(browser, address)
    until(lambda: page.names() == ["Vollkorn", "Lato"])
    assert page("#share-0").text == "100%"
    page.sets(parents[1], "Hamburg")
    page("#lambda").send_keys(Keys.CONTROL, "zz")
    until(lambda: page.names() == ["Lato", "Vollkorn"])
    page.sets(parents[0], "Hamburg")
    page("#redo").click()
    page.sets(parents[1], "Hamburg")
    page.view("kept")
    until(lambda: page.texts("#view-kept .set") == ["Hamburg"] * 2)
    widths = [page.width(f"#view-kept article:nth-child({row}) .set") for row in (1, 2)]
    lato, vollkorn = (Face(parent).width("Hamburg") for parent in parents)
    assert widths[0] / widths[1] == pytest.approx(lato / vollkorn, rel=0.005)
    page("#view-kept button").click()
    page.sets(parents[0], "Hamburg")


def test_fonts_are_dropped_or_picked_and_a_bad_one_loses_nothing(browser, studio, parents):
    Path("installed").mkdir()
    shutil.copy(DISPLAY, "installed")
    edited(SANS, "installed/few.ttf", keep="abc")
    page = Studio(browser, studio())
    assert page("#welcome").is_displayed()
    page.drop(*parents)
    page.settle()
    Path("bad.ttf").write_text("<html>")
    page.drop("bad.ttf", on="#parent-0")
    assert "bad.ttf: not a TTF" in until(lambda: page("#message").text)
    assert page.names() == ["Lato", "Vollkorn"] and page("#headline").text == "Hamburgefonstiv"
    page.drop(renamed(SANS, "it's <b>.ttf", HOSTILE), on="#parent-0")
    until(lambda: HOSTILE in page("#licence").text)
    assert page.names()[0] == HOSTILE and not page.all("img, b") and page.fits_a_phone()
    page("#parent-1").send_keys(Keys.ENTER)
    until(lambda: page.all("#installed svg") and "draws 3 of the letters" in page("#installed").text)
    page("#search").send_keys("lobs")
    [shown] = [button for button in page.all("#installed button") if button.is_displayed()]
    shown.click()
    until(lambda: "Lobster" in (page.names()[1] or ""))


def test_a_recipe_opens_and_waits_for_its_parents(browser, studio, parents, download):
    choices = ("--axes-a", "wght=700", "-l", "0.3", "--mix", "width=1", "--from-a", "A", "--shares", "V=0.9")
    first = variable("varied.ttf", wght=(400, 400, 900))
    blend(first, parents[1], *QUICK, *choices, "--seeds", f"o={2**64 - 1}")
    Path("recipe.toml").write_text(run("recipe", "blend.ttf").stdout)
    page = Studio(browser, studio())
    page("#files").send_keys(str(Path("recipe.toml").resolve()))
    until(lambda: "needs its varied.ttf" in page("#message").text)
    page.drop(parents[1], first)
    until(lambda: all(page.names()))
    assert download(page("[value=ttf]")).read_bytes() == Path("blend.ttf").read_bytes()


def test_only_the_studios_own_page_is_answered(studio):
    address = studio()
    url = urlsplit(address)
    assert url.hostname == "127.0.0.1" and url.path != urlsplit(studio()).path
    assert post(address, "start", Origin=f"http://{url.netloc}")[0] == 200
    for headers in ({"Host": f"example.test:{url.port}"}, {"Origin": "http://example.test"}, {"Origin": "null"}):
        assert post(address, "start", **headers)[0] == 403
    for root in ("/", f"/{'0' * 32}/"):
        assert post(f"http://{url.netloc}{root}", "start")[0] == 403
    assert "--port 0" in refusal("studio", "--no-open", "--port", url.port)
    assert "missing.ttf" in refusal("studio", "--no-open", SANS, "missing.ttf")


def test_a_request_names_no_path_and_has_a_limit(studio, parents):
    address = studio(*parents)
    design = {"parents": post(address, "start")[1]["parents"], "lambda": 0.5}
    refused = [
        ("parent", {"file": str(SANS), "hash": None, "face": 0, "axes": []}, "drop that file"),
        ("whole", {"design": design | {"settings": {"corrections": "fixes.ufo"}}}, "opens no file"),
        ("recipe", 'format = 1\na = "a.ttf"\nb = "b.ttf"\ncorrections = "fixes.ufo"', "opens no file"),
        ("preview", {"design": design | {"lambda": 7}}, "lambda must be"),
        ("preview", b"{", "malformed"),
        ("upload", bytes((64 << 20) + 1), "limit of 64 MB"),
    ]
    for route, body, cause in refused:
        assert cause in post(address, route, body)[1]["error"]
    assert post(address, "preview", {"design": design, "text": "a"})[0] == 200
