import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver

from pages import until


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def downloads_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture
def download(downloads_folder):
    """Clicks a button, and moves the file that comes of it into the current folder."""

    def click(button):
        def whole_file():
            files = list(downloads_folder.iterdir())
            is_whole = len(files) == 1 and files[0].suffix != ".crdownload" and not files[0].name.startswith(".")
            return is_whole and files[0].stat().st_size and files[0]

        button.click()
        file = until(whole_file)
        return Path(shutil.move(file, file.name))

    return click


@pytest.fixture(scope="session")
def browser(downloads_folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for argument in ("--headless", "--disable-gpu", "--disable-quic", *quiet, *as_root):
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads_folder)})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture(scope="session")
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


@pytest.fixture(params=["browser", "firefox"], ids=["chromium", "firefox"])
def each_browser(request):
    driver = request.getfixturevalue(request.param)
    driver.set_window_size(1200, 800)
    return driver
