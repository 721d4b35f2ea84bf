"""What the tests of tables and warnings share: a ruleset in a folder of its own, and what `hindsight` says of it."""

import csv
import dataclasses
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "deploy"))
import support  # noqa: E402

__all__ = ["ARMOR", "DAMAGE", "GUNS", "RATE", "TARGET", "Sheet", "SheetTest", "hindsight", "support"]

DAMAGE = {"Name": "id", "Damage": "damage"}
RATE = DAMAGE | {"Rate": {"field": "fire_interval_ms", "unit": "PER_MINUTE"}}

GUNS = """\
weapons:
  - {id: rifle, hitscan: {range: 100}}
  - {id: pistol, hitscan: {range: 100}}
  - {id: smg, hitscan: {range: 100}}
"""
ARMOR = "armors: [{id: vest, absorb: 0.5, durability: 50}]\n"
TARGET = """\
tags: [Head, Body, Tail]
rigs:
  - id: dummy
    hitboxes:
      - {name: head, tags: [Head], sphere: {center: [0, 0, 1.6], radius: 0.1}}
      - {name: body, tags: [Body], sphere: {center: [0, 0, 1], radius: 0.3}}
archetypes:
  - {id: bare, rig: dummy, max_health: 100}
"""


def hindsight(*arguments, folder=None):
    """Unlike `support.run`, it keeps the two outputs apart."""
    return subprocess.run([support.binary(), *arguments], capture_output=True, encoding="utf-8", cwd=folder,
                          env=support.environment(), timeout=support.PATIENCE_SECONDS, check=False)


@dataclasses.dataclass
class Sheet:
    """`rules.yaml`, and a table unless `content` is None. The table is declared on the line after `rules`."""

    content: str | bytes | None
    columns: dict = dataclasses.field(default_factory=DAMAGE.copy)
    rules: str = GUNS
    file: str = ""
    into: str = "items"
    settings: dict = dataclasses.field(default_factory=dict)

    @property
    def declared_at(self):
        return f"rules.yaml:{len(self.rules.splitlines()) + 1}:"

    def run(self, command, *flags):
        with tempfile.TemporaryDirectory() as folder:
            rules = self.rules
            if self.content is not None:
                is_text = isinstance(self.content, str)
                file = self.file or ("t.csv" if is_text else "t.xlsx")
                Path(folder, file).write_bytes(self.content.encode() if is_text else self.content)
                table = {"file": file, "into": self.into, "columns": self.columns} | self.settings
                rules += f"tables: [{json.dumps(table, ensure_ascii=False)}]\n"
            Path(folder, "rules.yaml").write_text(rules, encoding="utf-8")
            return hindsight(command, "rules.yaml", *flags, folder=folder)


class SheetTest(unittest.TestCase):
    maxDiff = None

    def rows(self, sheet):
        """By id. The sheet must load with no warning."""
        result = sheet.run("check", "--json")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return self._rows_in(result, sheet)

    def values(self, sheet, field="damage"):
        """By id, with None where the row leaves it unset."""
        return {name: row.get(field) for name, row in self.rows(sheet).items()}

    def damages(self, sheet, *flags):
        """What `balance` finds that a first shot takes, by weapon, zone and range."""
        return {key: float(row["damage"]) for key, row in self.balance(sheet, *flags).items()}

    def balance(self, sheet, *flags):
        result = sheet.run("balance", "--csv", *flags)
        self.assertEqual(result.returncode, 0, result.stderr)
        return {(row["weapon"], row["zone"], float(row["range"])): row
                for row in csv.DictReader(result.stdout.splitlines())}

    def assert_refused(self, sheet, place, *words):
        result = sheet.run("check", "--json")
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        errors = [line for line in result.stderr.splitlines() if ": warning: " not in line]
        self.assertTrue(any(line.startswith(place) and all(word in line for word in words) for line in errors),
                        f"no error at {place} has {words}:\n{result.stderr}")

    def assert_warns(self, sheet, place, *words):
        """It must be the only warning. Returns the rows, by id."""
        result = sheet.run("check", "--json")
        self.assertEqual((result.returncode, len(result.stderr.splitlines())), (0, 1), result.stderr)
        self.assertTrue(result.stderr.startswith(place), result.stderr)
        for word in (" warning: ", *words):
            self.assertIn(word, result.stderr)
        return self._rows_in(result, sheet)

    def assert_quiet(self, sheet):
        result = sheet.run("check", "--strict")
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def assert_not_misread(self, sheet, damages):
        """For a sheet in doubt: it gives these damages, or else an error or a warning names a line of it."""
        result = sheet.run("check", "--json")
        if result.stderr:
            self.assertIn(result.returncode, (0, 1))
            self.assertRegex(result.stderr, r"^t\.\w+:\d+: ")
        else:
            self.assertEqual({name: row.get("damage") for name, row in self._rows_in(result, sheet).items()}, damages)

    @staticmethod
    def _rows_in(result, sheet):
        return {row["id"]: row for row in json.loads(result.stdout).get(sheet.into, [])}
