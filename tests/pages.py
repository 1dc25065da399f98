"""Looks at a page in a browser."""

import time

from helpers import edited

HOSTILE = "</script><img src=x onerror='document.title=1'>\"$(touch x)"


def until(condition):
    """What `condition` gives once that is true. The limit only ends a test that would hang."""
    limit = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < limit, "it never came true"
        time.sleep(0.05)
    return result


def renamed(source, file, family):
    def rename(font):
        font["name"].names = []
        font["name"].setName(family, 1, 3, 1, 0x409)

    return edited(source, file, rename)


class Page:
    """Called with a selector, it gives that element."""

    def __init__(self, browser):
        self.browser = browser

    def __call__(self, selector):
        return self.browser.find_element("css selector", selector)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        script = "return Array.from(document.querySelectorAll(arguments[0]), element => element.textContent)"
        return self.browser.execute_script(script, selector)

    def width(self, selector):
        """Of an element's text."""
        script = """const range = document.createRange();
            range.selectNodeContents(document.querySelector(arguments[0]));
            return range.getBoundingClientRect().width"""
        return self.browser.execute_script(script, selector)

    def fits_a_phone(self):
        phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        width = self.browser.execute_script("return document.documentElement.scrollWidth")
        self.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        return width == phone["width"]
