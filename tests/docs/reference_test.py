"""docs/reference.md is what the protos' comments make, and leaves out nothing that a user writes."""

import re
import sys
import unittest
from pathlib import Path

from markdown_pages import support

REFERENCE = Path("docs/reference.md")
GENERATOR = "tools/scripts/reference.py"
INTERNAL_FILES = {"checkpoint.proto", "inspection.proto", "options.proto", "preview.proto"}


def public_protos():
    """Their text, without comments."""
    files = [file for file in Path("proto/hindsight/v1").glob("*.proto") if file.name not in INTERNAL_FILES]
    return re.sub(r"//.*", "", "\n".join(file.read_text() for file in files))


class ReferenceTest(unittest.TestCase):
    def test_the_page_is_up_to_date(self):
        result = support.run(sys.executable, "-B", GENERATOR)
        self.assertEqual(result.returncode, 0, result.stdout)
        if result.stdout != REFERENCE.read_text():
            self.fail(f"{REFERENCE} is out of date. Run: /usr/bin/python3 -B {GENERATOR} > {REFERENCE}")

    def test_every_field_and_enum_value_has_a_row(self):
        rows = re.findall(r"^\| <a id=[^>]*></a>`(\w+)`", REFERENCE.read_text(), re.MULTILINE)
        self.assertCountEqual(rows, re.findall(r"(\w+) = \d+\s*[;\[]", public_protos()))

    def test_every_range_is_shown(self):
        shown = re.findall(r"`(\w+)` \|.*Range: (\S+) to (\S+)\. \|", REFERENCE.read_text())
        declared = re.findall(r"(\w+) = \d+\s+\[\(bounds\) = \{min: (\S+), max: (\S+)\}\]", public_protos())
        self.assertTrue(declared)
        self.assertCountEqual([(name, float(least), float(most)) for name, least, most in shown],
                              [(name, float(least), float(most)) for name, least, most in declared])


if __name__ == "__main__":
    support.main()
