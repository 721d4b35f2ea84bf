"""A live scrape is well formed, and the operators' manual lists the metrics and flags that there are."""

import re
import unittest

import support


def rows_under(heading):
    """The table rows of a section that start with code, by that code."""
    section = support.OPERATIONS.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in section.splitlines() if line.startswith("| `")]
    return {row[0].strip("`"): row[1:] for row in rows}


class MetricsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with support.Server() as server:
            cls.idle = server.scrape()
            server.simulate(support.simulate_request())
            server.run_match(support.run_match_requests())
            cls.played = server.scrape()

    def test_promtool_has_no_complaint(self):
        result = support.run("promtool", "check", "metrics", stdin=self.played)
        self.assertEqual((result.returncode, result.stdout), (0, ""))

    def test_every_series_exists_before_anything_happens(self):
        idle, played = ([series[:2] for series in support.samples(scrape)] for scrape in (self.idle, self.played))
        self.assertEqual([series for series in played if series not in idle], [])

    def test_the_manual_lists_every_metric_with_its_type_and_labels(self):
        actual = support.metric_shapes(self.played)
        documented = {metric: (kind, set(re.findall(r"\w+", labels)))
                      for metric, (kind, labels, _) in rows_under("Metrics").items()}
        self.assertCountEqual(documented, actual)
        for metric, shape in actual.items():
            self.assertEqual(documented[metric], shape, metric)


class FlagsTest(unittest.TestCase):
    def test_the_manual_lists_every_flag_with_its_default_and_variable(self):
        entries = support.flags_in_help()
        rows = rows_under("Flags")
        self.assertCountEqual(rows, entries)
        for flag, entry in entries.items():
            with self.subTest(flag):
                # CLI11 writes TYPE=default or, in later releases, TYPE [default].
                default = re.search(r"(?:=| \[)([^]\s]+)\]?\s+\(Env:", entry)
                documented = re.match(r"`(.*?)`", rows[flag][0])
                self.assertEqual(documented and documented[1], default and default[1])
                self.assertIn(support.variable_of(flag), entry)


if __name__ == "__main__":
    support.main()
