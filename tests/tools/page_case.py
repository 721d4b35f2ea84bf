"""Drives a page that the program wrote, in headless Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

# Sets `window.ran` if a page ever reads a name as markup.
MARKUP = "</script><img src=x onerror=window.ran=1>"

# Sorts the canvas's pixels by hue once pending drawing is done, and gives each colour's count and centre.
SURVEY_CANVAS = """
const done = arguments[0];
requestAnimationFrame(() => requestAnimationFrame(() => {
  const {width, height} = document.getElementById('canvas');
  const copy = new OffscreenCanvas(width, height).getContext('2d');
  copy.drawImage(document.getElementById('canvas'), 0, 0);
  const {data} = copy.getImageData(0, 0, width, height);
  const tests = {/*TESTS*/};
  done(Object.fromEntries(Object.entries(tests).map(([name, test]) => {
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < width * height; ++i) {
      if (!test(data[4 * i], data[4 * i + 1], data[4 * i + 2])) continue;
      count += 1;
      x += i % width;
      y += Math.floor(i / width);
    }
    return [name, {count, x: x / (count || 1), y: y / (count || 1)}];
  })));
}));
"""


def program(name):
    path = shutil.which(name)
    if path is None:
        raise RuntimeError(f"{name} is not on PATH; Debian has it in chromium and chromium-driver")
    return path


def start_browser(*extra_flags):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    flags = [
        "--headless",
        "--window-size=1300,850",
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-dev-shm-usage",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        *extra_flags,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    for flag in flags:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(program("chromedriver")), options=options)


class PageCase(unittest.TestCase):
    """A class's tests share a browser and a folder. Each fails if it leaves an error in the console."""

    binary = None
    # What `canvas` looks for: by name, a JavaScript condition on a pixel's r, g and b.
    colors = {}

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    @classmethod
    def hindsight(cls, *arguments):
        subprocess.run([cls.binary, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)

    def tearDown(self):
        self.assertEqual(self.console_errors(), [])

    def console_errors(self):
        return [entry["message"] for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]

    def visit(self, page, fragment=None):
        # A change of fragment alone would keep the last test's state.
        self.browser.get("about:blank")
        self.browser.get(page.as_uri() + ("" if fragment is None else f"#{fragment}"))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def cells(self, selector):
        """The text of each match's children, read in one go because a list may replace its rows as it scrolls."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => [...e.children].map(c => c.textContent))",
            selector,
        )

    def definitions(self, selector):
        """The terms and values of the matching `dl` elements."""
        texts = [text for cells in self.cells(selector) for text in cells]
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def canvas(self):
        tests = ", ".join(f"{name}: (r, g, b) => {test}" for name, test in self.colors.items())
        return self.browser.execute_async_script(SURVEY_CANVAS.replace("/*TESTS*/", tests))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def click(self, label):
        self.browser.find_element(By.XPATH, f'//*[self::button or self::label][normalize-space()="{label}"]').click()

    def wait_until(self, condition):
        WebDriverWait(self.browser, 60, poll_frequency=0.05).until(lambda _: condition())

    def assert_offline(self):
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])
        self.assertEqual(self.console_errors(), [])
        # Only the page's policy can stop this fetch, since it needs no network.
        fetch = "fetch('data:,x').then(() => 'fetched', () => 'refused').then(arguments[0])"
        self.assertEqual(self.browser.execute_async_script(fetch), "refused")
        self.assertIn("Content Security Policy", " ".join(self.console_errors()))


def main(usage):
    if len(sys.argv) < 2:
        sys.exit(usage)
    PageCase.binary = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
