"""A program written against one release keeps working with later ones."""

import shutil
import tempfile
import unittest
from pathlib import Path

import interface
from interface import support

PROMISED = Path("tests/data/interface.txt")


class PromiseTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.promised = set(PROMISED.read_text().splitlines())
        cls.actual = interface.facts()

    def test_nothing_that_was_promised_has_gone_or_changed(self):
        self.assertEqual(sorted(self.promised - self.actual), [], "users' programs may depend on these")

    def test_all_that_is_public_is_promised(self):
        self.assertEqual(sorted(self.actual - self.promised), [], f"add these to {PROMISED}")


class ListingTest(unittest.TestCase):
    """The list notices what breaks a program, and lets the interface grow."""

    def lost_from_header(self, old, new):
        header = interface.C_HEADER.read_text()
        self.assertIn(old, header)
        return set(interface.c_facts(header)) - set(interface.c_facts(header.replace(old, new)))

    def lost_from_frame_proto(self, old, new):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(shutil.copytree("proto", Path(folder, "proto")))
            before = set(interface.proto_facts(root))
            file = root / "hindsight/v1/frame.proto"
            self.assertIn(old, file.read_text())
            file.write_text(file.read_text().replace(old, new))
            return before - set(interface.proto_facts(root))

    def test_a_struct_may_grow_only_at_its_end(self):
        last = "double blocked_at;"
        self.assertEqual(self.lost_from_header(last, f"{last} double added;"), set())
        self.assertEqual(self.lost_from_header(last, f"double added; {last}"),
                         {"c-member hindsight_pellet[2] double blocked_at"})

    def test_a_parameter_may_change_its_name_and_not_its_type(self):
        self.assertEqual(self.lost_from_header("int64_t time_us);", "int64_t now_us);"), set())
        self.assertEqual(self.lost_from_header("int64_t time_us);", "double time_us);"),
                         {"c-function int32_t hindsight_submit(hindsight_match*, int64_t)"})

    def test_a_field_may_be_added_and_not_changed(self):
        field = "bool teleported = 5;"
        self.assertEqual(self.lost_from_frame_proto(field, f"{field} bool added = 99;"), set())
        for changed in ("bool jumped = 5;", "bool teleported = 99;", "uint32 teleported = 5;", f"optional {field}"):
            with self.subTest(changed):
                self.assertEqual(self.lost_from_frame_proto(field, changed), {"field Pose.teleported = 5 bool"})


if __name__ == "__main__":
    support.main()
