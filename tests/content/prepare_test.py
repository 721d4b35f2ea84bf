"""`hindsight prepare`, and packed levels in a content folder."""

import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, "tests/deploy")
import support  # noqa: E402


def hindsight(*arguments):
    return support.run(support.binary(), *arguments)


class PrepareTest(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.content = shutil.copytree("deploy/content", folder / "content")
        self.prepared = folder / "prepared"
        self.assertEqual(hindsight("prepare", self.content, self.prepared).returncode, 0)

    def test_the_rules_and_the_level_are_the_same(self):
        for source in (self.content / "rulesets").glob("*.yaml"):
            self.assertEqual(hindsight("check", "--json", self.prepared / f"rulesets/{source.stem}.json").stdout,
                             hindsight("check", "--json", source).stdout)
        hashes = [re.search(r"hash \w+", hindsight("check", level).stdout).group()
                  for level in (self.content / "levels/arena.obj", self.prepared / "levels/arena.hslevel")]
        self.assertEqual(*hashes)

    def test_what_has_left_the_content_leaves_the_prepared_folder(self):
        (self.content / "rulesets/duel.yaml").unlink()
        self.assertEqual(hindsight("prepare", self.content, self.prepared).returncode, 0)
        self.assertFalse((self.prepared / "rulesets/duel.json").exists())

    def test_broken_content_leaves_the_last_good_folder(self):
        (self.content / "rulesets/duel.yaml").write_text("wepons: []")
        self.assertIn("duel.yaml:1", hindsight("prepare", self.content, self.prepared).stdout)
        self.assertEqual(hindsight("check", self.prepared / "rulesets/duel.json").returncode, 0)

    def test_it_overwrites_no_folder_but_its_own(self):
        for source, output in ((self.prepared, self.content), (self.prepared, self.prepared)):
            self.assertIn("would be overwritten", hindsight("prepare", source, output).stdout)
        self.assertTrue((self.content / "levels/arena.obj").exists())

    def test_a_packed_level_that_is_cut_short_or_has_a_twin_is_named(self):
        level = self.prepared / "levels/arena.hslevel"
        shutil.copy(level, self.content / "levels")
        self.assertIn("have one name", hindsight("check", self.content).stdout)
        level.write_bytes(level.read_bytes()[:-9])
        self.assertIn("arena.hslevel: the packed level is damaged", hindsight("check", self.prepared).stdout)


if __name__ == "__main__":
    support.main()
