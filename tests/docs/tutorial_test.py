"""The tutorial's own commands work beside the sample character, and print what the page says that they do."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from markdown_pages import fenced_blocks, prose, support

TUTORIAL = Path("docs/tutorial.md")
CHARACTER = Path("deploy/content/characters/humanoid.glb")
# The target runs 5 cm in this time, which is more than a new fit should move the edge of its head.
NEAR_MISS_TOLERANCE_MS = 10


def steps():
    """Each `sh` block, with the `text` block that follows it and shows its output."""
    blocks = fenced_blocks(TUTORIAL.read_text())
    languages = [language for language, _ in blocks]
    if not blocks or languages != ["sh", "text"] * (len(blocks) // 2):
        raise AssertionError(f"the tutorial's blocks must alternate between sh and text, but are {languages}")
    texts = [text for _, text in blocks]
    return list(zip(texts[::2], texts[1::2], strict=True))


def pattern_of(shown):
    """The page has `...` for each number that depends on the fit."""
    return r"\A" + r" +[\d.]+".join(map(re.escape, re.split(r" +\.\.\.", shown))) + r"\Z"


class TutorialTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copy(CHARACTER, cls.folder)
        programs = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (programs / "hindsight").symlink_to(support.binary())
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        cls.runs = [(commands, shown, support.run("sh", "-e", "-c", commands, folder=cls.folder, PATH=path))
                    for commands, shown in steps()]

    def shots(self):
        page = (self.folder / "shots.html").read_text()
        data = re.search(r'<script type="application/json" id="data">(.*?)</script>', page, re.DOTALL)
        return json.loads(data[1])["shots"]

    def test_each_step_prints_what_the_page_shows(self):
        for commands, shown, result in self.runs:
            with self.subTest(commands.splitlines()[-1]):
                self.assertEqual(result.returncode, 0, result.stdout)
                self.assertRegex(result.stdout, pattern_of(shown))

    def test_the_inspector_page_holds_the_miss_and_the_rewound_headshot(self):
        miss, hit = self.shots()
        self.assertEqual((miss["outcome"], miss["seenUs"]), ("miss", "200000"))
        self.assertEqual((hit["outcome"], hit["seenUs"], hit["serverUs"]), ("hit", "50000", "200000"))
        self.assertEqual([(strike["hitbox"], strike["damage"]) for strike in hit["hits"]], [("head", 70)])

    def test_the_miss_was_as_near_as_the_page_says(self):
        earlier_ms = -int(self.shots()[0]["nearMiss"]["wouldHitOffsetUs"]) / 1000
        said_ms = int(re.search(r"about\s+(\d+)\s+ms\s+earlier", prose(TUTORIAL.read_text()))[1])
        self.assertAlmostEqual(earlier_ms, said_ms, delta=NEAR_MISS_TOLERANCE_MS)


if __name__ == "__main__":
    support.main()
